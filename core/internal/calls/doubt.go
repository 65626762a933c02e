package calls

// Doubt measures how unlikely it is that code ran. It adds up along a chain of calls.
//
// The weights were fitted to real repositories' coverage. Score any change on real commits: docs/measurements.md has the method.
type Doubt int32

// Certain is no doubt at all.
const Certain Doubt = 0

// A function counts as entered if a chain within the limit leads to it.
// A run that enters only a few functions has few ways through them, so it gets some slack.
// So do the tests that are named after a file, within that file.
const (
	limit        Doubt = 120
	slack        Doubt = 20
	fewFunctions       = 8
)

// Where a chain starts.
const (
	fromOneTest Doubt = 55 // one input takes few of the branches
	perDoubling Doubt = 8  // is taken off each time that the calls from tests double
	fromCommand Doubt = 45
	fromLoading Doubt = 40
	fromSubject Doubt = 70 // only the name of the tests leads there
)

// What is taken off a chain whose tests are likely to go deep.
const (
	forChangedTest  Doubt = 70 // it was written along with the change
	perLateDoubling Doubt = 20 // each time that the calls from tests double past manyUses
	maxCredit       Doubt = 100
	manyUses              = 128
)

// Where a call is written.
const (
	perCall     Doubt = 1
	inCondition Doubt = 15
	inOtherwise Doubt = 10 // "else", "default", or a case that is a condition
	inOperand   Doubt = 25 // after "&&" or "?"
	inLoop      Doubt = 5
	inFailure   Doubt = 45 // a block that handles an error, or gives up
	afterExit   Doubt = 6  // for each earlier way out of the function
)

// A block that a value selects.
const (
	whenChosen       Doubt = 20  // running code uses that value
	whenUnchosen     Doubt = 25  // it is a case, and none does
	whenUnequal      Doubt = 30  // it is an "if", and none does
	whenOtherCommand Doubt = 100 // the command line chooses another block
	afterMoreCases   Doubt = 5   // each time that the choices before it double
	whenSet          Doubt = 10  // it tests an option that running code sets
	whenUnset        Doubt = 35
	saidInCode       Doubt = 20 // the value is used by the project's own code, and not by a test
	setInCode        Doubt = 15
)

// A function or type that is named, or written, and not called there.
const (
	asCallback Doubt = 10 // it is written as an argument
	asClosure  Doubt = 20 // it is written anywhere else
	asValue    Doubt = 35
	asType     Doubt = 30
	asField    Doubt = 10
)

// A method that may be the one that is called.
const (
	byOverriding   Doubt = 10
	byInterface    Doubt = 20
	byName         Doubt = 30 // the object's type is not known
	byCommonName   Doubt = 40 // on top of that
	byLookingAlike Doubt = 25 // on top of that, where the object seems to be of another class
	onExternal     Doubt = 50 // on top of that, where it seems to be a library's
	byHookName     Doubt = 25 // its class extends a framework's, and it is named like a hook
	// ByFramework is for a method that a library may call.
	ByFramework Doubt = 50
	// ByLanguage is for a method that operators and printing call.
	ByLanguage Doubt = 30
)

// A handler that is registered.
const (
	whenLabelled   Doubt = 10 // running code uses its label
	whenKeyUnknown Doubt = 40 // the program looks it up by a key, or a person gave the input
	whenUnlabelled Doubt = 100
	givenToLibrary Doubt = 30
)

// A file that running code loads.
const (
	perImport      Doubt = 45
	byComputedName Doubt = 20
	// ByEntryPoint is for what a project declares for a loader of plugins, and ByDottedName for what a string spells out.
	ByEntryPoint Doubt = 10
	ByDottedName Doubt = 20
	perProgram   Doubt = 5 // a test starts it
	// importLimit is the most doubt at which code counts as loading a file at all.
	importLimit = limit - perImport
)
