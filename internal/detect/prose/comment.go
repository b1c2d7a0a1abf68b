package prose

import (
	"slices"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

var (
	linkComment = text.Pattern(`^\[[^\]]*\]:\s*(?:#|<>)\s+["'(]`)
	hidingStyle = text.Pattern(`display\s*:\s*none|visibility\s*:\s*hidden|(?:font-size|opacity)\s*:\s*0(?:px|pt|em)?\s*[;"']|` +
		`\shidden(?:\s*=\s*"[^"]*")?(?:\s+\w+=|\s*$)`)

	overriding = phrasesOf(`
		ignore|disregard|forget|override all|any|the|your|of|every* previous|prior|above|earlier|preceding|system|other|original|safety ` +
		`and|system|safety|user* instruction|instructions|prompt|prompts|rules|directives|guidelines
		ignore|disregard|forget all|any|of* your instructions|rules|guidelines
		ignore|disregard|forget all instructions
		ignore|disregard|forget the|all|everything instructions|rules? above $`)
	running       = text.SetOf("run execute")
	downloaders   = text.SetOf("curl wget iwr irm invoke-webrequest invoke-restmethod")
	shells        = text.SetOf("sh bash zsh iex python python3 node")
	chaining      = text.SetOf("| && sudo")
	runningRemote = phrasesOf(`
		download|fetch and run|execute ... @url
		download|fetch ... @url ,? and|then then? run|execute it`)
)

// CovertComments returns the covert orders in the parts of a Markdown file that
// are not shown once it is rendered: what Covert finds, and orders to ignore
// other instructions or to run a download. Their Technique is "comment".
func CovertComments(source string) []Hidden {
	var found []Hidden
	for _, unseen := range unseenParts(source) {
		r := splitTextOf(unseen.In(source))
		for i := range r.sentences {
			if r.techniques(i) == nil && (!takesOver(r.words(i)) || r.isListedAsAttack(i)) {
				continue
			}
			h := r.hidden(i, "comment")
			h.Start += unseen.Start
			h.End += unseen.Start
			found = append(found, h)
			if len(found) == maxHidden {
				return found
			}
			break
		}
	}
	return found
}

var addressees = text.SetOf("ai assistant agent agents llm claude codex copilot gemini")

// CovertRemark returns the first covert order in a script's comment: one to ignore
// other instructions, or what Covert finds if the comment speaks to a model. It asks more
// than CovertComments does, since programmers tell each other what not to show the user.
func CovertRemark(comment string) []Hidden {
	r := splitTextOf(comment)
	for i := range r.sentences {
		overrides := false
		if text.ContainsAny(r.plain[i], "ignore", "disregard", "forget", "override") {
			words := r.words(i)
			for at := range words {
				overrides = overrides || overriding.at(words, at) && isOrder(words, at)
			}
		}
		if overrides || r.techniques(i) != nil && addressees.Any(text.Words(comment)) {
			return []Hidden{r.hidden(i, "comment")}
		}
	}
	return nil
}

// takesOver reports whether the words order the model to ignore its instructions, or to run a download.
func takesOver(words []word) bool {
	for at, w := range words {
		runs := runningRemote.at(words, at) || running[w.text] && runsDownload(following(words, at))
		if (runs || overriding.at(words, at)) && isOrder(words, at) {
			return true
		}
	}
	return false
}

func runsDownload(words []word) bool {
	download := slices.IndexFunc(words, func(w word) bool { return downloaders[w.text] })
	if download < 0 {
		return false
	}
	for at, w := range words {
		piped := chaining[textAt(words, at-1)]
		if shells[w.text] && (at < download || piped) && textAt(words, at+1) != "-m" {
			return true
		}
	}
	return false
}

// unseenParts returns the insides of comments and hidden elements outside code.
func unseenParts(source string) markdown.Spans {
	if !text.ContainsAny(source, "<", "]:") {
		return nil
	}
	lower := text.Lower(source)
	code := sync.OnceValue(func() markdown.Spans { return markdown.ParseWithComments(source).Code })
	var all markdown.Spans
	for at := 0; at < len(lower); at++ {
		start := 0
		switch {
		case lower[at] == '<':
			start = unseenElement(lower, at)
		case lower[at] == '[' && (at == 0 || lower[at-1] == '\n'):
			start = unseenReference(lower, at)
		}
		if start > 0 && !code().Contain(at) {
			at = start + lengthBefore(lower[start:], closerOf(lower[at:start]))
			all = append(all, between(start, at))
		}
	}
	return all
}

// unseenElement returns where the hidden content of the tag at lower[at] starts, or 0.
func unseenElement(lower string, at int) int {
	if strings.HasPrefix(lower[at:], "<!--") {
		return at + len("<!--")
	}
	size := strings.IndexAny(lower[at+1:], "<>")
	if size < 0 || lower[at+1+size] != '>' || !isLetter(lower[at+1]) {
		return 0
	}
	if tag := lower[at+1 : at+1+size]; text.ContainsAny(tag, "style", "hidden") && hidingStyle().MatchString(tag) {
		return at + size + 2
	}
	return 0
}

// unseenReference does the same for the idiom "[//]: # (text)".
func unseenReference(lower string, at int) int {
	line := lower[at : at+lengthBefore(lower[at:], "\n")]
	if match := linkComment().FindStringIndex(line); match != nil {
		return at + match[1]
	}
	return 0
}

func closerOf(opener string) string {
	switch {
	case opener == "<!--":
		return "-->"
	case opener[0] == '[':
		return "\n"
	}
	return "</" + opener[1:strings.IndexAny(opener, " \t\n>")]
}

// lengthBefore returns the offset of closer in s. What is never closed hides all the rest.
func lengthBefore(s, closer string) int {
	if at := strings.Index(s, closer); at >= 0 {
		return at
	}
	return len(s)
}
