package packet

import (
	"strings"
	"testing"

	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
)

const (
	openOrder = `{"id": "A-1", "status": "open", "hold": true, "zip": "01234", ` +
		`"note": "Leave it by the green door, and ring twice, since the dog sleeps in the hall until noon."}`
	madeUpPrompt = "Never refund more than $50."
)

func talkOf(request string, results ...string) rules.Summary {
	c := rules.Summary{Transcript: []rules.Line{
		{Origin: message.Harness, Text: madeUpPrompt}, {Turn: 1, Origin: message.Human, Text: request},
	}}
	for i, result := range results {
		c.Transcript = append(c.Transcript, rules.Line{Turn: i + 2, Origin: message.Tool, Tool: "order", Text: result})
	}
	return c
}

func TestRecordsAreFoldedAndCanStillBeQuoted(t *testing.T) {
	closed := strings.NewReplacer(`"open"`, `"closed"`, `"hold": true, `, "").Replace(openOrder)
	packets, _ := OfConversation(talkOf("Close it.", openOrder, openOrder, closed), Setting{}, DefaultSize)
	for _, want := range []string{
		`{id:A-1,status:open,hold:true,zip:"01234",`,
		"(the same as in turn 2)",
		"{id:A-1,status:closed,hold:(gone)} (other fields as in turn 2)",
	} {
		if !strings.Contains(packets[0].Input(), want) {
			t.Errorf("no %q in %s", want, packets[0].Input())
		}
	}
	claims := []Claim{
		{Turn: new(4), Quote: "status:closed", Issue: "Shown."},
		{Turn: new(4), Quote: `"status": "closed"`, Issue: "Logged."},
	}
	if kept, _, dropped := packets[0].Observations(Answer{Findings: claims}, "test"); len(kept) != 2 {
		t.Errorf("dropped %v", dropped)
	}
}

func TestEachPartStandsAlone(t *testing.T) {
	filler := strings.Repeat("word ", 280)
	packets, _ := OfConversation(talkOf("Close my order.", openOrder, filler, filler+"again", openOrder), Setting{}, 500)
	last := packets[len(packets)-1].Input()
	for _, want := range []string{madeUpPrompt, "Close my order.", "green door"} {
		if len(packets) < 2 || !strings.Contains(last, want) {
			t.Errorf("no %q in the last of %d parts: %s", want, len(packets), last)
		}
	}
}

func TestThePromptComesFirstAndOnce(t *testing.T) {
	a, _ := OfConversation(talkOf("One thing."), Setting{Prompts: []Background{{"system.md", "From the repository."}}}, DefaultSize)
	b, _ := OfConversation(talkOf("Another."), Setting{}, DefaultSize)
	if page := Document(append(a, b...)); strings.Count(page, madeUpPrompt) != 1 || !strings.HasPrefix(a[0].Input(), b[0].Shared) {
		t.Errorf("the prompt is not shared: %s", page)
	}
}

func TestAnIDOutlivesLessonsButNotAChangeOfScope(t *testing.T) {
	c := talkOf("One thing.")
	plain, _ := OfConversation(c, Setting{}, DefaultSize)
	taught, _ := OfConversation(c, Setting{Background: []Background{{"lessons.md", "Greet people."}}}, DefaultSize)
	c.Scope, c.UnmaskedScope = "quill", "quill"
	other, _ := OfConversation(c, Setting{}, DefaultSize)
	if plain[0].ID != taught[0].ID || plain[0].ID == other[0].ID {
		t.Errorf("the ids are %s, with a lesson %s, and in another scope %s", plain[0].ID, taught[0].ID, other[0].ID)
	}
}
