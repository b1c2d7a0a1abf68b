// Package reviewer loads reviewers, which are data, and applies their policies to a change.
// Policies get no disk, network or clock. Start with Load, and then Panel.Judge.
package reviewer

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
)

// The files of a reviewer's folder.
const (
	SkillFile    = "skill.md"
	PoliciesFile = "policies.json"
	GoldenFile   = "golden_set.json"
	FixturesDir  = "fixtures"
)

// Reviewer is one folder of policies with its rubric. It has one concern, one owner and one version.
type Reviewer struct {
	Name     string
	Version  string
	Owner    string
	Concern  string
	Rubric   string
	Policies []*Policy
	// Rules are the rubric's items, and Reads the kinds of fact that a reader is asked about.
	Rules []Rule
	Reads []string
	// Rebaselined is the date on which its owner last went over the rubric, or "".
	Rebaselined string
	// Broken says why the reviewer's files could not be loaded, or is nil.
	Broken *text.Error

	// Files and Dir are where the reviewer was read from, and VersionLine is the line of its version in skill.md.
	Files       snapshot.Tree
	Dir         string
	VersionLine int
}

// Load reads the reviewer in a folder. The ids of its policies must differ from
// those of the others. A fault in its files is a *text.Error.
func Load(files snapshot.Tree, dir string, others Panel) (*Reviewer, error) {
	return read(files, dir, others, false)
}

// LoadBuiltIn is Load without the masking and the checks of policies, which would take most of a small review's time.
// A test gives the built-in reviewers both.
func LoadBuiltIn(files snapshot.Tree, dir string, others Panel) (*Reviewer, error) {
	return read(files, dir, others, true)
}

func read(files snapshot.Tree, dir string, others Panel, isTrusted bool) (*Reviewer, error) {
	name := path.Join(dir, SkillFile)
	source, err := readText(files, name)
	if err != nil {
		return nil, err
	}
	if !isTrusted {
		source = secret.Mask(source)
	}
	matter, err := document.ParseFrontMatter(source)
	if fault, ok := errors.AsType[*text.Error](err); ok {
		fault.File = name
		return nil, fault
	}
	skill := document.Document{File: name, Source: source, Root: matter.Fields}
	r, err := readSkill(skill, matter.Body)
	if err != nil {
		return nil, err
	}
	r.Files, r.Dir = files, dir
	if err := r.readPolicies(others, isTrusted); err != nil {
		return nil, err
	}
	if err := cmp.Or(r.readRules(skill, matter.Body, others.Standards()), r.readKinds(skill)); err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Reviewer) readPolicies(others Panel, isTrusted bool) error {
	doc, err := readDocument(r.Files, path.Join(r.Dir, PoliciesFile), isTrusted)
	if err != nil {
		return err
	}
	if err := doc.Decode(doc.Root, &r.Policies); err != nil {
		return err
	}
	if doc.Root == nil || doc.Root.Is(document.Null) {
		return doc.Fault(nil, "the file is empty", "write [] for a reviewer with no policies")
	}
	for _, p := range r.Policies {
		if p == nil {
			return nullIn(doc, doc.Root)
		}
		p.Source = r
		if err := p.complete(doc); err != nil {
			return err
		}
	}
	if isTrusted {
		return nil
	}
	return checkPolicies(doc, r.Policies, others.Standards())
}

func readText(files snapshot.Tree, name string) (string, error) {
	raw, err := files.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		const hint = "a reviewer needs skill.md, policies.json and golden_set.json"
		return "", problem.InFile(name, "this file is missing", hint)
	}
	if err != nil && !errors.Is(err, snapshot.ErrTooLarge) {
		return "", err
	}
	source, decodeErr := text.Decode(raw)
	if err != nil || decodeErr != nil {
		return "", problem.InFile(name, "not a text file of at most 8 MB", "save it as UTF-8")
	}
	return source, nil
}

func readDocument(files snapshot.Tree, name string, isTrusted bool) (document.Document, error) {
	source, err := readText(files, name)
	if err != nil {
		return document.Document{}, err
	}
	if !isTrusted {
		source = secret.Mask(source)
	}
	return document.ParseDocument(name, source)
}

// readSkill reads a skill.md, whose rubric starts at the offset body.
// It ignores other keys of the front matter, which are for the clients that load the file as a skill.
func readSkill(doc document.Document, body int) (*Reviewer, error) {
	fields := doc.Root
	field := func(keys ...string) string { return strings.TrimSpace(fields.Get(keys...).Str()) }
	folder := path.Base(path.Dir(doc.File))
	r := &Reviewer{
		Name:        cmp.Or(field("name"), folder),
		Version:     field("version"),
		Owner:       field("owner"),
		Concern:     field("concern", "description"),
		Rebaselined: field("rebaselined"),
		Rubric:      strings.TrimSpace(doc.Source[body:]),
		VersionLine: doc.Line(fields.Get("version")),
	}
	_, dateErr := time.Parse(time.DateOnly, r.Rebaselined)
	switch {
	case r.Name != folder:
		return nil, doc.Fault(fields.Get("name"), fmt.Sprintf("the name must be the folder's, %q", folder),
			"write name: "+folder+" in the front matter")
	case semver.Canonical("v"+r.Version) != "v"+r.Version:
		return nil, doc.Fault(fields.Get("version"), fmt.Sprintf("%q is not a version", r.Version), "write one such as 1.0.0")
	case r.Rebaselined != "" && dateErr != nil:
		return nil, doc.Fault(fields.Get("rebaselined"), fmt.Sprintf("%q is not a date", r.Rebaselined), "write one such as 2031-01-31")
	case r.Owner == "" || r.Concern == "":
		return nil, doc.Fault(nil, "a reviewer needs an owner and a concern", "add both to the front matter")
	}
	return r, nil
}
