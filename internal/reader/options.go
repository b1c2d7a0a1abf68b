package reader

import (
	"cmp"
	"fmt"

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
	// Answers stand in for a model.
	Answers *Answers
	// Prepare makes the packets, and sends none.
	Prepare bool
}

// IsWanted reports whether anybody is to read.
func (r Options) IsWanted() bool {
	return r.Model != "" || r.Command != "" || r.Answers != nil || r.Prepare
}

// Open starts a session, or returns nil if nobody is to read. It fails before any work is done if a model could not be asked.
func (r Options) Open() (*Session, error) {
	hasModel := r.Model != "" || r.Command != ""
	switch {
	case hasModel && r.Answers != nil:
		return nil, problem.New("answers come from a model or from a file, not both", "leave out --model or --answers")
	case r.Size != 0 && r.Size < 500:
		return nil, problem.New(fmt.Sprintf("a packet of %d tokens would hold too little", r.Size), "give --packet-size at least 500")
	case !r.IsWanted():
		return nil, nil
	}
	s := &Session{Options: r}
	s.Size = cmp.Or(r.Size, packet.DefaultSize)
	if !hasModel {
		return s, nil
	}
	tokenizer.Preload()
	var err error
	s.model, err = model.Open(r.Settings)
	return s, err
}
