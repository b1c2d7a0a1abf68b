package lessons

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"slices"
	"sync"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// factsOf returns the facts of the project's agent. They are worked out at most once, when a log lacks its prompt or its tools.
// A folder that is neither a workspace nor in a repository may be anything, and is not searched. Nor is a very large one.
func factsOf(ctx context.Context, proj *project.Project, w *store.Workspace) func() []fact.Fact {
	return sync.OnceValue(func() []fact.Fact {
		checkout, err := proj.Open(ctx)
		if err != nil {
			return nil
		}
		defer checkout.Close()
		if w == nil && checkout.Repo == nil || isTooLarge(checkout) {
			return nil
		}
		c, err := review.Facts(ctx, proj, nil, nil)
		if err != nil {
			return nil // a folder with no agent in it still has its logs read
		}
		return c.Head()
	})
}

// maxFiles keeps the search for tools from taking longer than the scan.
const maxFiles = 10_000

func isTooLarge(checkout project.Checkout) bool {
	count := 0
	err := snapshot.Walk(checkout.Files(), ".", func(name string, _ snapshot.Mode) bool {
		count++
		base := path.Base(name)
		return count <= maxFiles && base != "node_modules" && base[0] != '.' && base != "venv"
	})
	return err != nil || count > maxFiles
}

// projectTools returns the definitions of the project's tools. Where two have one name, there is no telling which a log means.
func projectTools(facts func() []fact.Fact) func() []message.ToolDefinition {
	return sync.OnceValue(func() (definitions []message.ToolDefinition) {
		tools, named := fact.Only[*fact.Tool](facts()), map[string]int{}
		for _, tool := range tools {
			named[tool.Name]++
		}
		for _, tool := range tools {
			if named[tool.Name] == 1 {
				definitions = append(definitions, definitionOf(tool))
			}
		}
		return definitions
	})
}

// settings returns what the workspace, which may be nil, adds to a conversation for a reader.
func settings(w *store.Workspace, facts func() []fact.Fact) func(rules.Summary) packet.Setting {
	return func(talk rules.Summary) (s packet.Setting) {
		if w == nil {
			return s
		}
		s.Background = backgroundOf(w, scopeOf(w, conversations.SubjectOf(talk)))
		isOwnAgent := talk.Channel != message.Coding // a coding agent works on the repository, and is not defined by it
		if talk.PromptLines() == 0 {
			if isOwnAgent {
				s.Prompts = systemPrompts(facts())
			}
			if s.Prompts == nil {
				s.Prompts = mainPrompt(w)
			}
		}
		if isOwnAgent && len(talk.Tools) == 0 && talk.ToolCalls > 0 {
			s.Tools = toolsFor(talk, facts())
		}
		return s
	}
}

func systemPrompts(facts []fact.Fact) (prompts []packet.Background) {
	for _, p := range fact.Only[*fact.Prompt](facts) {
		if p.Role == "system" && p.Text != "" {
			prompts = append(prompts, packet.Background{Name: p.File, Text: p.Text})
		}
	}
	return prompts
}

// mainPrompt returns the file that the agent always reads, unless it is missing or leads out of the workspace.
func mainPrompt(w *store.Workspace) []packet.Background {
	name := w.MainPrompt()
	file, err := os.OpenInRoot(w.Root, name)
	if err != nil {
		return nil
	}
	defer file.Close()
	content, err := project.ReadGiven(name, file)
	if err != nil {
		return nil
	}
	return []packet.Background{{Name: name, Text: string(content)}}
}

// toolsFor returns the tools of each agent that has one which the conversation called. A tool that went unused can be the mistake.
func toolsFor(talk rules.Summary, facts []fact.Fact) (definitions []message.ToolDefinition) {
	tools := fact.Only[*fact.Tool](facts)
	agents := map[string]bool{}
	for _, tool := range tools {
		if slices.ContainsFunc(talk.Transcript, func(line rules.Line) bool { return line.Tool == tool.Name }) {
			agents[tool.Agent] = true
		}
	}
	for _, tool := range tools {
		if agents[tool.Agent] {
			definitions = append(definitions, definitionOf(tool))
		}
	}
	return definitions
}

// definitionOf writes what is known of a tool's own parameters as a JSON Schema.
func definitionOf(tool *fact.Tool) message.ToolDefinition {
	type parameter struct {
		Types       []string `json:"type,omitempty"`
		Enum        []string `json:"enum,omitempty"`
		Pattern     string   `json:"pattern,omitempty"`
		Minimum     *float64 `json:"minimum,omitempty"`
		Maximum     *float64 `json:"maximum,omitempty"`
		Default     string   `json:"default,omitempty"`
		Description string   `json:"description,omitempty"`
	}
	properties, required := map[string]parameter{}, []string{}
	for _, p := range tool.Parameters {
		if !slices.Equal(p.Types, []string{"string"}) && len(p.Types) > 0 {
			p.Enum = nil // a fact keeps any choice as text
		}
		properties[p.Name] = parameter{p.Types, p.Enum, p.Pattern, p.Minimum, p.Maximum, p.Default, p.Description}
		if p.Required && p.Parent == "" {
			required = append(required, p.Name)
		}
	}
	schema, _ := json.Marshal(map[string]any{"properties": properties, "required": required}) // it is plain data
	return message.ToolDefinition{Name: tool.Name, Description: tool.Description, Schema: string(schema)}
}
