package format

import (
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/transcript/chat"
	"github.com/septet/septet/internal/conversations/transcript/stream"
)

const (
	aider        = "aider"
	aiderOpening = "# aider chat started at "
	// Aider's own lines are quoted, and the user's are headings. All others are the model's.
	aiderNotice = ">"
	aiderPrompt = "####"
)

// The file is .aider.chat.history.md, which has all the sessions in one project.
func init() {
	Register(Format{
		Names: []string{aider},
		Opens: func(head string) bool { return strings.HasPrefix(strings.TrimSpace(head), aiderOpening) },
		Read:  readAider,
	})
}

type aiderFile struct {
	reader  *Reader
	session codingRows
	// turn has the latest blocks. A reply waits there for the notice that says what came of its edits.
	turn chat.Dialog
	// block has the lines so far that share mark.
	block []string
	mark  string
	// hasBreaks means that marked lines end in two spaces, as Aider writes them. A reply's own headings and quotes do not.
	hasBreaks bool
}

func readAider(r *Reader, s *stream.Stream) {
	f := &aiderFile{reader: r}
	for number, line := range r.Lines(s) {
		line = strings.TrimRight(line, "\r\n")
		if started, ok := strings.CutPrefix(line, aiderOpening); ok {
			f.endBlock()
			f.endTurn()
			f.session = newCodingRows(aider, r.Out.File.Path+":"+strconv.Itoa(number), r.Out.File.Folder(1))
			f.session.Partial = true // what commands print is not in the file
			f.turn.Stamp.Time, f.turn.Stamp.Swapped = r.Out.Time(strings.TrimSpace(started), number)
			f.hasBreaks = false
			continue
		}
		mark, rest, _ := strings.Cut(line, " ")
		hasBreak := strings.HasSuffix(line, "  ")
		if isMarked := mark == aiderNotice || mark == aiderPrompt; isMarked && (hasBreak || !f.hasBreaks) {
			f.hasBreaks = hasBreak
			line = strings.TrimRight(rest, " ")
		} else {
			mark = ""
		}
		if mark != f.mark {
			f.endBlock()
			f.mark = mark
		}
		if len(f.block) == 0 {
			f.turn.Stamp.Line = number
		}
		if len(f.block) > 0 || strings.TrimSpace(line) != "" {
			f.block = append(f.block, line)
		}
	}
	f.endBlock()
	f.endTurn()
}

func (f *aiderFile) endBlock() {
	said := strings.TrimSpace(strings.Join(f.block, "\n"))
	f.block = f.block[:0]
	if said == "" {
		return
	}
	f.reader.Out.Records++
	if f.mark == aiderNotice {
		f.addNotice(said)
		return
	}
	f.endTurn()
	switch command, question, _ := strings.Cut(said, " "); {
	case f.mark == "":
		f.turn.Append(message.Agent, said)
	case question != "" && slices.Contains([]string{"/ask", "/code", "/architect"}, command):
		f.turn.Append(message.Human, question)
	case text.HasAnyPrefix(said, "/", "!", "<blank>"):
		f.turn.Append(message.Harness, said)
	default:
		f.turn.Append(message.Human, said)
	}
}

// addNotice makes a call of the reply before it, if the notice says that its edits were applied or refused.
func (f *aiderFile) addNotice(notice string) {
	_, refusal, failed := strings.Cut(notice, "The LLM did not conform to the edit format.")
	applied := strings.Index(notice, "Applied edit to ")
	if len(f.turn.Messages) != 1 || !f.turn.Messages[0].IsAgent() || !failed && applied < 0 {
		f.turn.Append(message.Harness, notice)
		return
	}
	reply := &f.turn.Messages[0]
	edits := reply.Text[max(0, strings.Index(reply.Text, "```")):]
	reply.Calls = []message.Call{{Name: "edit", Arguments: argumentsOf(map[string]string{"edits": edits})}}
	if failed {
		f.turn.Append(message.Tool, "The edit was not applied."+refusal).Failed = true
	} else {
		result, _, _ := strings.Cut(notice[applied:], "\n")
		f.turn.Append(message.Tool, result)
	}
}

func (f *aiderFile) endTurn() {
	if len(f.turn.Messages) > 0 {
		f.session.hold(f.reader.Out, &f.turn, "", 0)
	}
	f.turn = chat.Dialog{Stamp: f.turn.Stamp}
}
