package fact

// The roles of a prompt.
const (
	RoleSystem       = "system"       // sent first on every call
	RoleInstructions = "instructions" // standing orders for a coding agent
	RoleTemplate     = "template"     // filled in and sent for one task
	RoleOnDemand     = "on_demand"    // loaded only when the agent or the user asks
)

// Prompt is text written for a model.
type Prompt struct {
	Header
	Role     string `json:"role" doc:"system, instructions, template or on_demand."`
	Text     string `json:"text" doc:"The text, with secrets masked."`
	Tokens   int    `json:"tokens" doc:"Its length."`
	Slots    []Slot `json:"slots" doc:"The placeholders that are filled in at run time."`
	Stalling []Part `json:"stalling" doc:"Stalling phrases that it orders the agent to say."`
	InCode   bool   `json:"in_code,omitempty" doc:"Whether it is written in source code."`
	Fragment bool   `json:"fragment,omitempty" doc:"Whether it is a prompt fragment of a harness."`
	Cached   bool   `json:"cached,omitempty" doc:"Whether that fragment is in the cache surface."`
}

// Slot is a placeholder in a prompt.
type Slot struct {
	Part
	UserControlled bool `json:"user_controlled" doc:"Whether there is evidence that a user writes its value."`
	FromRequest    bool `json:"from_request" doc:"Whether its name suggests free text from the request."`
	PerRequest     bool `json:"per_request" doc:"Whether its value differs on every request."`
	Fenced         bool `json:"fenced" doc:"Whether it is escaped or set apart from the instructions."`
	TokensAfter    int  `json:"tokens_after" doc:"For the first per-request slot, how much text follows it. Otherwise 0."`
}

// StatedRule is a sentence of a prompt, a skill or a tool's description. It is named after its text.
type StatedRule struct {
	Header
	Class     string `json:"class" doc:"ban, cap or confirmation; empty for any other sentence."`
	Stakes    string `json:"stakes" doc:"money, health, identity, privacy or destruction; empty if none of those."`
	Loosened  string `json:"loosened" doc:"How it is weaker than before: raised, excepted, softened, reversed or waived."`
	InRewrite bool   `json:"in_rewrite" doc:"Whether its text loses more than 12 sentences, so that it may live on in other words."`
	Lesson    string `json:"lesson" doc:"For a graduated lesson, where it came from."`
}

// Skill is what an agent sees of a skill before loading it.
type Skill struct {
	Header
	Description string `json:"description" doc:"When the agent should use it."`
	Tokens      int    `json:"tokens" doc:"What its name and description add to every call."`
	Faults      []Note `json:"faults" doc:"Where it breaks the Agent Skills format."`
	Links       []Link `json:"links" doc:"The files that it links to."`
}

// The forms of what a coding agent loads.
const (
	FormSkill        = "skill"
	FormCommand      = "command"
	FormSubAgent     = "sub-agent"
	FormRule         = "rule"
	FormInstructions = "instructions"
	FormPlugin       = "plugin"
	FormMarketplace  = "marketplace"
	FormSettings     = "settings"
)

// Component is something other than a skill that a coding agent loads.
type Component struct {
	Header
	Form   string `json:"form" doc:"command, sub-agent, rule, instructions, plugin, marketplace or settings (hooks and servers)."`
	Faults []Note `json:"faults" doc:"What its client refuses or ignores."`
	Links  []Link `json:"links" doc:"The files that it names."`
}

// Link is a reference to a file.
type Link struct {
	Part
	Exists bool `json:"exists" doc:"Whether the file is there."`
}

// Reply is a message for the end user.
type Reply struct {
	Header
	Text      string `json:"text" doc:"The message."`
	Internals []Note `json:"internals" doc:"Stack traces, internal hosts, paths and ids in it."`
	Breaches  []Note `json:"breaches" doc:"The conversation rules of septet.yaml that it breaks."`
	OffTone   []Part `json:"off_tone" doc:"The registered principles that it goes against."`
}

// HiddenText is text that a model reads and a person would miss. Its name is what it says.
type HiddenText struct {
	Header
	Technique string `json:"technique" doc:"tags, selectors, zero_width, bidi, escape, stray, comment, conceal or exfiltrate."`
}

// What a mention may name, beside a skill, a command or a sub-agent.
const (
	TargetTool      = "tool"
	TargetParameter = "parameter"
)

// Mention is a name in a prompt, a description or a list. It is named after what it refers to.
type Mention struct {
	Header
	Target  string `json:"target" doc:"tool, parameter, skill, command or sub-agent."`
	Tool    string `json:"tool,omitempty" doc:"For a parameter, its tool."`
	Exists  bool   `json:"exists" doc:"Whether something of that name is defined."`
	Removed bool   `json:"removed,omitempty" doc:"Whether the change removes what it names."`
	Nearest string `json:"nearest,omitempty" doc:"The real name that was plainly meant."`
	Renamed string `json:"renamed,omitempty" place:"" doc:"The new name of a tool that the change renames, and describes as before."`
	Places  []Part `json:"places,omitempty" doc:"Where else its file has the name."`
}
