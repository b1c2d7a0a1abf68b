package app

import (
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
)

// LogCoverage accounts for every file and record of a scan.
type LogCoverage struct {
	Records    int          `json:"records"`
	Unreadable int          `json:"unreadable"`
	Read       []LogFile    `json:"read"`
	Skipped    []SkippedLog `json:"skipped"`
	// Faults are the first of the unreadable records.
	Faults []SkippedLog `json:"faults"`
	// Unread counts the conversations that were only partly read, and so not judged. Gaps are the first of them.
	Unread int      `json:"unread"`
	Gaps   []LogGap `json:"gaps"`

	latest LogGap
}

// LogGap is the first thing in a conversation that was not read.
type LogGap struct {
	Conversation string `json:"conversation"`
	SkippedLog
}

func (c *LogCoverage) addGap(unread rules.Summary) {
	const most = 200
	if c.Unread > 0 && c.latest.Conversation == unread.ID && c.latest.File == unread.File && unread.IsPart() {
		return
	}
	c.latest = LogGap{unread.ID, SkippedLog{unread.File, unread.Line, unread.Unread, transcript.GapHint}}
	if c.Unread++; len(c.Gaps) < most {
		c.Gaps = append(c.Gaps, c.latest)
	}
}

// NoteGapsIn notes the conversations that were only partly read, where no scanner does.
func (c *LogCoverage) NoteGapsIn(conversations []*message.Conversation) {
	for _, talk := range conversations {
		if talk.Gap() != nil {
			c.addGap(rules.Unread(talk))
		}
	}
}

// LogFile is a log that was read.
type LogFile struct {
	File       string `json:"file"`
	Format     string `json:"format"`
	Records    int    `json:"records"`
	Unreadable int    `json:"unreadable"`
}

// SkippedLog is a file or a record that was not.
type SkippedLog struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"reason"`
	Hint   string `json:"hint,omitempty"`
}

// CoverageOf accounts for the files and records that were read.
func CoverageOf(read transcript.Coverage) LogCoverage { return LogCoverage{}.With(read) }

// With adds the files and records to the gaps.
func (c LogCoverage) With(read transcript.Coverage) LogCoverage {
	c.Read, c.Skipped, c.Faults, c.Gaps = []LogFile{}, []SkippedLog{}, []SkippedLog{}, append([]LogGap{}, c.Gaps...)
	for _, f := range read.Files {
		c.Records, c.Unreadable = c.Records+f.Records, c.Unreadable+f.Unreadable
		c.Read = append(c.Read, LogFile{rules.Mask(f.Path), f.Format, f.Records, f.Unreadable})
	}
	for _, skip := range read.Skipped {
		c.Skipped = append(c.Skipped, SkippedLog{File: rules.Mask(skip.Path), Reason: rules.Mask(skip.Reason)})
	}
	for _, fault := range read.Faults {
		c.Faults = append(c.Faults, SkippedLog{rules.Mask(fault.File), fault.Line, rules.Mask(fault.Cause), fault.Hint})
	}
	return c
}
