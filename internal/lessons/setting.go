package lessons

import (
	"context"
	"encoding/json"
	"os"
	"slices"
	"sync"

	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/reader/packet"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/review/fact"
)

// settings returns what the workspace, which may be nil, adds to a conversation for a reader.
// The repository is analysed at most once, and only for a log that lacks its prompt or its tools.
func settings(ctx context.Context, proj *project.Project, w *store.Workspace) func(rules.Summary) packet.Setting {
	facts := sync.OnceValue(func() (all []fact.Fact) {
		c, err := review.Facts(ctx, proj, nil)
		if err != nil {
			return nil // a folder with no agent in it still has its logs read
		}
		for _, pair := range c.Pairs {
			all = append(all, pair.Latest())
		}
		return all
	})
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
			definition := message.ToolDefinition{Name: tool.Name, Description: tool.Description, Schema: schemaOf(tool)}
			definitions = append(definitions, definition)
		}
	}
	return definitions
}

func schemaOf(tool *fact.Tool) string {
	type parameter struct {
		Types       []string `json:"type,omitempty"`
		Required    bool     `json:"required,omitempty"`
		Enum        []string `json:"enum,omitempty"`
		Pattern     string   `json:"pattern,omitempty"`
		Default     string   `json:"default,omitempty"`
		Description string   `json:"description,omitempty"`
	}
	byName := map[string]parameter{}
	for _, p := range tool.Parameters {
		byName[p.Name] = parameter{p.Types, p.Required, p.Enum, p.Pattern, p.Default, p.Description}
	}
	schema, _ := json.Marshal(byName) // it is plain data
	return string(schema)
}
