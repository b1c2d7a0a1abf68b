package lessons

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// fileName makes a name that a person gave safe for a file.
func fileName(given, extension string) (string, error) {
	name := strings.TrimSuffix(strings.TrimSpace(given), extension)
	if !store.IsName(name) || len(name) > 200 {
		return "", problem.New(fmt.Sprintf("%q cannot be a file's name", given), "give --name a word or two, such as family-tree-confusion")
	}
	return name + extension, nil
}

// Save moves a review to saved/, where a reset leaves it alone.
func Save(ctx context.Context, proj *project.Project, p Selection, as string) (*Outcome, error) {
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		path, err := e.find("review", p.Name, staging.ReviewsDir)
		if err != nil {
			return err
		}
		name, err := fileName(cmp.Or(as, staging.Stem(path)), ".json")
		if to := e.staging.Path(staging.SavedDir, name); err == nil && e.Exists(to) {
			err = problem.InFile(e.Show(to), "it exists already, and was left as it is", "choose another --name")
		}
		if err != nil {
			return err
		}
		e.keep(path, name)
		return e.commit("save", staging.Stem(name))
	})
}

// Observation is something noticed during testing, and not to be built yet.
type Observation struct {
	InScope
	Name, Title, Context, Recommendation string
}

func slug(title string) string {
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	words := strings.FieldsFunc(text.Lower(secret.MaskPrivate(title)), isSeparator)
	return strings.TrimSuffix(text.Clip(cmp.Or(strings.Join(words[:min(len(words), 7)], "-"), "untitled"), 60), "…")
}

// Observe writes a process_observation to saved/.
func Observe(ctx context.Context, proj *project.Project, o Observation) (*Outcome, error) {
	if strings.TrimSpace(o.Title) == "" {
		return nil, problem.New("an observation needs a title", `septet staging observe "what you noticed"`)
	}
	return editScope(ctx, proj, o.InScope, toWrite, func(e *scopeEdit) error {
		name, err := fileName(cmp.Or(o.Name, slug(o.Title)), ".json")
		if err != nil {
			return err
		}
		note := staging.Review{
			Type:           "process_observation",
			Title:          secret.MaskPrivate(o.Title),
			Context:        secret.MaskPrivate(o.Context),
			Recommendation: secret.MaskPrivate(o.Recommendation),
		}
		e.act(Act{Action: "wrote", File: e.staging.Put(staging.SavedDir, staging.Stem(name), note)})
		return e.commit("observe", note.Title)
	})
}

// Propose writes free Markdown to proposals/.
func Propose(ctx context.Context, proj *project.Project, in InScope, name, markdown string) (*Outcome, error) {
	if strings.TrimSpace(markdown) == "" {
		return nil, problem.New("the proposal is empty", "give it as a file, on standard input, or in quotes")
	}
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		path, err := propose(e, name, markdown)
		if err != nil {
			return err
		}
		return e.commit("propose", staging.Stem(path))
	})
}

func propose(e *scopeEdit, name, markdown string) (string, error) {
	title, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n")
	name, err := fileName(cmp.Or(name, slug(title)), ".md")
	if err != nil {
		return "", err
	}
	e.staging.KeepFromGit()
	path := e.Unused(e.staging.Path(staging.ProposalsDir, name))
	e.Write(path, strings.TrimRight(secret.MaskPrivate(markdown), "\n")+"\n")
	e.act(Act{Action: "wrote", File: path})
	return path, nil
}
