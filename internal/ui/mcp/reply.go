package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/ui/report"
)

// pageSize is about how many bytes a result's text may take, and its structured content as many again.
const pageSize = 20_000

var layout = report.Options{Width: 120}

type paged struct {
	Page int `json:"page,omitempty" jsonschema:"Which page of a long result to return. The default is 1."`
}

// reply gathers one page of a result. Clients show a model the text, the
// structured content or both, so each is paged in full and stands on its own.
type reply struct {
	page         int
	prose, lists paginator
	text         strings.Builder
	fields       map[string]any
	// ofLogs masks e-mail addresses too, as packets do, since a model will read it.
	ofLogs bool
	// ofReview masks personal numbers, which a review quotes as they are.
	ofReview bool
	// rest says where the later pages are, for a tool that must not be called again to get them.
	rest string
}

func (p paged) reply() *reply { return &reply{page: max(p.Page, 1), fields: map[string]any{}} }

func (p paged) replyOnLogs() *reply {
	r := p.reply()
	r.ofLogs = true
	return r
}

// paginator fills pages in order. It counts the pages that are full, and the bytes used on the next.
type paginator struct{ full, used int }

// place returns the page on which the next item goes.
func (f *paginator) place(size int) int {
	if f.used > 0 && f.used+size > pageSize {
		f.full++
		f.used = 0
	}
	f.used += size
	return f.full + 1
}

// set gives every page a field.
func (r *reply) set(name string, value any) { r.fields[name] = value }

// list gives this page its share of some items, and returns them.
func list[T any](r *reply, name string, items []T) []T {
	share := []T{}
	for _, item := range items {
		if r.lists.place(weight(item)) == r.page {
			share = append(share, item)
		}
	}
	r.set(name, share)
	return share
}

// weight is about how many bytes an item takes, as JSON or as text.
func weight(item any) int {
	const margin = 24                // what a line of text gains in indentation
	encoded, _ := json.Marshal(item) // it is plain data
	return len(text.Visible(string(encoded))) + margin*strings.Count(string(encoded), `\n`)
}

// write gives this page its share of a text that report has escaped, and returns it.
func (r *reply) write(whole string) string {
	start := r.text.Len()
	for _, piece := range pieces(r.masked(whole), pageSize, "\n# ", "\n\n", "\n") {
		if r.prose.place(len(piece)) == r.page {
			r.text.WriteString(piece)
		}
	}
	return r.text.String()[start:]
}

// pieces cuts a text that is too long, at the first kind of break that will do. Joined, they are the text again.
func pieces(s string, size int, breaks ...string) (parts []string) {
	for len(s) > size {
		end := 0
		for i := 0; i < len(breaks) && end == 0; i++ {
			end = strings.LastIndex(s[:size], breaks[i]) + 1
		}
		if end == 0 {
			for end = size; end > size-utf8.UTFMax && !utf8.RuneStart(s[end]); {
				end--
			}
		}
		parts = append(parts, s[:end])
		s = s[end:]
	}
	return append(parts, s)
}

func rendered[T any](write func(io.Writer, T, report.Options) error, value T, options report.Options) string {
	var out strings.Builder
	_ = write(&out, value, options) // a builder takes everything
	return out.String()
}

func (r *reply) masked(s string) string {
	switch {
	case r.ofLogs:
		return secret.MaskAddresses(s)
	case r.ofReview:
		return secret.MaskNumbers(s)
	}
	return s
}

// result finishes the page, and says whether there are more.
func (r *reply) result() (*sdk.CallToolResult, error) {
	pages := max(r.prose.full, r.lists.full) + 1
	if r.page > pages {
		return nil, problem.New(fmt.Sprintf("there is no page %d", r.page), "this result has "+text.Count(pages, "page"))
	}
	r.set("page", r.page)
	r.set("pages", pages)
	if pages > 1 {
		more := fmt.Sprintf("page %d of %d", r.page, pages)
		if r.rest != "" {
			more += "; " + r.rest
		} else if r.page < pages {
			more += fmt.Sprintf("; call again with page %d for more", r.page+1)
		}
		r.set("more", more)
		fmt.Fprintf(&r.text, "\n[%s]\n", more)
	}
	var structured any
	encoded, err := json.Marshal(r.fields)
	if err == nil {
		err = json.Unmarshal(encoded, &structured)
	}
	return &sdk.CallToolResult{
		Content:           []sdk.Content{&sdk.TextContent{Text: strings.Trim(r.text.String(), "\n")}},
		StructuredContent: r.spelledOut(structured),
	}, err
}

// spelledOut makes hidden characters visible in decoded JSON. An escape would not do: the client undoes it.
func (r *reply) spelledOut(value any) any {
	switch value := value.(type) {
	case string:
		lines := strings.Split(r.masked(value), "\n")
		for i, line := range lines {
			lines[i] = text.Visible(strings.TrimSuffix(line, "\r"))
		}
		return strings.Join(lines, "\n")
	case []any:
		for i, item := range value {
			value[i] = r.spelledOut(item)
		}
	case map[string]any:
		for name, item := range value {
			value[name] = r.spelledOut(item)
		}
	}
	return value
}
