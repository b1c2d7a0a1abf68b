package reader

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/reader/model"
	"github.com/septet/septet/internal/reader/packet"
)

// Options says who reads after the rules have run. With no model, no answers and no Prepare, nobody does.
type Options struct {
	model.Settings
	Budget Budget
	// Size is how many tokens of reviewed text a packet holds, or 0 for the usual.
	Size int
	// AnswerTokens limits one answer, reasoning included, and Effort says how hard to reason. Left empty, they are the defaults.
	AnswerTokens int
	Effort       string
	// Progress, if set, is called as a model reads, from one goroutine at a time.
	Progress func(Progress)
	// Answers stand in for a model.
	Answers *Answers
	// Prepare makes the packets, and sends none.
	Prepare bool
	// IsByHand means that packets or answers travel in files. Files are those of this run that exist already.
	IsByHand bool
	Files    []fs.FileInfo
}

// The defaults leave a reasoning model room to think, and keep it from using all of that.
const (
	DefaultAnswerTokens = 32_000
	DefaultEffort       = "medium"
)

// efforts are the levels that some provider knows.
var efforts = []string{"none", "minimal", "low", "medium", "high", "xhigh", "max"}

// HasModel reports whether a model or a command is named, whose answers are recorded.
func (r Options) HasModel() bool { return r.Model != "" || r.Command != "" }

// IsWanted reports whether anybody is to read.
func (r Options) IsWanted() bool {
	return r.Model != "" || r.Command != "" || r.Answers != nil || r.Prepare
}

// Open starts a session, or returns nil if nobody is to read. It fails before any work is done if a model could not be asked.
func (r Options) Open() (*Session, error) {
	hasModel := r.HasModel()
	switch {
	case hasModel && r.Answers != nil:
		return nil, problem.New("answers come from a model or from a file, not both", "leave out --model or --answers")
	case r.Size != 0 && r.Size < 500:
		return nil, problem.New(fmt.Sprintf("a packet of %d tokens would hold too little", r.Size), "give --packet-size at least 500")
	case r.AnswerTokens < 0:
		return nil, problem.New("the limit on an answer cannot be negative", "give --answer-tokens 1 or more")
	case r.Effort != "" && !slices.Contains(efforts, r.Effort):
		return nil, problem.New(fmt.Sprintf("unknown effort %q", r.Effort), "give --effort one of "+strings.Join(efforts, ", "))
	case !r.IsWanted():
		return nil, nil
	}
	s := &Session{Options: r}
	s.Size = cmp.Or(r.Size, packet.DefaultSize)
	s.AnswerTokens = cmp.Or(r.AnswerTokens, DefaultAnswerTokens)
	s.Effort = cmp.Or(r.Effort, DefaultEffort)
	if !hasModel {
		return s, nil
	}
	tokenizer.Preload()
	var err error
	s.model, err = model.Open(r.Settings)
	return s, err
}
