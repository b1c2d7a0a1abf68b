package lessons

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/lessons/staging"
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/review/judges"
)

// Selection names a staged file by the start of its name, and some of its items.
type Selection struct {
	InScope
	Settlement
	Name, Items string
	// Try are logs on which to try the lessons' own rules first.
	Try []string
}

// Promote makes staged lessons live, once the reviewers have seen them. The
// name may also be the path of a Markdown file of lessons.
func Promote(ctx context.Context, proj *project.Project, p Selection) (*Outcome, error) {
	judges.Preload()
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		name, v, err := promotable(e, p.Name)
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.Items()))
		if len(v.Items()) == 0 {
			return &text.Error{File: name, Cause: "it holds no lesson", Hint: "read its transcript, and write one with septet lessons add" + e.ScopeFlag()}
		} else if err != nil {
			return err
		}
		var candidates []candidate
		for _, i := range chosen {
			l, err := lessonfile.New(v.Items()[i], e.Time)
			if strings.TrimSpace(v.Items()[i]) == "" {
				continue
			} else if err != nil {
				return err
			}
			c := candidate{Lesson: l, item: &i, record: v.RecordOf(v.Items()[i])}
			c.record.Lesson, c.record.From = l.Content(), cmp.Or(c.record.From, &lessonfile.Origin{})
			c.record.From.Review, c.record.From.Scope = name, e.provenance.DrawnFrom(v, v.Items()[i])
			if why := e.provenance.KeptFromAll(l, c.record.From.Scope, v.IsModels()); why != "" {
				e.act(Act{Action: staging.ToReword, Item: &i, Lesson: l.Content(), Detail: why})
				e.stop("add it in its own scope with septet lessons add --scope ID, or in words that suit everyone with septet lessons add")
			}
			if err := completeCheck(e, &c); err != nil {
				return err
			}
			candidates = append(candidates, c)
		}
		if e.done.Unfinished {
			return nil
		}
		if err := tryOnLogs(ctx, e, candidates, p.Try); err != nil {
			return err
		}
		return admission{e, p.Settlement, lessonfile.ByPromote}.bringIn(ctx, candidates, "promote")
	})
}

func promotable(e *scopeEdit, given string) (name string, v staging.View, err error) {
	path, err := e.find("review", given, staging.ReviewsDir, staging.SavedDir, staging.ProposalsDir)
	content := ""
	v.Path = path
	switch {
	case err == nil && filepath.Ext(path) == ".json":
		return staging.Stem(path), v, e.staging.Decode(path, &v)
	case err == nil:
		content = e.Read(path)
	case filepath.Ext(given) == ".md" && project.Exists(given):
		raw, err := project.ReadGiven(given, nil)
		if err != nil {
			return "", v, err
		}
		content, err = text.Decode(raw)
		if path, v.Path = given, project.Absolute(given); err != nil {
			return "", v, &text.Error{File: given, Cause: err.Error(), Hint: "save it as text that can be read"}
		}
	default:
		return "", v, err
	}
	for _, l := range lessonfile.Parse(content) {
		v.Lessons = append(v.Lessons, l.Content())
	}
	return filepath.Base(path), v, nil
}

// Retract takes a staged file's lessons out of the live ones, and keeps the file in saved/.
func Retract(ctx context.Context, proj *project.Project, p Selection) (*Outcome, error) {
	return editScope(ctx, proj, p.InScope, toWrite, func(e *scopeEdit) error {
		var v staging.View
		path, err := e.find("review", p.Name, staging.ReviewsDir, staging.SavedDir)
		if err == nil {
			err = e.staging.Decode(path, &v)
		}
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.Items()))
		if err != nil {
			return err
		}
		s := e.Scope
		for _, i := range chosen {
			l, found := e.locator.LiveAs(v.Items()[i])
			if !found {
				notRetracted(e, i, v.Items()[i])
				continue
			}
			e.Write(s.Lessons, lessonfile.Remove(e.Read(s.Lessons), l))
			e.Forget(l)
			e.act(Act{Action: "retracted", Item: &i, Lesson: l.Content(), File: s.Lessons})
		}
		if !e.done.Unfinished && !strings.HasPrefix(filepath.Base(path), "retracted_") {
			e.keep(path, "retracted_"+filepath.Base(path))
		}
		return e.commit(store.Entry{Kind: "retract"}, staging.Stem(path))
	})
}

// notRetracted says what became of an item that is not in the scope's file as it was staged.
func notRetracted(e *scopeEdit, i int, item string) {
	words := staging.LessonText(item)
	seen := e.locator.GraduatedAs(words)
	// An edit by hand leaves the old record behind, and a line that has none.
	if edited := e.locator.SeenIn(words, e.Scope.Lessons); seen == nil && edited != nil && e.RecordOf(e.Scope, edited.Text).Lesson == "" {
		seen = edited
	}
	if seen == nil {
		e.act(Act{Action: "skipped", Item: &i, Lesson: item, Detail: "it is not in " + e.Show(e.Scope.Lessons)})
		return
	}
	e.remains(&i, words, seen)
	e.advise("delete what remains by hand, or undo its merge")
}

// fileName makes a name that a person gave safe for a file.
func fileName(given, extension string) (string, error) {
	name := strings.TrimSuffix(strings.TrimSpace(given), extension)
	if !store.IsName(name) || len(name) > 200 {
		return "", &text.Error{Cause: fmt.Sprintf("%q cannot be a file's name", given), Hint: "give --name a word or two, such as family-tree-confusion"}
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
		if to := filepath.Join(e.staging.Dir(staging.SavedDir), name); err == nil && e.Exists(to) {
			err = &text.Error{File: e.Show(to), Cause: "it exists already, and was left as it is", Hint: "choose another --name"}
		}
		if err != nil {
			return err
		}
		e.keep(path, name)
		return e.commit(store.Entry{Kind: "save"}, staging.Stem(name))
	})
}

// Observation is something noticed during testing, and not to be built yet.
type Observation struct {
	InScope
	Name, Title, Context, Recommendation string
}

func slug(title string) string {
	words := strings.FieldsFunc(text.Lower(secret.MaskPrivate(title)), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.TrimSuffix(text.Clip(cmp.Or(strings.Join(words[:min(len(words), 7)], "-"), "untitled"), 60), "…")
}

// Observe writes a process_observation to saved/.
func Observe(ctx context.Context, proj *project.Project, o Observation) (*Outcome, error) {
	if strings.TrimSpace(o.Title) == "" {
		return nil, &text.Error{Cause: "an observation needs a title", Hint: `septet staging observe "what you noticed"`}
	}
	return editScope(ctx, proj, o.InScope, toWrite, func(e *scopeEdit) error {
		name, err := fileName(cmp.Or(o.Name, slug(o.Title)), ".json")
		if err != nil {
			return err
		}
		e.act(Act{Action: "wrote", File: e.staging.Put(staging.SavedDir, staging.Stem(name), staging.Review{Type: "process_observation", Title: secret.MaskPrivate(o.Title), Context: secret.MaskPrivate(o.Context), Recommendation: secret.MaskPrivate(o.Recommendation)})})
		return e.commit(store.Entry{Kind: "observe"}, secret.MaskPrivate(o.Title))
	})
}

// Propose writes free Markdown to proposals/.
func Propose(ctx context.Context, proj *project.Project, in InScope, name, markdown string) (*Outcome, error) {
	if strings.TrimSpace(markdown) == "" {
		return nil, &text.Error{Cause: "the proposal is empty", Hint: "give it as a file, on standard input, or in quotes"}
	}
	return editScope(ctx, proj, in, toWrite, func(e *scopeEdit) error {
		path, err := propose(e, name, markdown)
		if err != nil {
			return err
		}
		return e.commit(store.Entry{Kind: "propose"}, staging.Stem(path))
	})
}

func propose(e *scopeEdit, name, markdown string) (string, error) {
	title, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n")
	name, err := fileName(cmp.Or(name, slug(title)), ".md")
	if err != nil {
		return "", err
	}
	e.staging.KeepFromGit()
	path := e.Unused(filepath.Join(e.staging.Dir(staging.ProposalsDir), name))
	e.Write(path, strings.TrimRight(secret.MaskPrivate(markdown), "\n")+"\n")
	e.act(Act{Action: "wrote", File: path})
	return path, nil
}
