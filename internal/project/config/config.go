// Package config reads septet.yaml. Start at Config and Parse.
//
// The struct tags are the only definition of the file's keys: they drive decoding and its errors, and the reference in the docs.
package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
)

// FileName is the name of the configuration file, at the reviewed root.
const FileName = "septet.yaml"

// ReviewersDir holds a team's own reviewers, one in each folder.
const ReviewersDir = "harness/reviewers"

// ModelsDir holds what a team says of its own libraries and frameworks.
const ModelsDir = "harness/models"

// Config is septet.yaml. Every key is optional.
type Config struct {
	Exclude Globs `json:"exclude" doc:"Paths that are not read at all."`
	Include Globs `json:"include" doc:"Paths that are part of the agent although they look like tests, docs or vendored code."`
	Prompts Globs `json:"prompts" doc:"Files that are system prompts although nothing in their name says so."`
	Replies Globs `json:"replies" doc:"Files that hold messages for the end user."`

	Policies map[string]finding.Severity `json:"policies" doc:"Another severity for a policy, or off. A floor cannot be lowered."`
	Ignore   []Ignore                    `json:"ignore" doc:"Findings that are known and accepted."`
	MaxNits  int                         `json:"max_nits" doc:"How many nits a review shows. The default is 5."`

	Model     string                     `json:"model" doc:"The model to price tokens with, where an agent's files name none."`
	Prices    map[string]tokenizer.Price `json:"prices" doc:"Prices by model. They take the place of the built-in ones."`
	Budget    Budget                     `json:"budget" doc:"What one call may take."`
	Guardrail Guardrail                  `json:"guardrail" doc:"How much one change may add to the cost of a call."`

	Conversation Conversation `json:"conversation" doc:"Rules for what the end user is told."`
	Solo         bool         `json:"solo" doc:"One person works here, and may approve their own changes. The record shows it."`
	Gate         Gate         `json:"gate" doc:"Who must approve, and how often reviewers should block."`
	Lessons      Lessons      `json:"lessons" doc:"Where lessons live, and where they graduate to."`
	Scan         Scan         `json:"scan" doc:"How conversations are reviewed."`

	Governed   Globs             `json:"governed" doc:"Paths that the governed profile applies to, whatever they hold."`
	Tools      map[string]Tool   `json:"tools" doc:"Tools to govern, by name, with what their own format cannot say."`
	Domains    map[string]Domain `json:"domains" doc:"The domains or planes of the harness, by name."`
	Principles Principles        `json:"principles" doc:"The product's rules of wording."`

	Frameworks map[string][]string `json:"frameworks" doc:"Sector frameworks for controls, with their ids. An empty list accepts any id."`

	// Document is the parsed file, for positions.
	Document document.Document `json:"-"`
}

// Ignore accepts one finding.
type Ignore struct {
	Fingerprint string         `json:"fingerprint" required:"" doc:"The finding's fingerprint, as the review prints it."`
	Reason      string         `json:"reason" required:"" doc:"Why it is acceptable."`
	Node        *document.Node `json:"-"`
}

// Budget bounds one call to the model.
type Budget struct {
	Tokens *float64 `json:"tokens" doc:"The most tokens that prompts and tools may take together."`
}

// Guardrail bounds a rise in cost. If both keys are set, either one trips it.
type Guardrail struct {
	Percent *float64 `json:"percent" doc:"The largest rise, in percent."`
	Cents   *float64 `json:"cents" doc:"The largest rise, in US cents."`
}

// Default returns the configuration that applies when there is no file.
func Default() *Config { return &Config{MaxNits: 5} }

// Parse reads the text of septet.yaml. Its errors are *text.Error.
func Parse(source string) (*Config, error) {
	doc, err := document.ParseDocument(FileName, source)
	if err != nil {
		return nil, err
	}
	c := Default()
	if err := doc.Decode(doc.Root, c); err != nil {
		return nil, err
	}
	c.Document = doc
	for _, ignore := range c.Ignore {
		if ignore.Fingerprint == "" || strings.TrimSpace(ignore.Reason) == "" {
			return nil, doc.Fault(ignore.Node, "an ignore entry needs a fingerprint and a reason",
				"copy the fingerprint from the review, and say why the finding is acceptable")
		}
	}
	for _, price := range doc.Root.Get("prices").Members() {
		if price.Get("input").Float() == nil {
			return nil, doc.Fault(price, fmt.Sprintf("%q has no input price", price.Key),
				"write {input: 3, output: 15}, in US dollars per million tokens")
		}
	}
	for _, override := range doc.Root.Get("policies").Members() {
		if override.Is(document.Null) {
			return nil, doc.Fault(override, fmt.Sprintf("%q has no severity", override.Key),
				"use blocker, must-fix, should-fix, nit or off")
		}
	}
	return c, cmp.Or(c.checkDomains(), c.checkGate(), c.checkLessons(), c.checkMappings())
}

// Standard is what a reviewer says about one of its policies, before any override.
type Standard struct {
	Severity finding.Severity // the highest that the policy gives
	Floor    bool             // no override may lower it
}

// Check refuses an override of a policy that does not exist, and one that lowers a floor. Standards are by policy id.
func (c *Config) Check(standards map[string]Standard) error {
	for _, override := range c.Document.Root.Get("policies").Members() {
		standard, ok := standards[override.Key]
		switch {
		case !ok:
			return c.Document.Fault(override, fmt.Sprintf("unknown policy %q", override.Key), suggestKey(override.Key, standards))
		case standard.Floor && c.Policies[override.Key] < finding.Blocker:
			return c.Document.Fault(override, override.Key+" is a floor and cannot be lowered",
				"remove this line; to accept one finding, list its fingerprint under ignore")
		}
	}
	return nil
}

// suggestKey returns a hint for a name that is not among a map's keys, or "".
func suggestKey[V any](name string, known map[string]V) string {
	return text.Suggest(name, slices.Collect(maps.Keys(known)))
}
