package conversations

import (
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
)

// Coverage accounts for every file and record of a scan.
type Coverage struct {
	Records    int       `json:"records"`
	Unreadable int       `json:"unreadable"`
	Read       []File    `json:"read"`
	Skipped    []Skipped `json:"skipped"`
	// Faults are the first of the unreadable records.
	Faults []Skipped `json:"faults"`
	// Unread counts the conversations that were only partly read, and so not judged. Gaps are the first of them.
	Unread int   `json:"unread"`
	Gaps   []Gap `json:"gaps"`

	latest Gap
}

// Gap is the first thing in a conversation that was not read.
type Gap struct {
	Conversation string `json:"conversation"`
	Skipped
}

func (c *Coverage) addGap(unread rules.Summary) {
	const most = 200
	if c.Unread > 0 && c.latest.Conversation == unread.ID && c.latest.File == unread.File && unread.IsPart() {
		return
	}
	c.latest = Gap{unread.ID, Skipped{unread.File, unread.Line, unread.Unread, transcript.GapHint}}
	c.Unread++
	if len(c.Gaps) < most {
		c.Gaps = append(c.Gaps, c.latest)
	}
}

// NoteGapsIn notes the conversations that were only partly read, where no scanner does.
func (c *Coverage) NoteGapsIn(conversations []*message.Conversation) {
	for _, talk := range conversations {
		if talk.Gap() != nil {
			c.addGap(rules.Unread(talk))
		}
	}
}

// File is a log that was read.
type File struct {
	File       string `json:"file"`
	Format     string `json:"format"`
	Records    int    `json:"records"`
	Unreadable int    `json:"unreadable"`
}

// Skipped is a file or a record that was not read.
type Skipped struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
	Hint   string `json:"hint,omitempty"`
}

// CoverageOf accounts for the files and records that were read.
func CoverageOf(read transcript.Coverage) Coverage { return Coverage{}.With(read) }

// With returns the coverage with the files and records that were read added to it.
func (c Coverage) With(read transcript.Coverage) Coverage {
	c.Read = []File{}
	c.Skipped = []Skipped{}
	c.Faults = []Skipped{}
	c.Gaps = append([]Gap{}, c.Gaps...)
	for _, f := range read.Files {
		c.Records += f.Records
		c.Unreadable += f.Unreadable
		c.Read = append(c.Read, File{rules.Mask(f.Path), f.Format, f.Records, f.Unreadable})
	}
	for _, skip := range read.Skipped {
		c.Skipped = append(c.Skipped, Skipped{File: rules.Mask(skip.Path), Reason: rules.Mask(skip.Reason)})
	}
	for _, fault := range read.Faults {
		c.Faults = append(c.Faults, Skipped{rules.Mask(fault.File), fault.Line, rules.Mask(fault.Cause), fault.Hint})
	}
	return c
}
