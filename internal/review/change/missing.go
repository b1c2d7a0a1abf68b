package change

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// This file finds the names in text that nothing in the repository answers to. loadNamed reads
// what is needed to tell, and addMissing then adds a mention for each.

// maxDefiningFiles bounds how many files are parsed to find the tools that new text names.
const maxDefiningFiles = 40

// doubts are the names that a change gives cause to check.
type doubts struct {
	added    text.Set // the keys of the namings that it adds
	gone     text.Set // the skills, commands and sub-agents that it removes, and the keys of the parameters
	declared text.Set // the spellings of added tools that code or settings use
	namings  map[*file][]naming
}

// loadNamed reads the files that define what new text names, and those whose text names what is gone.
func (b *builder) loadNamed(ctx context.Context) error {
	b.doubts = doubts{added: text.Set{}, gone: text.Set{}, namings: map[*file][]naming{}}
	growth := map[string]int{} // text that only moves adds nothing
	for _, f := range b.changed {
		b.doubts.namings[f] = namingsOf(&f.head)
		for _, n := range b.doubts.namings[f] {
			growth[n.key()]++
		}
		for _, n := range namingsOf(&f.base) {
			growth[n.key()]--
		}
	}
	for key, by := range growth {
		b.doubts.added[key] = by > 0
	}
	if err := b.loadNamedTools(ctx); err != nil || b.Audit {
		return err
	}
	return b.loadNamingGone(ctx)
}

func (b *builder) loadNamedTools(ctx context.Context) error {
	doubted, called, neighbours := text.Set{}, text.Set{}, text.Set{}
	for _, namings := range b.doubts.namings {
		for _, n := range namings {
			isNew := n.cue != "" && b.doubts.added[n.key()]
			switch {
			case isNew && n.target == fact.TargetTool:
				doubted[spelling(n.name)] = true
			case isNew && n.target == fact.TargetParameter && n.cue == cueCalled:
				called[spelling(n.tool)] = true
			}
			if n.target == fact.TargetTool && (n.cue != "" || len(text.Words(n.name)) > 2) {
				neighbours[spelling(n.name)] = true
			}
		}
	}
	var err error
	if len(doubted) > 0 {
		b.doubts.declared, _, err = b.declarations(doubted)
	}
	if len(b.doubts.declared) < len(doubted) {
		maps.Copy(called, neighbours)
	}
	if err != nil || len(called) == 0 || b.Audit {
		return err
	}
	_, files, err := b.declarations(called)
	if err != nil {
		return err
	}
	files, err = snapshot.Search(b.Head, files, func(_ string, data []byte) bool {
		return bytes.Contains(bytes.ToLower(data), []byte("tool"))
	})
	// Tools are mostly kept under that name, so those files come first.
	rank := func(file string) int { return -min(1, strings.Count(text.Lower(file), "tool")) }
	slices.SortFunc(files, func(x, y string) int { return cmp.Or(rank(x)-rank(y), strings.Compare(x, y)) })
	return cmp.Or(err, b.loadMore(ctx, files[:min(len(files), maxDefiningFiles)]))
}

func (b *builder) loadNamingGone(ctx context.Context) error {
	var words []string
	for _, f := range b.changed {
		for _, name := range callNames(&f.base) {
			if !slices.Contains(callNames(&f.head), name) {
				b.doubts.gone[name] = true
				words = append(words, lastPart(name))
			}
		}
		tools := toolsByName([]*version{&f.head})
		for _, was := range fact.Only[*fact.Tool](f.base.Facts) {
			for _, parameter := range was.Parameters {
				if now := tools[was.Name]; now != nil && lacksParameter(now, parameter.Name) {
					b.doubts.gone[keyOf(fact.TargetParameter, was.Name, parameter.Name)] = true
					words = append(words, was.Name+"(")
				}
			}
		}
	}
	if len(words) == 0 {
		return nil
	}
	everything, err := b.candidates()
	if err != nil {
		return err
	}
	search := &wordSearch{words: slices.Compact(words)}
	if !slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "(") }) {
		everything = slices.DeleteFunc(everything, code.IsSource)
	}
	found, err := snapshot.Search(b.Head, everything, search.matches)
	slices.Sort(found)
	return cmp.Or(err, b.loadMore(ctx, found[:min(len(found), maxFilesTotalled)]))
}

func parameterNames(t *fact.Tool) []string {
	var names []string
	for _, parameter := range t.Parameters {
		names = append(names, unqualified(parameter.Name))
	}
	return names
}

// lacksParameter is false for a tool whose parameters are not all known.
func lacksParameter(t *fact.Tool, name string) bool {
	return len(t.Parameters) > 0 && len(t.Unresolved) == 0 && !slices.Contains(parameterNames(t), unqualified(name))
}

// addMissing adds a mention for each doubted name that the head lacks. Those of removed tools are added by addMentions.
func (b *builder) addMissing(files []*file, removedTools text.Set) error {
	known := &knownNames{doubts: b.doubts, removedTools: removedTools, tools: map[string][]*fact.Tool{}}
	for _, f := range files {
		for _, t := range fact.Only[*fact.Tool](f.head.Facts) {
			known.tools[t.Name] = append(known.tools[t.Name], t)
		}
	}
	for _, f := range files {
		namings, isChanged := b.doubts.namings[f]
		if !isChanged && len(b.doubts.gone) > 0 {
			namings = namingsOf(&f.head)
		}
		isDoubted := func(n naming) bool { return b.doubts.isGone(n) || isChanged && b.doubts.isAdded(n) }
		needsRoster := func(n naming) bool { return n.isComponent() && isDoubted(n) }
		if known.roster == nil && slices.ContainsFunc(namings, needsRoster) {
			var err error
			if known.roster, err = b.roster(); err != nil {
				return err
			}
		}
		known.addMissingIn(&f.head, namings, isDoubted)
	}
	return nil
}

func (d doubts) isAdded(n naming) bool { return n.cue != "" && d.added[n.key()] && !n.isHedged() }

func (d doubts) isGone(n naming) bool {
	return n.isComponent() && (d.gone[n.name] || d.gone[lastPart(n.name)]) || d.gone[n.key()]
}

// addMissingIn adds one mention for each missing name and owner in a file.
func (k *knownNames) addMissingIn(v *version, namings []naming, isDoubted func(naming) bool) {
	mentions := map[string]*fact.Mention{}
	index := sync.OnceValue(func() *text.Index { return text.NewIndex(v.Text) })
	around := surroundings{namings: namings, ownTools: len(fact.Only[*fact.Tool](v.Facts)), tallies: map[string]tally{}}
	for _, n := range namings {
		id := strings.Join(strings.Fields(n.in.Owner+" "+n.tool+" "+n.name), " ")
		span := func() text.Span { return locate(index(), v.Text, n.in, n.text, n.start, n.end) }
		if first := mentions[id]; first != nil {
			addPlace(first, span)
			continue
		}
		if !isDoubted(n) {
			continue
		}
		if mention := k.judge(n, k.isGone(n), around); mention != nil {
			mention.Header = mentionHeader(n.in, id, n.name, span())
			mentions[id] = mention
			v.Facts = append(slices.Clip(v.Facts), mention)
		}
	}
}

// maxPlaces is how many more places of one name a finding lists.
const maxPlaces = 8

func addPlace(mention *fact.Mention, locate func() text.Span) {
	if len(mention.Places) == maxPlaces {
		return
	}
	span := locate()
	isListed := slices.ContainsFunc(mention.Places, func(place fact.Part) bool { return place.Span == span })
	if span != mention.SpanOf("self") && !isListed {
		mention.Places = append(mention.Places, fact.Part{Name: strconv.Itoa(len(mention.Places) + 2), Span: span})
	}
}
