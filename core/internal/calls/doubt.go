package calls

// Doubt measures how unlikely it is that code ran. It adds up along a chain of calls.
type Doubt int32

// Doubts are what each kind of link adds.
var Doubts = struct {
	Limit Doubt

	OneTest, MoreTests, Load, ManyCases, Compared                                                       Doubt
	Call, InTest, Condition, Otherwise, Loop, Failure, AfterExit                                        Doubt
	Chosen, Unchosen, SaidInCode                                                                        Doubt
	Callback, Closure, Passed, TypeMentioned                                                            Doubt
	Slack, Few, Set, Unset, SetInCode, Field, Hook, OtherClass, GivenToLibrary                          Doubt
	ByName, CommonName, Overridden, OnExternal                                                          Doubt
	Implicit, Framework, Registered, Unregistered, Spawned, Computed, Unkeyed, Import, Started, Operand Doubt
}{
	Limit:   120,
	OneTest: 55, MoreTests: 8, Load: 40, ManyCases: 5, Compared: 30,
	Call: 1, InTest: 0, Condition: 15, Otherwise: 10, Loop: 5, Failure: 45, AfterExit: 6,
	Chosen: 20, Unchosen: 25, SaidInCode: 20,
	Callback: 10, Closure: 20, Passed: 35, TypeMentioned: 30,
	Slack: 20, Few: 8, Set: 10, Unset: 35, SetInCode: 15, Field: 10, Hook: 25, OtherClass: 25, GivenToLibrary: 30,
	ByName: 30, CommonName: 40, Overridden: 10, OnExternal: 50,
	Implicit: 30, Framework: 50, Registered: 10, Unregistered: 100, Spawned: 5, Computed: 20, Unkeyed: 40, Import: 45, Started: 45, Operand: 25,
}

// Certain is no doubt at all.
var Certain Doubt
