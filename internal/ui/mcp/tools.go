package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/ui/report"
)

// addTools lists all that an agent can do.
func (s *server) addTools() {
	add(s, readOnlyTool("review_change", "Review a change",
		`Check a change to an AI agent's tools, prompts, skills or settings against Septet's policies.
		Returns what the change does, findings with fixes, and a verdict: denied, held, incomplete or ready (for a person to decide).
		With no arguments, compares the working tree with the default branch.`), s.reviewChange)
	add(s, readOnlyTool("scan_logs", "Scan conversation logs",
		`Check conversation logs against Septet's rules.
		Returns each rule that fired, with counts and examples, and the ids of the conversations that most need reading.`), s.scanLogs)
	add(s, readOnlyTool("read_transcript", "Read a transcript",
		`Read one conversation turn by turn, with its tool calls and results.
		Secrets, phone numbers and e-mail addresses are masked.`), s.readTranscript)
	add(s, readOnlyTool("get_packets", "Get packets to read",
		`Get a change or some conversations as packets: a task, rubrics and the material, to judge for what rules cannot see.
		Give either change or logs. Read every page, then answer with submit_findings.`), s.getPackets)
	s.addLookUps()
	add(s, additiveTool("submit_findings", "Submit findings",
		`Submit answers to the packets from get_packets, with the same change or logs argument.
		Septet keeps the findings whose quotes are really there, and says why it dropped the others.
		For a change, answer all packets in one call; findings can only add to the review,
		and go on its record unless range, base or all is given.
		For logs, findings, lessons and proposals are staged for a person.`), s.submitFindings)
	add(s, additiveTool("stage_lesson", "Stage a lesson",
		`Stage one lesson drawn from a conversation, for a person to accept or discard.
		It must quote what the user or the agent said at one turn.
		It is marked as an agent's, and does not reach any prompt.`), s.stageLesson)
	add(s, additiveTool("stage_proposal", "Stage a proposal",
		`Stage a Markdown proposal for what no lesson would mend, such as a missing tool or procedure, for a person to read.
		It must quote what the user or the agent said at one turn.`), s.stageProposal)
	add(s, readOnlyTool("explain_policy", "Explain a policy",
		`Explain a policy, a reviewer or a rule for logs: why it matters, how to satisfy it, and examples.
		With no name, lists them all.`), s.explain)
}

// readOnlyTool describes a tool that changes nothing.
func readOnlyTool(name, title, description string) *sdk.Tool {
	return newTool(name, title, description, sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true})
}

// additiveTool describes a tool that only adds to the ledger or to staging.
func additiveTool(name, title, description string) *sdk.Tool {
	return newTool(name, title, description, sdk.ToolAnnotations{DestructiveHint: new(false)})
}

// newTool joins the lines of the description into one.
func newTool(name, title, description string, hints sdk.ToolAnnotations) *sdk.Tool {
	hints.OpenWorldHint = new(false)
	return &sdk.Tool{Name: name, Title: title, Description: strings.ReplaceAll(description, "\n\t\t", " "), Annotations: &hints}
}

type explainInput struct {
	Name string `json:"name,omitempty" jsonschema:"The id of a policy or rule, as a finding gives it, or a reviewer's name."`
	paged
}

func (s *server) explain(ctx context.Context, in explainInput) (*reply, error) {
	explanation, err := review.Explain(ctx, s.project, in.Name, lessons.Scanner)
	if err != nil {
		return nil, err
	}
	r := in.reply()
	r.set("text", r.write(rendered(report.Explanation, explanation, layout)))
	return r, nil
}
