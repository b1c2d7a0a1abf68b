package config

import (
	"fmt"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
)

var (
	// The groups are the rest of the key's line and the comments under it, and what opens the first entry.
	blockList = text.Pattern(`(?m)^\x{feff}?["']?ignore["']? *:( *(?:#.*)?\r?\n(?:[ \t]*(?:#.*)?\r?\n)*)( *-\s)?`)
	flowList  = text.Pattern(`(?m)^\x{feff}?["']?ignore["']? *:\s*\[`)
)

// WithIgnores adds entries to the text of a septet.yaml, and leaves the rest as it is written.
func WithIgnores(source string, entries []Ignore) (string, error) {
	before, err := Parse(text.DecodeSource([]byte(source)))
	if err != nil {
		return "", err
	}
	lineEnd := "\n"
	if strings.Contains(source, "\r\n") {
		lineEnd = "\r\n"
	}
	if source != "" && !strings.HasSuffix(source, "\n") {
		source += lineEnd
	}
	at, opening, layout := len(source), "ignore:"+lineEnd, "  - %s"+lineEnd
	if flow := flowList().FindStringIndex(source); flow != nil {
		at, opening, layout = flow[1], lineEnd, "  %s,"+lineEnd
	} else if block := blockList().FindStringSubmatchIndex(source); block != nil {
		at, opening = block[2]+strings.Index(source[block[2]:], "\n")+1, ""
		if block[4] >= 0 {
			layout = source[block[4]:block[5]-1] + " %s" + lineEnd
		}
	}
	var added strings.Builder
	for _, entry := range entries {
		fmt.Fprintf(&added, layout, fmt.Sprintf("{fingerprint: %q, reason: %q}", entry.Fingerprint, entry.Reason))
	}
	if strings.HasSuffix(layout, ","+lineEnd) {
		added.WriteString("  ") // what follows is still inside the brackets
	}
	source = source[:at] + opening + added.String() + source[at:]
	after, err := Parse(text.DecodeSource([]byte(source)))
	if err != nil || len(after.Ignore) != len(before.Ignore)+len(entries) {
		return "", problem.InFile(FileName, "entries cannot be added to it as it is written", `put "ignore:" on a line of its own`)
	}
	return source, nil
}
