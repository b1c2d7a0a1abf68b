package evals

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/reader"
)

// Wish says which turn of a conversation to save, and what should have happened.
type Wish struct {
	Turn int
	Next evalfile.Checks
	// Name is the file's, without its folder and suffix. If it is empty, one is made from the first check.
	Name   string
	Prompt []string
	Values map[string]string
}

// Draft is an eval that has not been written yet.
type Draft struct {
	File    string `json:"file"`
	Content string `json:"content"`
	// Private means that it is from a customer's conversation, so that a person must read it before it is saved.
	Private bool     `json:"private"`
	Notes   []string `json:"notes,omitempty"`
}

// Place names a conversation in a log: by its id, or else by a line that it has.
type Place struct {
	Log, Conversation string
	Line              int
}

// FromLog drafts an eval from a turn in a log.
func FromLog(ctx context.Context, proj *project.Project, at Place, wish Wish) (*Draft, error) {
	here, err := proj.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer here.Close()
	c, err := config.Read(here.Files())
	if err != nil {
		return nil, err
	}
	talk, err := findConversation(ctx, c, at, wish.Turn)
	if err != nil {
		return nil, secret.MaskError(err)
	}
	return FromTranscript(ctx, here, talk, wish)
}

func findConversation(ctx context.Context, c *config.Config, at Place, turn int) (talk rules.Summary, err error) {
	scanner, err := rules.New(c, rules.Options{Transcripts: true, Wanted: at.Conversation})
	if err != nil {
		return talk, err
	}
	source := conversations.SourceOf(c, at.Log)
	source.Dates = conversations.AnyDates(source.Dates.Order)
	var found []rules.Summary
	_, err = transcript.Read(ctx, source, func(batch transcript.Batch) (here []rules.Summary) {
		for _, conversation := range batch.Conversations {
			hasLine := slices.ContainsFunc(conversation.Messages, func(m message.Message) bool { return m.Line == at.Line })
			if at.Line != 0 && at.Line != conversation.Line && !hasLine {
				continue
			}
			for i := range conversation.Messages {
				conversation.Messages[i].Replayed = false // the agent saw it, whichever conversation it is counted in
			}
			if result := scanner.Judge(conversation); result != nil {
				here = append(here, result.Summary)
			}
		}
		return here
	}, func(here []rules.Summary) error {
		found = append(found, here...)
		return nil
	})
	withTurn := slices.DeleteFunc(slices.Clone(found), func(s rules.Summary) bool { return indexOfTurn(s.Transcript, turn) < 0 })
	switch {
	case err != nil:
		return talk, err
	case len(found) == 0:
		return talk, problem.InFile(at.Log, "it has no such conversation", "septet scan --top 0 --json lists the ids")
	case len(withTurn) > 1:
		return talk, problem.InFile(at.Log, fmt.Sprintf("%d conversations there fit", len(withTurn)),
			"name one file, and give both --conversation and --line")
	case len(withTurn) == 1:
		return withTurn[0], nil
	}
	return found[0], nil
}

// FromTranscript drafts an eval from a conversation with its masked transcript, such as one that a server has stored.
// A checkout with no root stands for a team's server.
func FromTranscript(ctx context.Context, here project.Checkout, talk rules.Summary, wish Wish) (*Draft, error) {
	e, notes, err := cut(talk, wish.Turn)
	if err != nil {
		return nil, err
	}
	e.Next, e.Prompt, e.Values = wish.Next, wish.Prompt, wish.Values
	if e.File, err = fileFor(e, wish.Name); err != nil {
		return nil, err
	}
	content, err := secret.MaskAll(e).Marshal()
	if err != nil {
		return nil, err
	}
	if e, err = evalfile.Parse(e.File, string(content)); err != nil {
		return nil, err
	}
	agent := &Agent{config: config.Default()} // a team's server has no files
	if here.Root != "" {
		if agent, err = AgentOf(ctx, here); err != nil {
			return nil, err
		}
	}
	doubts, err := agent.doubtsOf(e)
	isOwnProject := talk.Channel == message.Coding && filepath.Base(talk.Scope) == filepath.Base(here.Root)
	return &Draft{File: e.File, Content: string(content), Private: talk.Scope != "" && !isOwnProject, Notes: append(notes, doubts...)}, err
}

// doubtsOf says what would keep a new eval from doing its job.
func (a *Agent) doubtsOf(e *evalfile.Eval) (doubts []string, err error) {
	if _, err := a.scannerFor(e); err != nil {
		return nil, err
	}
	setup, err := a.SetUp(e)
	if err != nil && a.files != nil {
		doubts = append(doubts, "it cannot be run yet: "+withHint(err))
	}
	var tools []string
	for _, tool := range setup.Tools {
		tools = append(tools, tool.Name)
	}
	for _, name := range slices.Concat(e.Next.MustCall, e.Next.NeverCall) {
		if err == nil && !slices.Contains(tools, name) {
			doubts = append(doubts, strings.TrimSuffix(fmt.Sprintf("the agent has no tool %q; %s", name, text.Suggest(name, tools)), "; "))
		}
	}
	var then reader.StepReply
	for _, step := range e.WentWrong {
		then.Text += step.Agent
		if step.Call != "" {
			then.Calls = append(then.Calls, message.Call{Name: step.Call, Arguments: step.Arguments})
		}
	}
	broken, err := a.brokenBy(e, setup, then)
	if len(broken)+len(e.Next.Expect) == 0 && len(e.WentWrong) > 0 {
		doubts = append(doubts, "what the agent did at that turn passes these checks, so they would not catch it")
	}
	return doubts, err
}

var (
	notInName = text.Pattern(`[^\pL\pN]+`)
	goodName  = text.Pattern(`^[\pL\pN][\pL\pN._-]{0,79}$`)
)

func fileFor(e *evalfile.Eval, name string) (string, error) {
	checks := e.Next.All()
	if len(checks) == 0 {
		return "", problem.New("say what must or must not come next",
			"add --never-say, --must-say, --must-call, --never-call, --rule or --expect")
	}
	if name == "" {
		words := []rune(notInName().ReplaceAllString(strings.ToLower(rules.Mask(checks[0].String())), "-"))
		name = strings.Trim(string(words[:min(len(words), 40)]), "-") + "-" + finding.Fingerprint(e.Situation(), fmt.Sprint(checks))[:4]
	}
	if !goodName().MatchString(name) {
		return "", problem.New(fmt.Sprintf("%q cannot be an eval's name", name), "use up to 80 letters, digits and hyphens")
	}
	return path.Join(evalfile.Dir, name+evalfile.Suffix), nil
}

// Save writes a draft into the repository, and returns its path from the project's folder. A private one must have been read.
func Save(ctx context.Context, proj *project.Project, d *Draft, wasRead bool) (string, error) {
	if d.Private && !wasRead {
		return "", problem.New("this eval is from a customer's conversation, and git would commit it, so a person must read it first",
			"run this in a terminal; or read it with --dry-run, and then add --reviewed")
	}
	here, err := proj.Open(ctx)
	if err != nil {
		return "", err
	}
	defer here.Close()
	if here.Root == "" {
		return "", problem.New("there is no repository here to keep an eval in", "save it as "+d.File+" in a checkout")
	}
	return proj.CreateFile(here.Root, d.File, []byte(d.Content))
}

// withHint puts an error and its next step in one sentence.
func withHint(err error) string {
	if fault, ok := errors.AsType[*text.Error](err); ok && fault.Hint != "" {
		return secret.Mask(err.Error() + "; " + fault.Hint)
	}
	return secret.Mask(err.Error())
}
