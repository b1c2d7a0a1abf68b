package web

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/rules"
	"github.com/septet/septet/internal/lessons"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

// stagedFile is a staged file as the pages word it.
type stagedFile struct{ lessons.Staged }

// stagedLesson is one item of a staged file.
type stagedLesson struct {
	lessonfile.Lesson
	Index int
	// Written is the item as the file has it.
	Written, State string
	From           *lessonfile.Origin
}

// Lessons returns the file's items.
func (s stagedFile) Lessons() (all []stagedLesson) {
	for i, item := range s.Items {
		l, _ := lessonfile.New(item, time.Time{}) // one that is blank or too long still has its text
		all = append(all, stagedLesson{Lesson: l, Index: i, Written: item, State: s.States[i], From: s.Origins[i]})
	}
	return all
}

// Kind says what the file is.
func (s stagedFile) Kind() string {
	switch {
	case s.Source == "graduation", s.Folder == "graduations":
		return "graduation"
	case s.Folder == "proposals":
		return "proposal"
	case s.Folder == lessons.OtherScopes:
		return "scope"
	case s.Source == "process_observation":
		return "observation"
	case s.IsDiscarded:
		return "discarded"
	case len(s.Items) > 0 && !s.Has("staged") && s.Has("promoted"):
		return "promoted"
	case len(s.Items) > 0 && !s.Has("staged"):
		return "graduated"
	case s.Folder == "saved":
		return "saved"
	}
	return "staged"
}

var stampInName = text.Pattern(`\d{4}-\d\d-\d\d_[\d_]+`)

// stamp returns the time in the file's name, which may follow a word for its source.
func (s stagedFile) stamp() string { return stampInName().FindString(s.Name) }

// Has reports whether one of the file's lessons is in a state.
func (s stagedFile) Has(state string) bool { return slices.Contains(s.States, state) }

// Title says what the file holds, or who wrote its lessons.
func (s stagedFile) Title() string {
	if s.Source == "graduation" {
		return "A plan to graduate " + strings.Replace(s.Summary, "proposal", "lesson", 1)
	}
	if s.Source == "process_observation" || s.Folder == "proposals" { // it is in a person's own words
		return cmp.Or(s.Summary, s.Name)
	}
	bySource := map[string]string{"person": "Written by a person", "live": "The agent's own corrections", "restore": "Set aside by a reset"}
	return cmp.Or(capital(s.Summary), bySource[s.Source], s.Name)
}

// stagedNamed returns the review that a request names. The name must be that
// of a staged file, and never any other path, as it may be on the command line.
func stagedNamed(c *call) (stagedFile, error) {
	staged, err := lessons.ListStaging(c.ctx, c.backend.Project, scopeIn(c), "")
	for _, file := range staged {
		if file.Path() == c.Field("name") && len(file.Items) > 0 && (file.Folder == "reviews" || file.Folder == "saved") {
			return stagedFile{file}, nil
		}
	}
	gone := problem.Changed("no lessons are staged as "+text.Clip(c.Field("name"), 80), "someone may have saved, discarded or reset them")
	return stagedFile{}, cmp.Or(err, gone)
}

// shownFindings bounds the findings on a staged file's page. The file itself has all.
const shownFindings = 50

func stagedFilePage(c *call) error {
	file, err := lessons.ReadStaged(c.ctx, c.backend.Project, scopeIn(c), c.Field("name"))
	if err != nil {
		return err
	}
	return c.render("staged", stagedFile{file.Staged}.Title(), map[string]any{
		"File": stagedFile{file.Staged}, "Says": file, "Scope": scopeIn(c).Scope,
		"Findings": pageOf(file.Findings, shownFindings, c.number("page", 1)),
	})
}

func stagedSourcePage(c *call) error {
	file, err := lessons.ReadStaged(c.ctx, c.backend.Project, scopeIn(c), c.Field("name"))
	if err != nil {
		return err
	}
	lines := diffRows("@@ -1 +1 @@\n " + strings.ReplaceAll(strings.TrimRight(file.Text, "\r\n"), "\n", "\n "))
	return c.render("staged_source", c.Field("name"), pageOf(lines, rowsPerPage, c.number("page", 1)))
}

func editLessonPage(c *call) error {
	file, err := stagedNamed(c)
	if err != nil {
		return err
	}
	item := c.number("item", 0)
	if item < 0 || item >= len(file.Items) {
		return problem.Changed(fmt.Sprintf("%s has no lesson %d", file.Name, item), "someone may have discarded it")
	}
	return c.render("lesson_edit", "Edit a staged lesson", map[string]any{
		"Lesson": file.Lessons()[item], "Scope": scopeIn(c).Scope, "Categories": lessonfile.Categories,
	})
}

func editLesson(c *call) error {
	if _, err := stagedNamed(c); err != nil {
		return err
	}
	if !slices.Contains(lessonfile.Categories, lessonfile.Category(c.Sent("category"))) {
		return problem.New("a lesson needs a category", "choose one of the three")
	}
	done, err := lessons.Edit(c.ctx, c.backend.Project, lessons.EditRequest{
		InScope: scopeIn(c), Name: c.Field("name"), Was: c.Sent("was"), Text: c.Sent("words"), Category: c.Sent("category"),
	})
	if err != nil {
		return err
	}
	return showOutcome(c, done)
}

// OriginOf returns the turn that a finding is about.
func (*call) OriginOf(f rules.Finding) *lessonfile.Origin {
	return &lessonfile.Origin{Conversation: f.Conversation, File: f.File, Line: f.Line, Turn: f.Turn}
}
