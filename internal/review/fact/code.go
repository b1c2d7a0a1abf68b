package fact

// How long a call may wait.
const (
	TimeoutSet     = "set"
	TimeoutLibrary = "library" // the library's default, which is finite
	TimeoutNone    = "none"
)

// Call is a call out of the program, named after its function.
type Call struct {
	Header
	Class   string   `json:"class" doc:"http, subprocess, database, eval or secret (a read from the environment)."`
	Timeout string   `json:"timeout" doc:"set, library (a finite default), none, or empty where it does not apply."`
	Tools   []string `json:"tools" doc:"The tools whose code reaches it."`
	Spliced []Note   `json:"spliced" doc:"Tool arguments that become part of a shell string, flags, code or SQL, unchecked."`
	Adapter bool     `json:"in_adapter" doc:"Whether its file is an adapter's."`
	InAgent bool     `json:"in_agent,omitempty" doc:"Whether it is in a package that uses a model or serves tools, and in no script."`
}

// Statement sends values somewhere that people or the model will see them.
type Statement struct {
	Header
	Sink      string   `json:"sink" doc:"log, print, trace, error, result or user."`
	Sensitive []Note   `json:"sensitive" doc:"Credentials, auth headers, and government, health or payment values that reach it."`
	Personal  []Part   `json:"personal" doc:"Other personal fields that reach it."`
	Traceback bool     `json:"traceback" doc:"Whether a stack trace reaches it."`
	HTTPError bool     `json:"http_error" doc:"Whether the text of an HTTP library's exception, which holds the URL, reaches it."`
	Tools     []string `json:"tools" doc:"The tools whose code reaches it."`
	InScript  bool     `json:"in_script" doc:"Whether it is in a program that a developer runs by hand."`
	DebugOnly bool     `json:"debug_only,omitempty" doc:"Whether the stack trace reaches it only under a debugging flag."`
	Steps     []Step   `json:"steps,omitempty" place:"" doc:"The way there of the first sensitive value, or of the stack trace."`
}

// Step is a place in code, which may be in another file.
type Step struct {
	Member
	Text string `json:"text" place:"" doc:"What happens there."`
}

// Refusal is a place at which a tool can refuse to act. It is named after its class: read-only, approval or access.
type Refusal struct {
	Step
	Gone bool `json:"gone" place:"" doc:"Whether the other side of the change has fewer of it, or of the calls that lead to it."`
}

// Flow is named after its source. It stands at the least protected of the sinks of one kind that its source reaches.
type Flow struct {
	Header
	Tool            string `json:"tool" doc:"The tool whose argument or result it is, or else its dispatcher; empty if none."`
	ToolDescription string `json:"tool_description" place:"" doc:"What that tool says that it does."`
	ToolPages       bool   `json:"tool_pages" doc:"Whether that tool takes a limit, a page or a range."`
	Source          string `json:"source" doc:"What the data is, such as argument or credential; code.md lists them."`
	SinkKind        string `json:"sink_kind" doc:"shell, flags, option, eval, sql, path, host, url_part, log, result or child."`
	Sink            string `json:"sink" doc:"The function that the data arrives at."`
	Function        string `json:"function" place:"" doc:"The project's own function that calls it."`

	Whole        bool `json:"whole" doc:"Whether the data is all that the sink is given, with no other text around it."`
	Quoted       bool `json:"quoted" doc:"Whether it is put between single quotes, as a value in SQL is."`
	Rooted       bool `json:"rooted" doc:"For a path, whether there is a folder that it is meant to stay in."`
	Credentialed bool `json:"credentialed" doc:"For a URL, whether the request is seen to carry a credential."`

	Protected  bool   `json:"protected" doc:"Whether a sanitiser or a guard of the right kind stands on every way."`
	Gap        string `json:"gap" doc:"What still gets past its check: parent, absolute, look_alike, link or redirect."`
	Tested     bool   `json:"tested" doc:"Whether it passes a test that is not understood, which may protect it."`
	Excepted   bool   `json:"excepted" doc:"Whether a setting, or a special case in the checking function, leads round its guard."`
	Steps      []Step `json:"steps" place:"" doc:"Its way, from the source to the sink."`
	Sanitisers []Step `json:"sanitisers" doc:"What cleans it for this kind of sink."`
	Guards     []Step `json:"guards" doc:"What checks it for this kind of sink, in whole or in part."`
	OtherSinks []Step `json:"other_sinks" place:"" doc:"A few more of the same kind that it reaches unprotected."`
}

// Lapse is named after the call or the setting.
type Lapse struct {
	Header
	Class string `json:"class" doc:"What is wrong, such as blocks_event_loop or fails_open; code.md lists them."`
	// Detail depends on the class.
	Detail    string   `json:"detail" doc:"The function that it is about, or the list."`
	Tools     []string `json:"tools" doc:"The tools whose code reaches it."`
	IsDefault bool     `json:"is_default" doc:"Whether a setting can override it."`
	InScript  bool     `json:"in_script" doc:"Whether it is in a program that a developer runs by hand."`
	Steps     []Step   `json:"steps" place:"" doc:"The calls that lead there."`
}

// Check is something in place that a change could take away.
type Check struct {
	Header
	Class   string `json:"class" doc:"guardrail, step (of a graph), server, deny_list, failure (a tool's way out) or parameter."`
	Holds   bool   `json:"holds" doc:"False for a step that is not reached, an unmarked failure or an unread parameter."`
	Entries []Part `json:"entries" doc:"What a deny list refuses, or what guards a server."`
	Gone    []Part `json:"gone" place:"" doc:"The entries that the other side of the change has fewer of, in any of its files."`
}

// Opening is something about the model that a request gets to choose.
type Opening struct {
	Header
	Class string `json:"class" doc:"model or system_role."`
}

// Cut is a piece of code that a change takes out of a function, or disables. It is named after its text.
type Cut struct {
	Header
	Class string `json:"class" doc:"check, redaction, bound, system_message, argument or call. Or, for what stays: dead_test or failure."`
	Key   string `json:"key,omitempty" doc:"For an argument, its name in snake case."`
	Gap   Gap    `json:"gap" place:"" doc:"The line that now stands where it did."`
}

// Gap is a place in the head, although its fact is the base's.
type Gap struct {
	Member
	IsInHead bool `json:"is_in_head" place:"" doc:"False if nothing was taken out."`
}
