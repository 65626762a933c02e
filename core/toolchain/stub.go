package toolchain

import "github.com/portao-gate/portao/core/shell"

type program struct{}
type resolver struct{}
type write struct {
	file    string
	certain bool
}

var programs []program

func (a *Analysis) Run(c *shell.Call) {
	if c.Args[0] == "python3" && len(c.Args) > 1 && c.Args[1][0] != '-' {
		act := a.action(c.Step)
		act.executes, act.writes = true, []write{{file: a.Disk.Real(c.Path(c.Args[1])), certain: true}}
	}
}
func (a *Analysis) Redirected(*shell.Step, string, string) {}
func (a *Analysis) Report() []StepReport                   { return nil }
func (a *Analysis) Effects([]Dirty, func(string) bool) (e []Effect) {
	for _, act := range a.actions {
		e = append(e, Effect{Kind: Ran, File: act.writes[0].file})
	}
	return e
}
func (p *Project) Edited(dir, file, patch string) []Effect {
	if f := p.Disk.Real(p.Disk.Abs(dir, file)); p.IsCode(f) {
		return []Effect{{Kind: Authored, File: f, Absent: p.Disk.Gone(f)}}
	}
	return nil
}
