package mcp

import (
	"context"

	"github.com/septet/septet/internal/reader/lookup"
	"github.com/septet/septet/internal/review"
)

// placeInput names a path on one side of a change.
type placeInput struct {
	Change changeInput `json:"change,omitzero" jsonschema:"The change, as given to get_packets. The default is the working tree."`
	Path   string      `json:"path,omitempty" jsonschema:"A file or folder, from the top of the repository. The default is the top."`
	Side   string      `json:"side,omitempty" jsonschema:"After the change (head, the default) or before it."`
}

type readInput struct {
	placeInput
	Line int `json:"line,omitempty" jsonschema:"The line to start at. The default is 1."`
}

type searchInput struct {
	placeInput
	Text string `json:"text" jsonschema:"Plain text, not a pattern. Case is ignored."`
}

// addLookUps offers an agent the tools that a provider's model has.
func (s *server) addLookUps() {
	described := map[string]string{}
	for _, tool := range lookup.Tools {
		described[tool.Name] = tool.Description + " Use it while answering the packets of a change."
	}
	add(s, readOnlyTool("read", "Read a file of a change", described["read"]), func(ctx context.Context, in readInput) (*reply, error) {
		return s.lookUp(ctx, in.placeInput, lookup.Query{Tool: "read", Line: in.Line})
	})
	add(s, readOnlyTool("search", "Search a change", described["search"]), func(ctx context.Context, in searchInput) (*reply, error) {
		return s.lookUp(ctx, in.placeInput, lookup.Query{Tool: "search", Text: in.Text})
	})
	add(s, readOnlyTool("facts", "List a file's facts", described["facts"]), func(ctx context.Context, in placeInput) (*reply, error) {
		return s.lookUp(ctx, in, lookup.Query{Tool: "facts"})
	})
}

func (s *server) lookUp(ctx context.Context, in placeInput, q lookup.Query) (*reply, error) {
	request, err := s.changeRequest(in.Change)
	if err != nil {
		return nil, err
	}
	q.Path, q.Side = in.Path, in.Side
	found, err := review.LookUp(ctx, s.project, request, q)
	if err != nil {
		return nil, err
	}
	r := paged{}.reply()
	r.set("text", r.write(found))
	return r, nil
}
