package transcript

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"github.com/septet/septet/internal/conversations/transcript/assemble"
	"github.com/septet/septet/internal/conversations/transcript/format"
	"github.com/septet/septet/internal/conversations/transcript/logfile"
	"github.com/septet/septet/internal/conversations/transcript/stream"
	"github.com/septet/septet/internal/conversations/transcript/timestamp"
)

func (p *pipeline) readFile(reader *format.Reader, file *logfile.File) {
	if file.Refusal != "" {
		p.Out.Explain(file.Refusal, "")
		return
	}
	content, err := p.open(file)
	if err != nil {
		p.Out.Explain(logfile.Reason(err), logfile.AccessHint)
		return
	}
	defer content.Close()
	end := p.position + file.Size
	s := stream.Open(countingReader{content, &p.position}, p.Limits.Record)
	defer s.Close()
	copied, err := p.prepareCalendar(file, s)
	if copied != nil {
		defer os.Remove(copied.Name())
		defer copied.Close()
	}
	if err != nil {
		p.Out.Fatal = assemble.ExplainTempFile(err)
		return
	}
	reader.Read(s)
	p.position = end
	const hint = "what came before was read; copy the file again for the rest"
	if errors.Is(s.Err, io.ErrUnexpectedEOF) {
		p.Out.Fault(0, "the compressed data is cut off", hint)
	} else if s.Err != nil {
		p.Out.Fault(0, "reading stopped early: "+logfile.Reason(s.Err), hint)
	}
}

func (p *pipeline) open(file *logfile.File) (io.ReadCloser, error) {
	if file.Absolute != "" {
		return os.Open(file.Path)
	}
	if p.source.Stdin == nil {
		return io.NopCloser(strings.NewReader("")), nil
	}
	// Through a pipe, so that a silent writer cannot keep a stopped run waiting.
	reader, writer := io.Pipe()
	release := context.AfterFunc(p.Context, func() { writer.CloseWithError(p.Context.Err()) })
	go func() {
		defer release()
		_, err := io.Copy(writer, p.source.Stdin)
		writer.CloseWithError(err)
	}()
	return reader, nil
}

// prepareCalendar lets a file be read again should its dates need it. What can be read only
// once, and starts with such dates, is first copied: the copy is returned, for the caller to close.
func (p *pipeline) prepareCalendar(file *logfile.File, s *stream.Stream) (*os.File, error) {
	calendar := &file.Calendar
	calendar.Dates = p.source.Dates
	if file.Size > 0 {
		calendar.ProvenOrder = sync.OnceValue(func() timestamp.Order {
			content, err := os.Open(file.Path)
			if err != nil {
				return timestamp.UnknownOrder // so nothing is guessed
			}
			defer content.Close()
			return p.surveyDates(file, content).Order()
		})
		return nil, nil
	}
	survey := p.surveyDates(file, strings.NewReader(s.Head))
	calendar.ProvenOrder = survey.Order
	if !survey.Ambiguous || s.IsAllInHead() {
		return nil, nil
	}
	copied, err := os.CreateTemp("", "septet-*")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(copied.Name()) // where an open file can be unlinked, not even a kill leaves it behind
	size, err := s.WriteTo(copied)
	calendar.ProvenOrder = p.surveyDates(file, io.NewSectionReader(copied, 0, size)).Order
	s.Replace(io.NewSectionReader(copied, 0, size))
	return copied, err
}

// surveyDates reads a file once more, for its dates alone. Nothing that it reads is passed on.
func (p *pipeline) surveyDates(file *logfile.File, content io.Reader) *logfile.Survey {
	survey := new(logfile.Survey)
	out := assemble.NewOutput(&logfile.File{Path: file.Path, Absolute: file.Absolute, Named: true})
	out.File.Calendar.Survey = survey
	decodeOnly := func(out *assemble.Output, _ int, fill func(*assemble.Output)) {
		if fill != nil {
			fill(out)
		}
	}
	reader := format.Reader{Producer: &assemble.Producer{Context: p.Context, Limits: p.Limits, Out: out, Submit: decodeOnly}}
	reader.SetMappings(p.source.Mappings)
	s := stream.Open(content, p.Limits.Record)
	defer s.Close()
	reader.Read(s)
	return survey
}

// countingReader adds the number of bytes that it reads to count.
type countingReader struct {
	io.Reader
	count *int64
}

func (c countingReader) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	*c.count += int64(n)
	return n, err
}
