package c

import (
	"slices"
	"strings"

	"github.com/portao-gate/portao/core/internal/argv"
	"github.com/portao-gate/portao/core/internal/change"
	"github.com/portao-gate/portao/core/internal/scan"
	"github.com/portao-gate/portao/core/internal/tool"
)

// byName follows the functions of a program.
func byName() tool.ByName {
	return tool.ByName{Dialect: dialect, Functions: change.BracedFunctions, Implicit: implicitFunctions.List(), Starts: starts}
}

// implicitFunctions are called by the system, a test framework or C++'s library, with no code of the project's naming them.
const implicitFunctions argv.Words = "main wmain WinMain LLVMFuzzer* test* setUp tearDown SetUp* TearDown* PrintTo __wrap_* " +
	"operator begin end size data swap what lock unlock push_back allocate deallocate to_json from_json format parse"

// handingOver are the words that hand the function in whose header they stand to some other caller.
const handingOver argv.Words = "override final virtual constructor destructor"

// starts returns the names that a file uses outside its functions, other than to declare one.
func starts(_ string, outside scan.Tokens) (names []string) {
	declared, isValue, handsOver, depth := "", false, false, 0 // of the statement in hand
	for i, t := range outside {
		switch {
		case t.Kind == scan.Directive && !strings.HasPrefix(t.Text, "#define"):
		case t.IsMark(";{}"):
			if handsOver {
				names = append(names, declared)
			}
			declared, isValue, handsOver, depth = "", isValue && t.Is("{"), false, 0
		case t.IsMark("()"):
			depth += t.Nesting()
		case t.Is("="):
			isValue = isValue || depth == 0
		case depth == 0 && !isValue && declaresFunction(outside, i):
			declared = t.Text
		default:
			handsOver = handsOver || handingOver.Has(t.Text)
			names = append(names, tool.NamesIn(t)...)
		}
	}
	return names
}

// declaresFunction reports whether the word at i stands between a type and a list of parameters. A macro, as in TEST(a, b), does not.
func declaresFunction(tokens scan.Tokens, i int) bool {
	name, before := tokens[i], tokens.At(i-1)
	followsType := before.Kind == scan.Word || before.IsMark("*&>:)")
	return name.Kind == scan.Word && tokens.Spells(i+1, "(") && followsType && name.Text != strings.ToUpper(name.Text)
}

// mainFiles returns those of some sources that define main. Starting the program is all that they need.
func mainFiles(r *tool.Run, sources []string) []string {
	return slices.DeleteFunc(slices.Clone(sources), func(file string) bool {
		t := r.Tracked(file)
		if t == nil || len(r.ChangedIn(t)) == 0 {
			return true
		}
		text, _ := r.Disk.Text(file)
		return !slices.ContainsFunc(change.BracedFunctions(r.Tokens.Split(text, dialect)), func(f change.Span) bool { return f.Name == "main" })
	})
}

// called returns the files of a program, less those whose change it does not lead to.
func called(r *tool.Run, files []string) []string {
	return slices.Concat(r.Called(files, byName()), mainFiles(r, files))
}
