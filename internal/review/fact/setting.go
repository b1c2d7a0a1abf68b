package fact

import "github.com/septet/septet/internal/detect/effect"

// The rules of a grant.
const (
	Allow     = "allow"     // runs without asking
	Ask       = "ask"       // always asks
	Confirm   = "confirm"   // asks, where the default is not to
	Deny      = "deny"      // never runs
	Available = "available" // offered to a sub-agent, which still asks
	Mode      = "mode"      // sets how all the others apply
)

// EveryTool is the resource of a grant that covers all others.
const EveryTool = "every tool"

// Sandboxing is the resource of a mode that switches the sandbox on or off.
const Sandboxing = "the sandbox"

// Grant says what the agent may do.
type Grant struct {
	Header
	Rule      string `json:"rule" doc:"allow, ask, confirm (asks though the default would not), deny, available (to a sub-agent) or mode."`
	Text      string `json:"text" doc:"The entry as written."`
	Resource  string `json:"resource" doc:"What it covers: \"the shell\", a tool, or for a mode \"approvals\", \"the sandbox\" and so on."`
	Pattern   string `json:"pattern" doc:"The commands, paths or hosts that it is limited to."`
	Breadth   string `json:"breadth" doc:"any (no limit), interpreter (can run any program), bounded, or harmless (clients never ask)."`
	Unbounded bool   `json:"unbounded" doc:"Whether the breadth is any."`
	Level     int    `json:"level" doc:"For a mode: 0 is the client's default, less is stricter, more is looser."`
	// In a CI job, a grant is the only way to give the agent a tool at all.
	Unattended bool `json:"unattended,omitempty" doc:"Whether it is for a CI job, where there is nobody to ask."`
	// Outranks means that the grant applies even where a wider rule denies or asks.
	Outranks bool `json:"-"`

	Tool         string       `json:"tool" doc:"The one MCP or custom tool that it names, if any."`
	Effect       effect.Class `json:"effect" doc:"That tool's side effect, where it is declared or plain. Otherwise unknown."`
	EffectReason string       `json:"effect_reason" doc:"The evidence for the effect."`
}

// Server is a source of tools.
type Server struct {
	Header
	Command   string   `json:"command" doc:"How it is started, if it is local."`
	Package   string   `json:"package" doc:"The package or image that the command downloads."`
	Pinned    *bool    `json:"pinned" doc:"Whether that names one exact version; null if nothing is downloaded."`
	URL       string   `json:"url" doc:"Its address, if it is remote."`
	Cleartext bool     `json:"cleartext" doc:"Whether the address is plain HTTP to another machine."`
	Variables []string `json:"variables" doc:"The names of the environment variables and headers that it is given."`
	Disabled  bool     `json:"disabled" doc:"Whether it is switched off."`
}

// Hook is something that a coding agent runs by itself. It is named after the event that triggers it, or after its key.
type Hook struct {
	Header
	Type      string `json:"type" doc:"command, http, mcp_tool, prompt, agent, or helper (it supplies credentials or tools)."`
	Matcher   string `json:"matcher" doc:"The tools or cases that it is limited to."`
	Condition string `json:"condition,omitempty" doc:"A permission rule that limits it further."`
	Command   string `json:"command" doc:"What it runs: a command line, an address, a tool or a prompt."`
	Script    string `json:"script,omitempty" doc:"The file of the repository that the command runs."`
	Blocks    bool   `json:"blocks" doc:"Whether it can stop what the agent is about to do."`
	Fault     string `json:"fault,omitempty" doc:"Why it cannot block, although it seems meant to."`
	Package   string `json:"package,omitempty" doc:"The package or image that the command downloads."`
	Pinned    *bool  `json:"pinned" doc:"Whether that names one exact version; null if nothing is downloaded."`

	Effect effect.Class `json:"effect" doc:"The side effect of the MCP tool that it calls, where that is plain. Otherwise unknown."`
}

// The classes of a setting that Septet can say something about.
const (
	ModelEndpoint = "model_endpoint"
	Endpoint      = "endpoint"
	Loader        = "loader"
	Certificates  = "certificates"
)

// Setting is a key of a client's file that no other kind of fact accounts for. It is named by that key.
type Setting struct {
	Header
	Value string `json:"value" doc:"The value as written. Those of a list are joined."`
	Class string `json:"class" doc:"model_endpoint, endpoint (a server's or telemetry's), loader (loads code), certificates or empty."`
	Host  string `json:"host,omitempty" doc:"For an endpoint, the machine that it names."`
	// Members are there so that the plan can say which came and went.
	Members []string `json:"members,omitempty" doc:"For the list of an agent's tools, their names."`
	// Variables and headers can hold a password that is too weak to be masked, so the plan does not show their values.
	Variable bool `json:"variable,omitempty" doc:"Whether it is an environment variable or a header."`
	OfServer bool `json:"of_server,omitempty" doc:"Whether it belongs to an MCP server."`
	// The plan leaves out an incidental setting that comes or goes with its owner or its file.
	Incidental bool `json:"incidental,omitempty" doc:"Whether it is a detail of a workflow, or the command that a tool runs."`
}

// Hazard is a command that escapes the usual limits. It is named by that command.
type Hazard struct {
	Header
	Class string `json:"class" doc:"piped_download, private_upload, privileged_container or approvals_off."`
	// Documented hazards are only shown to the agent, which must still choose to run them.
	Documented bool `json:"documented" doc:"Whether it stands in reference material rather than in orders or configuration."`
}

// Limit is a number that bounds the agent's work. It is named by its key.
type Limit struct {
	Header
	Measure   string   `json:"measure" doc:"turns, calls, output, concurrency, retrieval, timeout or retries."`
	Value     *float64 `json:"value" doc:"The number; null if there is no limit."`
	Unlimited bool     `json:"unlimited" doc:"Whether it is set to a value that means no limit."`
	Metric    string   `json:"metric,omitempty" doc:"For retrieval, the evaluator metric that justifies it."`
}

// Model is a choice of language model. It is named by its key.
type Model struct {
	Header
	Model       string   `json:"model" doc:"The model's name as written."`
	InputPrice  *float64 `json:"input_price" doc:"US dollars per million input tokens; null if not known."`
	OutputPrice *float64 `json:"output_price" doc:"US dollars per million output tokens; null if not known."`
}

// Switch turns tracing or prompt caching on or off. It is named by its key.
type Switch struct {
	Header
	Feature string `json:"feature" doc:"tracing or caching."`
	On      bool   `json:"on" doc:"Whether the feature is on."`
}

// Secret is a credential that is written out in a file. It is named by its sort, and never holds its value.
type Secret struct {
	Header
	Evidence string `json:"evidence" doc:"format (a provider's own key format) or named (a random value under a telling name)."`
	Area     string `json:"area" doc:"Where its file lies: tests, fixtures, docs, vendored, or empty."`
}

// ReviewSetting is an entry of septet.yaml, of a team's model or of an eval, that decides how strict reviews are.
// It is named by its policy, glob, fingerprint, key or function.
type ReviewSetting struct {
	Header
	Class   string  `json:"class" doc:"policy, exclusion, inclusion, ignore, threshold, approval or eval; in a model, trusted or followed."`
	Answers bool    `json:"answers,omitempty" place:"" doc:"For an ignore that a change adds, whether a finding has its fingerprint."`
	Value   string  `json:"value" doc:"The value as written."`
	Level   float64 `json:"level" doc:"A policy's severity, from 0 for off to 4 for blocker, or a threshold's number."`
	Default float64 `json:"default" doc:"The policy's highest built-in severity, on the same scale."`
}

// Agent totals the facts that count towards one agent.
type Agent struct {
	Header
	Tools      int      `json:"tools" doc:"How many tools it has."`
	Tokens     int      `json:"tokens" doc:"What every call sends: tools, standing prompts, skill descriptions and the largest template."`
	Model      string   `json:"model" doc:"Its own model, or else the one that septet.yaml names; empty if neither is known."`
	InputPrice *float64 `json:"input_price" doc:"That model's price in US dollars per million input tokens."`
	Cents      *float64 `json:"cents" doc:"What those tokens cost, uncached; null if the model has no known price."`
	Partial    bool     `json:"partial" doc:"Whether its package is so large that only the files near the change were totalled."`

	Calls         *float64 `json:"calls" doc:"Calls to the model in the mean conversation; null without --observed."`
	DecisionCents *float64 `json:"decision_cents" doc:"Its cost with these prompts and tools; null without --observed or a price."`

	PrivateData      []Member `json:"private_data" doc:"Its tools that read private data."`
	UntrustedContent []Member `json:"untrusted_content" doc:"Its tools that return text from outsiders."`
	UngatedSenders   []Member `json:"ungated_senders" doc:"Its tools that send data out with no confirmation."`
}

// Member points at another fact, which may be in another file.
type Member struct {
	Part
	File string `json:"file" place:"" doc:"Its file."`
}

// MemberOf returns the member that points at a fact.
func MemberOf(f Fact) Member {
	h := f.Head()
	return Member{Part: Part{Name: h.Name, Span: h.SpanOf("self")}, File: h.File}
}

// Option is a default, a constant or an argument in code. It is named by its key.
type Option struct {
	Header
	Value      string   `json:"value" doc:"A number, true, false or none."`
	Number     *float64 `json:"number" doc:"The value, if it is a number."`
	Measure    string   `json:"measure" doc:"What it bounds, as for a limit, or other. Empty if its name says nothing of a bound."`
	Protection string   `json:"protection" doc:"For a switch whose name speaks of a protection, whether that is on or off."`
	IsDefault  bool     `json:"is_default" doc:"Whether it is a default or a constant, and not one call's argument."`
}
