package change

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/semver"

	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// entry is a fact while it is being paired.
type entry struct {
	fact.Fact
	file    string // the same on both sides of a rename
	partner *entry
}

func (e *entry) pairWith(other *entry) { e.partner, other.partner = other, e }

// keyOf joins parts into one key for a map.
func keyOf(parts ...string) string { return strings.Join(parts, "\x00") }

// ownerInFile is an owner in one file. An empty owner stands for the file itself.
type ownerInFile struct{ file, owner string }

// pairing holds the facts of the base and of the head while they are matched.
type pairing struct {
	old, current []*entry
	// renamed gives the name that an owner in the base has now.
	renamed map[ownerInFile]string
	// inBase and inHead hold the owners that each side has.
	inBase, inHead map[ownerInFile]bool
}

// pairFacts matches base to head, from the surest evidence to the weakest.
func pairFacts(files []*file) []fact.Pair {
	p := &pairing{renamed: map[ownerInFile]string{}, inBase: map[ownerInFile]bool{}, inHead: map[ownerInFile]bool{}}
	for _, f := range files {
		p.old = append(p.old, entriesOf(&f.base, f.latest().path, p.inBase)...)
		p.current = append(p.current, entriesOf(&f.head, f.latest().path, p.inHead)...)
	}
	p.match(p.sameText)
	p.match(p.sameIDInFile)
	p.match(renamedOwner)
	for _, e := range p.current {
		if e.partner != nil && e.partner.Head().Owner != e.Head().Owner {
			p.renamed[ownerInFile{e.file, e.partner.Head().Owner}] = e.Head().Owner
		}
	}
	p.match(p.sameIDInFile) // again, now that the new names of owners are known
	p.match(func(e *entry) string { return scopeOf(e) + p.idOf(e) })
	p.match(p.samePurpose)
	p.match(movedInCode)
	p.match(sameDescription)
	p.match(sameParameters)
	p.match(flowOfRenamedTool)
	p.match(flowOfRenamedSource)
	return p.pairs()
}

// entriesOf returns the facts of one side of a file, and notes the owners there that have no fact at the moment.
func entriesOf(v *version, file string, owners map[ownerInFile]bool) []*entry {
	for _, owner := range v.Owners {
		owners[ownerInFile{file, owner}] = true
	}
	var entries []*entry
	for _, f := range v.Facts {
		entries = append(entries, &entry{Fact: f, file: file})
	}
	return entries
}

// match pairs the unpaired facts of one kind that have the same key, in order. An empty key matches nothing.
func (p *pairing) match(key func(*entry) string) {
	type kindAndKey struct{ kind, key string }
	waiting := map[kindAndKey][]*entry{}
	for _, e := range p.old {
		if e.partner != nil {
			continue
		}
		if k := (kindAndKey{e.Head().Kind, key(e)}); k.key != "" {
			waiting[k] = append(waiting[k], e)
		}
	}
	for _, e := range p.current {
		if e.partner != nil || len(waiting) == 0 {
			continue
		}
		k := kindAndKey{e.Head().Kind, key(e)}
		if queue := waiting[k]; len(queue) > 0 {
			e.pairWith(queue[0])
			waiting[k] = queue[1:]
		}
	}
}

// ownerOf returns the name that a fact's owner has now.
func (p *pairing) ownerOf(e *entry) string {
	if name, ok := p.renamed[ownerInFile{e.file, e.Head().Owner}]; ok {
		return name
	}
	return e.Head().Owner
}

// idOf returns a fact's id, with the name that its owner has now.
func (p *pairing) idOf(e *entry) string {
	h := e.Head()
	if rest, ok := strings.CutPrefix(h.ID, h.Owner); ok && h.Owner != "" {
		return p.ownerOf(e) + rest
	}
	return h.ID
}

func (p *pairing) sameIDInFile(e *entry) string { return keyOf(e.file, p.ownerOf(e), p.idOf(e)) }

// sameText tells apart the parts of one prompt, which share an id.
func (p *pairing) sameText(e *entry) string {
	if prompt, ok := e.Fact.(*fact.Prompt); ok {
		return p.sameIDInFile(e) + prompt.Text
	}
	return ""
}

// renamedOwner matches the things that others are part of, when only their name changed.
func renamedOwner(e *entry) string {
	switch f := e.Fact.(type) {
	case *fact.Server:
		return keyOf(e.file, f.Command, f.URL)
	case *fact.Agent:
		if isDeclared(f.Agent) {
			return e.file
		}
	case *fact.Skill, *fact.Component:
		return e.file
	case *fact.Prompt:
		if f.InCode {
			return e.file + f.Text
		}
		return e.file
	}
	return ""
}

// scopeOf limits how far a fact is followed. A grant that leaves one project
// and appears in another is a narrowing and a widening.
func scopeOf(e *entry) string {
	switch e.Fact.(type) {
	case *fact.Grant, *fact.Limit, *fact.Model, *fact.Switch, *fact.Hook, *fact.Setting:
		if e.Head().Owner == "" || strings.HasPrefix(e.Head().Owner, "server") {
			return path.Dir(e.file) + "\x00"
		}
	}
	return ""
}

// samePurpose follows a setting whose key is renamed or nested.
func (p *pairing) samePurpose(e *entry) string {
	within := keyOf(e.file, p.ownerOf(e), "")
	switch f := e.Fact.(type) {
	case *fact.Limit:
		return within + f.Measure
	case *fact.Switch:
		return within + f.Feature
	case *fact.Model:
		return within
	}
	return ""
}

// movedInCode follows a limit from one call to another in the same file.
func movedInCode(e *entry) string {
	limit, ok := e.Fact.(*fact.Limit)
	if ok && code.IsSource(e.file) && (limit.Measure == "turns" || limit.Measure == "calls" || limit.Unlimited) {
		return keyOf(e.file, limit.Measure)
	}
	return ""
}

func flowOfRenamedTool(e *entry) string {
	if f, ok := e.Fact.(*fact.Flow); ok {
		return e.file + "\x00" + f.Name + "\x00" + f.SinkKind + "\x00" + f.Sink
	}
	return ""
}

func flowOfRenamedSource(e *entry) string {
	if f, ok := e.Fact.(*fact.Flow); ok {
		return f.Owner + "\x00" + f.Source + "\x00" + f.SinkKind + "\x00" + f.Sink
	}
	return ""
}

func sameDescription(e *entry) string {
	if t, ok := e.Fact.(*fact.Tool); ok {
		return t.Description
	}
	return ""
}

func sameParameters(e *entry) string {
	t, ok := e.Fact.(*fact.Tool)
	if !ok || len(t.Parameters) < 2 {
		return ""
	}
	var names []string
	for _, parameter := range t.Parameters {
		names = append(names, parameter.Name)
	}
	slices.Sort(names)
	return keyOf(e.file, string(t.InferredEffect), keyOf(names...))
}

// pairs returns the matched facts, and then what was only added or removed.
func (p *pairing) pairs() []fact.Pair {
	accesses := p.compareGrants()
	p.compareHooks(accesses)
	p.addOwners(p.old, p.inBase)
	p.addOwners(p.current, p.inHead)
	var pairs []fact.Pair
	for _, e := range p.current {
		pair := fact.Pair{Was: p.predecessor(e), Now: e.Fact, Access: accesses[e]}
		pair.WithOwner = pair.Was == nil && !p.inBase[ownerInFile{e.file, p.ownerOf(e)}]
		pairs = append(pairs, pair)
	}
	for _, e := range p.old {
		if e.partner == nil {
			pairs = append(pairs, fact.Pair{Was: e.Fact, Access: accesses[e], WithOwner: !p.inHead[ownerInFile{e.file, p.ownerOf(e)}]})
		}
	}
	return pairs
}

// predecessor returns the fact of the base that a current one is compared with, or nil.
// A new version of a pack that is kept beside the old ones is compared with the latest of those.
func (p *pairing) predecessor(e *entry) fact.Fact {
	if e.partner != nil {
		return e.partner.Fact
	}
	now := e.Head()
	if now.Kind != "pack" && now.Kind != "economics" {
		return nil
	}
	var latest *fact.Pack
	for _, old := range ofKind("pack", p.old) {
		pack := old.Fact.(*fact.Pack)
		if pack.Owner == now.Owner && (latest == nil || semver.Compare("v"+pack.Version, "v"+latest.Version) > 0) {
			latest = pack
		}
	}
	for _, old := range ofKind(now.Kind, p.old) {
		if latest != nil && old.Head().File == latest.File && old.Head().ID == now.ID {
			return old.Fact
		}
	}
	return nil
}

// addOwners adds the files and owners of one side's facts. Each tool is an owner too.
func (p *pairing) addOwners(side []*entry, owners map[ownerInFile]bool) {
	for _, e := range side {
		owners[ownerInFile{e.file, ""}] = true
		owners[ownerInFile{e.file, p.ownerOf(e)}] = true
		if t, ok := e.Fact.(*fact.Tool); ok {
			owners[ownerInFile{e.file, fact.OwnerName("tool", t.Name)}] = true
		}
	}
}
