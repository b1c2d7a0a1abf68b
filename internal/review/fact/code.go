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
}

// Opening is something about the model that a request gets to choose.
type Opening struct {
	Header
	Class string `json:"class" doc:"model or system_role."`
}
