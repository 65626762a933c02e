package evidence

// Reason is a code for why a step has an effect. State files hold these codes, so they never change.
type Reason string

// Why a step counts.
const (
	RunDirectly        Reason = "direct"
	ImportedBy         Reason = "imported"
	InSuite            Reason = "suite"
	NamedTest          Reason = "test"
	TestSetup          Reason = "setup"
	ByConvention       Reason = "convention"
	ImportedInFunction Reason = "imported-in-function"
	StartedByTest      Reason = "started-by-test"
	TestedPackage      Reason = "package"
	BuiltInto          Reason = "built"
	Called             Reason = "called"
	TypesChecked       Reason = "types"
	InReport           Reason = "in-report"
	Served             Reason = "served"
	ToolConfig         Reason = "config"
	Prerendered        Reason = "prerendered"
	Written            Reason = "written"
	Rewritten          Reason = "rewritten"
	ByGit              Reason = "git"
)

// Why a step does not count.
const (
	OnlyRead        Reason = "read"
	OnlyChecked     Reason = "checked"
	OnlyCompiled    Reason = "compiled"
	UnknownProgram  Reason = "unknown-program"
	PipedIn         Reason = "piped"
	MaybeNotStarted Reason = "maybe-not-started"
	NotStarted      Reason = "not-started"
	FailedToLoad    Reason = "failed-to-load"
	NoTests         Reason = "no-tests"
	NoSignOfStart   Reason = "no-sign"
	Replayed        Reason = "replayed"
	NotReached      Reason = "not-reached"
	OnlyTypes       Reason = "only-types"
	NotCalled       Reason = "not-called"
	NotInReport     Reason = "not-in-report"
	NoReport        Reason = "no-report"
	StaleBuild      Reason = "stale-build"
	EditedDuringRun Reason = "edited-during-run"
	InBackground    Reason = "background"
	InStash         Reason = "stashed"
	NoAnswer        Reason = "no-answer"
	OtherServer     Reason = "other-server"
	UnknownPort     Reason = "unknown-port"
	StaleServer     Reason = "stale-server"
	ServerBroken    Reason = "server-broken"
	StalePage       Reason = "stale-page"
	NeedsBrowser    Reason = "needs-browser"
	NotApplied      Reason = "not-applied"
	StaleImage      Reason = "stale-image"
	NotInContainer  Reason = "not-in-container"
	PastLimit       Reason = "limit"
)

// wordings gives each reason in words. Only those that reach an agent need Portuguese.
var wordings = []struct {
	code   Reason
	en, pt string
}{
	{RunDirectly, "run directly", ""},
	{ImportedBy, "imported by", ""},
	{InSuite, "in the project of a whole suite", ""},
	{NamedTest, "a selected test", ""},
	{TestSetup, "sets up a selected test", ""},
	{ByConvention, "loaded by the framework", ""},
	{ImportedInFunction, "imported by a function that is called", ""},
	{StartedByTest, "in a program that a test starts", ""},
	{TestedPackage, "in a tested package", ""},
	{BuiltInto, "built into", ""},
	{Called, "a changed function is called:", ""},
	{TypesChecked, "holds only types, and they were checked", ""},
	{InReport, "shown to run by", ""},
	{Served, "run by a server", ""},
	{ToolConfig, "loaded as its tool's config", ""},
	{Prerendered, "prerendered by the build", ""},
	{Written, "written", ""},
	{Rewritten, "if it changes on disk", ""},
	{ByGit, "by git", ""},

	{OnlyRead, "only read", "só foi lido"},
	{OnlyChecked, "only checked or formatted", "só foi conferido ou formatado"},
	{OnlyCompiled, "only compiled", "só foi compilado"},
	{UnknownProgram, "given to a program that is not a known runner", "foi passado a um programa que não é um executor conhecido"},
	{PipedIn, "piped into an interpreter; name the file instead", "chegou ao interpretador por um pipe; passe o nome do arquivo"},
	{MaybeNotStarted, "the step may not have started", "o passo pode não ter começado"},
	{NotStarted, "the step did not start", "o passo não começou"},
	{FailedToLoad, "it failed to compile or load", "não compilou ou não carregou"},
	{NoTests, "no tests ran", "nenhum teste rodou"},
	{NoSignOfStart, "neither the status nor the output shows that a test or the program started",
		"nem o status nem a saída mostram que um teste ou o programa começou"},
	{Replayed, "the result came from a cache", "o resultado veio de um cache"},
	{NotReached, "not reached by what ran", "o que rodou não chega até ele"},
	{OnlyTypes, "holds only types; run the type checker", "só tem tipos; rode o verificador de tipos"},
	{NotCalled, "loaded, but what ran does not call a changed function", "foi carregado, mas o que rodou não chama nenhuma função alterada"},
	{NotInReport, "the coverage report shows that no changed function was entered",
		"o relatório de cobertura mostra que nenhuma função alterada foi executada"},
	{NoReport, "no coverage report shows a changed function entered", "nenhum relatório de cobertura mostra uma função alterada executada"},
	{StaleBuild, "the program was not rebuilt after the edit", "o programa não foi recompilado depois da edição"},
	{EditedDuringRun, "edited after the run started", "foi editado depois que a execução começou"},
	{InBackground, "started in the background, and its output has not been read", "começou em segundo plano, e a saída não foi lida"},
	{InStash, "the edit was stashed during the run", "a edição estava no stash durante a execução"},
	{NoAnswer, "nothing shows that the request was answered; print its status", "nada mostra que a requisição foi respondida; mostre o status"},
	{OtherServer, "the request went to another host or port", "a requisição foi para outro host ou outra porta"},
	{UnknownPort, "nothing shows which port the server has; give it in the command that starts it",
		"nada mostra qual é a porta do servidor; indique-a no comando que o inicia"},
	{StaleServer, "the server has the old code; restart the server", "o servidor está com o código antigo; reinicie o servidor"},
	{ServerBroken, "the server crashed, or failed to load the code", "o servidor caiu ou não carregou o código"},
	{StalePage, "the open page has the old code; reload it", "a página aberta está com o código antigo; recarregue-a"},
	{NeedsBrowser, "only a browser runs it; open the page in one", "só roda num navegador; abra a página em um"},
	{NotApplied, "the migration was not applied", "a migração não foi aplicada"},
	{StaleImage, "the container's image is older than the edit; rebuild it", "a imagem do contêiner é anterior à edição; reconstrua-a"},
	{NotInContainer, "no known mount or image takes it into the container", "nenhum volume ou imagem conhecida o leva ao contêiner"},
	{PastLimit, "the command was past a limit", "o comando passou de um limite"},
}

// In returns the reason in "pt" or "en". For an unknown code it returns "",
// so that text planted in a state file reaches nobody.
func (r Reason) In(lang string) string {
	for _, w := range wordings {
		if w.code == r && lang == "pt" {
			return w.pt
		} else if w.code == r {
			return w.en
		}
	}
	return ""
}

// ParseReason reads a reason from a state file. Format 1 held its English words instead of its code.
func ParseReason(stored string) Reason {
	for _, w := range wordings {
		if stored == string(w.code) || stored == w.en {
			return w.code
		}
	}
	return ""
}
