package flow

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
)

// Other is the changed source as the two sides of a change have it, seen from one of them. In an audit it is empty.
type Other struct {
	own, others []*scope.File
	// functions holds the source of every function on the other side.
	functions map[string]bool
	paths     map[string]bool
	// edited finds the names of the declarations that the change touches.
	edited *text.Signs
}

// Compare returns the other side, for the side that has the first files.
func Compare(own, others []*scope.File, edited []string) *Other {
	o := &Other{own: own, others: others, functions: map[string]bool{}, paths: map[string]bool{}}
	if len(edited) > 0 {
		o.edited = text.SignsOf(edited...)
	}
	for _, file := range own {
		o.paths[file.Path] = true
	}
	for _, file := range others {
		for _, fn := range file.Functions {
			o.functions[file.Source(fn.Node)] = true
		}
	}
	return o
}

// differs reports whether the change adds, removes or edits a function.
func (o *Other) differs(fn *scope.Function) bool {
	return o.paths[fn.File.Path] && !o.functions[fn.File.Source(fn.Node)]
}

// bearsOn reports whether a function could have other facts on the other side: it is edited, or it names what is.
// In an audit every one could.
func (o *Other) bearsOn(fn *scope.Function) bool {
	return !o.paths[fn.File.Path] || o.differs(fn) || o.edited != nil && o.edited.Any(fn.File.Source(fn.Node), nil)
}

// hasFewer reports whether some text occurs less often on the other side. What has only moved does not.
func (o *Other) hasFewer(written string) bool {
	count := func(files []*scope.File) (n int) {
		for _, file := range files {
			n += strings.Count(file.Text, written)
		}
		return n
	}
	return count(o.others) < count(o.own)
}
