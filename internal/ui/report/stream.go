package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
)

// Stream writes a scan's findings as they come, so that none has to be kept.
type Stream struct {
	// Found takes a finding. It is nil for a format that only sums up.
	Found func(rules.Finding) error
	// End follows the last finding.
	End func(*lessons.ScanResult) error
}

// ScanStream returns the writer of a format: text, json, jsonl or csv.
func ScanStream(w io.Writer, format string, options Options) Stream {
	out := bufio.NewWriterSize(w, 1<<16)
	switch format {
	case "json":
		return jsonStream(out)
	case "jsonl":
		return Stream{
			Found: func(f rules.Finding) error { return JSONLine(out, f) },
			End:   func(*lessons.ScanResult) error { return out.Flush() },
		}
	case "csv":
		return csvStream(out)
	}
	return Stream{End: func(s *lessons.ScanResult) error { return Digest(w, s, options) }}
}

// jsonStream puts the findings first, one to a line, and the totals after them.
func jsonStream(out *bufio.Writer) Stream {
	const opening = "{\n  \"findings\": ["
	var buffer bytes.Buffer
	before := opening + "\n    "
	return Stream{
		Found: func(f rules.Finding) error {
			buffer.Reset()
			buffer.WriteString(before)
			before = ",\n    "
			if err := JSONLine(&buffer, f); err != nil {
				return err
			}
			_, err := out.Write(bytes.TrimSuffix(buffer.Bytes(), []byte("\n")))
			return err
		},
		End: func(s *lessons.ScanResult) error {
			buffer.Reset()
			if err := JSON(&buffer, s); err != nil {
				return err
			}
			closing := "\n  ],"
			if strings.HasPrefix(before, opening) {
				closing = opening + "],"
			}
			// A failed write shows when the buffer is flushed.
			_, _ = out.WriteString(closing)
			_, _ = out.Write(buffer.Bytes()[1:])
			return out.Flush()
		},
	}
}

func csvStream(out *bufio.Writer) Stream {
	rows := csv.NewWriter(out)
	// The heading waits in the buffer, so an early error prints nothing.
	_ = rows.Write([]string{
		"rule", "severity", "kind", "title", "evidence", "conversation", "scope", "file", "line", "turn", "time", "tool", "group",
	})
	return Stream{
		Found: func(f rules.Finding) error {
			turn, when := "", ""
			if f.Turn != nil {
				turn = strconv.Itoa(*f.Turn)
			}
			if !f.Time.IsZero() {
				when = f.Time.UTC().Format(time.RFC3339)
			}
			row := []string{
				f.Rule, string(f.Severity), f.Kind, f.Title, f.Evidence, f.Conversation, f.Scope,
				f.File, strconv.Itoa(f.Line), turn, when, f.Tool, f.Group,
			}
			for i := range row {
				row[i] = cell(row[i])
			}
			return rows.Write(row)
		},
		End: func(*lessons.ScanResult) error {
			rows.Flush()
			return rows.Error()
		},
	}
}

// A spreadsheet that splits on semicolons would start a cell after one.
var afterSemicolon = strings.NewReplacer(";=", ";'=", ";+", ";'+", ";-", ";'-", ";@", ";'@")

// cell keeps a spreadsheet from taking text for a formula.
func cell(s string) string {
	s = afterSemicolon.Replace(string(escape(s)))
	if strings.IndexAny(strings.TrimSpace(s), "=+-@＝＋－＠") == 0 {
		return "'" + s
	}
	return s
}
