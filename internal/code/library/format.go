package library

import "github.com/septet/septet/internal/base/document"

// Model is one file. models/README.md describes it for its authors, and its schema is made from these types.
type Model struct {
	Language   string              `json:"language" enum:"python javascript go java csharp rust" doc:"If left out, it is for all."`
	Frameworks []Framework         `json:"frameworks" doc:"How tools and agents are spelled."`
	Calls      []Call              `json:"calls" doc:"Functions that leave the program, or change how other calls run."`
	Sources    []Source            `json:"sources" doc:"Calls and members that give something which must not go everywhere."`
	Sinks      []Sink              `json:"sinks" doc:"Calls that do something with their arguments."`
	Carriers   []Carrier           `json:"carriers" doc:"Calls whose result holds their arguments."`
	Sanitisers []Sanitiser         `json:"sanitisers" doc:"Calls whose result is safe for some uses."`
	Guards     []Guard             `json:"guards" doc:"Calls that test a value."`
	Settings   []Setting           `json:"settings" doc:"Keys and variables that are a fault when they have some value."`
	Words      map[string][]string `json:"words" doc:"More words for the lists in words.yaml."`
	Node       *document.Node      `json:"-"`
}

// Named opens every entry that is about some functions or members.
type Named struct {
	Names []string       `json:"names" doc:"With their module. () stands for an instance, braces for alternatives, and * for anything."`
	Node  *document.Node `json:"-"`
}

// Framework is how one framework spells things. Most projects wrap their SDK, so
// the spellings are pooled and recognised anywhere, not only after an import.
type Framework struct {
	Name            string   `json:"name" doc:"For people."`
	Signs           []string `json:"signs" doc:"Lower-case text without which a file cannot be using it."`
	Declarers       []string `json:"declarers" doc:"Decorators, functions and base classes that make a tool."`
	NameKeys        []string `json:"name_keys" doc:"Keys that give a tool's name."`
	DescriptionKeys []string `json:"description_keys" doc:"Keys that give its description."`
	SchemaKeys      []string `json:"schema_keys" doc:"Keys that give its parameters."`
	HandlerKeys     []string `json:"handler_keys" doc:"Keys that give the function that runs it."`
	HandlerMethods  []string `json:"handler_methods" doc:"Methods that run a tool which is written as a class."`
	ToolLists       []string `json:"tool_lists" doc:"Keys and functions that take an agent's tools."`
	SystemPrompts   []string `json:"system_prompts" doc:"Keys and functions that take its system prompt."`
	Prompts         []string `json:"prompts" doc:"Keys and functions that take other text for a model."`
	Models          []string `json:"models" doc:"Keys and functions that take a model's name."`
	Guardrails      []string `json:"guardrails" doc:"Keys that take its guardrails."`
	Dispatchers     []string `json:"dispatchers" doc:"Decorators and requests that hand every tool call to one function."`
}

// Call is a function that leaves the program, or that changes how other calls run.
type Call struct {
	Named
	Class     string `json:"class" enum:"http client logger subprocess database eval file model sleep deadline offload stdio server event"`
	Timeout   string `json:"timeout" enum:"none library" doc:"What applies if the call is given none."`
	TimeoutAt *int   `json:"timeout_at" doc:"The place of a timeout among the arguments, from 0."`
	Blocks    bool   `json:"blocks" doc:"Whether it holds its thread until it is done."`
	Silent    bool   `json:"silent" doc:"Whether it tells of a failure only by its result."`
	Redirects bool   `json:"redirects" doc:"Whether it follows redirects unless it is told not to."`
	Effect    string `json:"effect" enum:"write destructive" doc:"What it makes of a tool that calls it."`
}

// Source is a call or a member that gives something which must not go everywhere.
type Source struct {
	Named
	Kind string `json:"kind" enum:"credential variable environment headers traceback body file outside"`
}

// Sink is a call that does something with its arguments.
type Sink struct {
	Named
	Kind string   `json:"kind" enum:"shell argv command eval sql path url route log print trace error user"`
	At   []string `json:"at" or:"integer" doc:"Places from 0, keywords, self or all. The default is the first argument."`
}

// Carrier is a call whose result holds its arguments.
type Carrier struct {
	Named
	From  []string `json:"from" or:"integer" doc:"Like a sink's at. The default is the receiver and every argument."`
	Into  string   `json:"into" or:"integer" doc:"The argument that it puts them in, if not only in its result."`
	As    string   `json:"as" enum:"same dump get remove append concat format join path_join path_resolve replace slice each"`
	Makes []string `json:"makes" enum:"normalised links_resolved relative split part hostname"`
}

// Sanitiser is a call whose result is safe for some uses.
type Sanitiser struct {
	Named
	For []string `json:"for" enum:"shell flags sql code path host url_part secret size any no_parent no_absolute inside"`
}

// Guard is a call that tests a value.
type Guard struct {
	Named
	For     []string `json:"for" enum:"shell flags sql code path host url_part secret size any no_parent no_absolute inside something"`
	When    string   `json:"when" or:"boolean" enum:"true false returns" doc:"The outcome that means safe."`
	At      []string `json:"at" or:"integer" doc:"The argument that it tests. The default is the first."`
	As      string   `json:"as" enum:"prefix path_prefix contains pattern" doc:"For a test whose meaning depends on another argument."`
	Against string   `json:"against" or:"integer" doc:"That other argument."`
}

// Setting is a key or a variable that is a fault when it has one of some values.
type Setting struct {
	Keys   []string       `json:"keys"`
	Values []string       `json:"values"`
	Kind   string         `json:"kind" enum:"certificates_unchecked open_listener any_origin standard_output child_output"`
	Node   *document.Node `json:"-"`
}

// Safe returns what a sanitiser's result is safe for.
func (s *Sanitiser) Safe() Marks { return marksOf(s.For, safeNames) }

// Safe returns what a value that passes the guard is safe for.
func (g *Guard) Safe() Marks { return marksOf(g.For, safeNames) }

// Shape returns what a carrier does to a value.
func (c *Carrier) Shape() Marks { return marksOf(c.Makes, shapeNames) }
