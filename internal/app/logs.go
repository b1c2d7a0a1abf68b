package app

import (
	"bufio"
	"cmp"
	"errors"
	"io"
	"path/filepath"
	"slices"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/conversations/transcript/format/caresupport"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

// findLogs fills in the paths when none were given: a CareSupport workspace's,
// or else standard input. It reports whether it chose a workspace's.
func (r *ScanRequest) findLogs(proj *project.Project, w *store.Workspace) (chosen bool, err error) {
	if len(r.Paths) > 0 {
		return false, nil
	}
	switch r.Paths = logsOf(proj, w, r.Scope); {
	case r.Paths != nil || w != nil && w.CareSupport:
		r.Since = cmp.Or(r.Since, "24h")
		return true, nil
	case r.Piped:
		// A job with nothing on its input must not look like a clean scan.
		input := bufio.NewReader(r.Stdin)
		if _, err := input.Peek(1); errors.Is(err, io.EOF) {
			return false, &text.Error{Cause: "no logs were named, and standard input is empty", Hint: "name a file or folder, as in septet scan " + likelyLogs(proj.Home)}
		}
		r.Paths, r.Stdin = []string{"-"}, input
	default:
		return false, &text.Error{Cause: "no logs were named, and this is no CareSupport workspace", Hint: "name a file or folder, as in septet scan " + likelyLogs(proj.Home)}
	}
	return false, nil
}

// logsOf returns where CareSupport keeps a family's logs, or all of them, as seen from here.
func logsOf(proj *project.Project, w *store.Workspace, family string) (paths []string) {
	data, root := proj.Dir, proj.Dir
	if w != nil && w.CareSupport {
		data, root = w.Data, w.Root
	} else {
		family = ""
	}
	if family == store.Global {
		family = ""
	}
	for _, path := range slices.Concat(caresupport.Workspace(data, family), caresupport.Workspace(root, family)) {
		if near, below := project.Relative(proj.Dir, path); below {
			path = filepath.FromSlash(near)
		}
		paths = append(paths, path)
	}
	return slices.Compact(slices.Sorted(slices.Values(paths)))
}

// likelyLogs points at a coding agent's sessions, if this machine has some.
func likelyLogs(home string) string {
	for _, folder := range []string{".claude/projects", ".codex/sessions"} {
		if project.Exists(filepath.Join(home, folder)) {
			return "~/" + folder
		}
	}
	return "logs/"
}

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

// addGapsIn notes the conversations that were only partly read, where no scanner does.
func (c *LogCoverage) addGapsIn(conversations []*message.Conversation) {
	for _, talk := range conversations {
		if talk.Gap() != nil {
			c.addGap(rules.Unread(talk))
		}
	}
}

// datesOf is for work that depends on every time.
func datesOf(c *config.Config) transcript.Dates {
	return transcript.Dates{Order: transcript.DateOrder(c.Scan.DateOrder)}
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

func coverageOf(read transcript.Coverage) LogCoverage { return LogCoverage{}.with(read) }

// with adds the files and records to the gaps.
func (c LogCoverage) with(read transcript.Coverage) LogCoverage {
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
