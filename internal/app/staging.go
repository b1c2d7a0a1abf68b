package app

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
	"github.com/septet/septet/internal/lessons/store"
	"github.com/septet/septet/internal/project"
)

// Pick names a staged file by the start of its name, and some of its items.
type Pick struct {
	InScope
	Settlement
	Name, Items string
	// Try are logs on which to try the lessons' own rules first.
	Try []string
}

// Promote makes staged lessons live, once the reviewers have seen them. The
// name may also be the path of a Markdown file of lessons.
func Promote(ctx context.Context, proj *project.Project, p Pick) (*Done, error) {
	preloadReviewers()
	return atBench(ctx, proj, p.InScope, toWrite, func(b *bench) error {
		name, v, err := b.promotable(p.Name)
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.items()))
		if len(v.items()) == 0 {
			return &text.Error{File: name, Cause: "it holds no lesson", Hint: "read its transcript, and write one with septet lessons add" + b.flag()}
		} else if err != nil {
			return err
		}
		var candidates []candidate
		for _, i := range chosen {
			l, err := lessonfile.New(v.items()[i], b.now)
			if strings.TrimSpace(v.items()[i]) == "" {
				continue
			} else if err != nil {
				return err
			}
			c := candidate{Lesson: l, item: &i, record: v.recordOf(v.items()[i])}
			c.record.Lesson, c.record.From = l.Content(), cmp.Or(c.record.From, &lessonfile.Origin{})
			c.record.From.Review, c.record.From.Scope = name, b.drawnFrom(v, v.items()[i])
			if why := b.keptFromAll(l, c.record.From.Scope, v.isModels()); why != "" {
				b.act(Act{Action: toReword, Item: &i, Lesson: l.Content(), Detail: why})
				b.stop("add it in its own scope with septet lessons add --scope ID, or in words that suit everyone with septet lessons add")
			}
			if err := b.checkOf(&c); err != nil {
				return err
			}
			candidates = append(candidates, c)
		}
		if b.done.Unfinished {
			return nil
		}
		if err := b.try(ctx, candidates, p.Try); err != nil {
			return err
		}
		return b.bringIn(ctx, candidates, lessonfile.ByPromote, "promote", p.Settlement)
	})
}

func (b *bench) promotable(given string) (name string, v stagedView, err error) {
	path, err := b.find("review", given, reviewsPile, savedPile, proposalsPile)
	content := ""
	v.path = path
	switch {
	case err == nil && filepath.Ext(path) == ".json":
		return stem(path), v, b.decode(path, &v)
	case err == nil:
		content = b.Read(path)
	case filepath.Ext(given) == ".md" && project.Exists(given):
		raw, err := project.ReadGiven(given, nil)
		if err != nil {
			return "", v, err
		}
		content, err = text.Decode(raw)
		if path, v.path = given, project.Absolute(given); err != nil {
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
func Retract(ctx context.Context, proj *project.Project, p Pick) (*Done, error) {
	return atBench(ctx, proj, p.InScope, toWrite, func(b *bench) error {
		var v stagedView
		path, err := b.find("review", p.Name, reviewsPile, savedPile)
		if err == nil {
			err = b.decode(path, &v)
		}
		if err != nil {
			return err
		}
		chosen, err := chosenItems(p.Items, len(v.items()))
		if err != nil {
			return err
		}
		s := b.scope
		for _, i := range chosen {
			l, found := b.liveAs(v.items()[i])
			if !found {
				b.notRetracted(i, v.items()[i])
				continue
			}
			b.Write(s.Lessons, lessonfile.Remove(b.Read(s.Lessons), l))
			b.forget(l)
			b.act(Act{Action: "retracted", Item: &i, Lesson: l.Content(), File: s.Lessons})
		}
		if !b.done.Unfinished && !strings.HasPrefix(filepath.Base(path), "retracted_") {
			b.keep(path, "retracted_"+filepath.Base(path))
		}
		return b.commit(store.Entry{Kind: "retract"}, stem(path))
	})
}

// notRetracted says what became of an item that is not in the scope's file as it was staged.
func (b *bench) notRetracted(i int, item string) {
	words := lessonText(item)
	seen := b.graduatedAs(words)
	// An edit by hand leaves the old record behind, and a line that has none.
	if edited := b.seenIn(words, b.scope.Lessons); seen == nil && edited != nil && b.recordOf(b.scope, edited.Text).Lesson == "" {
		seen = edited
	}
	if seen == nil {
		b.act(Act{Action: "skipped", Item: &i, Lesson: item, Detail: "it is not in " + b.Show(b.scope.Lessons)})
		return
	}
	b.remains(&i, words, seen)
	b.advise("delete what remains by hand, or undo its merge")
}

// keep moves a staged file to saved/, under a name that is free.
func (b *bench) keep(path, name string) {
	to := b.Unused(filepath.Join(b.pile(savedPile), name))
	b.Move(path, to)
	b.act(Act{Action: "saved", File: to})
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
func Save(ctx context.Context, proj *project.Project, p Pick, as string) (*Done, error) {
	return atBench(ctx, proj, p.InScope, toWrite, func(b *bench) error {
		path, err := b.find("review", p.Name, reviewsPile)
		if err != nil {
			return err
		}
		name, err := fileName(cmp.Or(as, stem(path)), ".json")
		if to := filepath.Join(b.pile(savedPile), name); err == nil && b.Exists(to) {
			err = &text.Error{File: b.Show(to), Cause: "it exists already, and was left as it is", Hint: "choose another --name"}
		}
		if err != nil {
			return err
		}
		b.keep(path, name)
		return b.commit(store.Entry{Kind: "save"}, stem(name))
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
func Observe(ctx context.Context, proj *project.Project, o Observation) (*Done, error) {
	if strings.TrimSpace(o.Title) == "" {
		return nil, &text.Error{Cause: "an observation needs a title", Hint: `septet staging observe "what you noticed"`}
	}
	return atBench(ctx, proj, o.InScope, toWrite, func(b *bench) error {
		name, err := fileName(cmp.Or(o.Name, slug(o.Title)), ".json")
		if err != nil {
			return err
		}
		b.act(Act{Action: "wrote", File: b.put(savedPile, stem(name), stagedReview{Type: "process_observation", Title: secret.MaskPrivate(o.Title), Context: secret.MaskPrivate(o.Context), Recommendation: secret.MaskPrivate(o.Recommendation)})})
		return b.commit(store.Entry{Kind: "observe"}, secret.MaskPrivate(o.Title))
	})
}

// Propose writes free Markdown to proposals/.
func Propose(ctx context.Context, proj *project.Project, in InScope, name, markdown string) (*Done, error) {
	if strings.TrimSpace(markdown) == "" {
		return nil, &text.Error{Cause: "the proposal is empty", Hint: "give it as a file, on standard input, or in quotes"}
	}
	return atBench(ctx, proj, in, toWrite, func(b *bench) error {
		path, err := b.propose(name, markdown)
		if err != nil {
			return err
		}
		return b.commit(store.Entry{Kind: "propose"}, stem(path))
	})
}

func (b *bench) propose(name, markdown string) (string, error) {
	title, _, _ := strings.Cut(strings.TrimSpace(markdown), "\n")
	name, err := fileName(cmp.Or(name, slug(title)), ".md")
	if err != nil {
		return "", err
	}
	b.keepFromGit()
	path := b.Unused(filepath.Join(b.pile(proposalsPile), name))
	b.Write(path, strings.TrimRight(secret.MaskPrivate(markdown), "\n")+"\n")
	b.act(Act{Action: "wrote", File: path})
	return path, nil
}
