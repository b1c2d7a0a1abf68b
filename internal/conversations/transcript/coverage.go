package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/format"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
)

// Coverage says what was read and what was not.
type Coverage struct {
	Files   []File
	Skipped []Skip
	// Faults are broken records and doubtful readings: at most 20 for each file and 200 in all.
	Faults []*text.Error
}

// File is a file that was read. Records does not include Unreadable.
type File struct {
	Path, Format        string
	Records, Unreadable int
}

// Skip is a file in a folder that is no log.
type Skip struct{ Path, Reason string }

const (
	maxFaults     = 200
	emptyFile     = "the file is empty"
	unknownFormat = format.NoKnownFormat
)

// coverageCounter adds up the reports of outputs, which come in the order of the input.
type coverageCounter struct {
	Coverage
	// report is that of the present file so far.
	report logfile.Report
	hasLog bool
	// firstFailure is that of the first skipped file whose kind was recognised.
	firstFailure *text.Error
}

// add returns an error for a named file that has turned out to be no log.
func (c *coverageCounter) add(out *assemble.Output) error {
	c.report.Add(&out.Report)
	if !out.IsLast {
		return nil
	}
	report := c.report
	c.report = logfile.Report{}
	report.Format = cmp.Or(report.Format, report.Claimed)
	switch file := out.File; {
	case report.IsLog, file.Blank && file.Named:
		file.IsLog = true
		c.hasLog = c.hasLog || report.IsLog
		read := File{Path: file.Path, Format: cmp.Or(report.Format, "empty"), Records: report.Records, Unreadable: report.Unreadable}
		c.Files = append(c.Files, read)
		c.Faults = slices.Concat(c.Faults, report.Faults, report.Doubts)
		c.Faults = c.Faults[:min(len(c.Faults), maxFaults)]
	case file.Blank:
		c.Skipped = append(c.Skipped, Skip{Path: file.Path, Reason: emptyFile})
	case file.Named:
		return whyNoLog(&report)
	default:
		failure := whyNoLog(&report)
		c.Skipped = append(c.Skipped, Skip{Path: file.Path, Reason: failure.Cause})
		if report.Format != "" || strings.HasPrefix(failure.Hint, format.ExportHint) || strings.Contains(failure.Hint, format.MappingHint) {
			c.firstFailure = cmp.Or(c.firstFailure, failure)
		}
	}
	return nil
}

func formatsTried() string {
	return "formats tried: " + strings.Join(format.Names(), ", ") + "; describe any other under scan.mappings in septet.yaml"
}

// whyNoLog explains a file that gave nothing.
func whyNoLog(report *logfile.Report) *text.Error {
	why := text.Error{File: report.File.Path, Cause: unknownFormat}
	switch {
	case report.Explanation != nil:
		why = *report.Explanation
	case len(report.Faults) > 0 && report.Faults[0].Cause != format.UnknownRecord:
		why = *report.Faults[0]
		why.Cause = "no conversation could be read: " + why.Cause
	case report.Format != "":
		why.Cause = "no conversation: these " + report.Format + " records hold no messages"
	}
	if !strings.Contains(why.Hint, format.MappingHint) { // a mapping ends the line, to be copied
		why.Hint = strings.TrimPrefix(why.Hint+"; "+formatsTried(), "; ")
	}
	return &why
}

// errIfNoLog returns the error for folders that hold files, but no log.
func (c *coverageCounter) errIfNoLog(paths []string) error {
	switch {
	case c.hasLog:
	case c.firstFailure != nil:
		return c.firstFailure
	case slices.ContainsFunc(c.Skipped, func(s Skip) bool { return s.Reason != emptyFile }):
		cause := unknownFormat + " among " + text.Count(len(c.Skipped), "file")
		return problem.InFile(strings.Join(paths, ", "), cause, formatsTried())
	}
	return nil
}
