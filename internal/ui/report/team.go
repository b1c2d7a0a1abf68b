package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// Team lists what an admin has set.
func Team(w io.Writer, team *team.Overview, options Options) error {
	t := newTerminal(w, options)
	heading := func(title string, count int, command string) {
		t.styled("", bold, title)
		if count == 0 {
			t.printf("  none; septet team %s adds one", command)
		}
	}
	heading("Repositories", len(team.Repositories), "repository")
	for _, r := range team.Repositories {
		t.printf("  %s", repositoryLine(r))
	}
	heading("People", len(team.People), "person")
	for _, p := range team.People {
		t.printf("  %s", personLine(p))
	}
	heading("Tokens", len(team.Tokens), "token")
	for _, token := range team.Tokens {
		t.printf("  %s", tokenLine(token))
	}
	return t.flush()
}

func writeLine(w io.Writer, format string, args ...any) error {
	t := newTerminal(w, Options{})
	t.printf(format, args...)
	return t.flush()
}

// Repository writes a repository's settings, and its webhook's secret if that is new.
func Repository(w io.Writer, r roster.Repository, _ Options) error {
	if r.WebhookSecret != "" {
		return writeLine(w, "%s\nthe webhook's secret, shown only now: %s", repositoryLine(r), r.WebhookSecret)
	}
	return writeLine(w, "%s", repositoryLine(r))
}

// Person writes someone's roles.
func Person(w io.Writer, p roster.Person, _ Options) error {
	return writeLine(w, "%s", personLine(p))
}

// Token writes whom a token stands for.
func Token(w io.Writer, token roster.Token, _ Options) error {
	return writeLine(w, "%s", tokenLine(token))
}

// Secret writes only a new token's secret, for a script to take.
func Secret(w io.Writer, token roster.Token, _ Options) error {
	return writeLine(w, "%s", token.Secret)
}

// Receipt writes what a scan has sent. One that names no repository reached no server.
func Receipt(w io.Writer, r *team.Receipt, _ Options) error {
	what := text.Count(r.Conversations, "conversation")
	if r.Signals > 0 {
		what += " and " + text.Count(r.Signals, "signal")
	}
	what += " from " + text.Count(len(r.Coverage.Read), "file")
	if len(r.Coverage.Skipped) > 0 {
		what += fmt.Sprintf(" (%d skipped, which --json lists)", len(r.Coverage.Skipped))
	}
	if r.Repository == "" {
		return writeLine(w, "Read %s. Nothing was sent.", what)
	}
	return writeLine(w, "Sent %s to %s, where they are being scanned.", what, r.Repository)
}

// Erased writes what an erasure deleted.
func Erased(w io.Writer, e *team.Erased, _ Options) error {
	if *e == (team.Erased{}) {
		return writeLine(w, "Nothing is stored under that scope. Give it in full, and not masked as the pages show it.")
	}
	return writeLine(w, "Erased %s and %s.", text.Count(e.Conversations, "conversation"), text.Count(e.Traces, "trace"))
}

func listed[T any](items []T) string {
	var names []string
	for _, item := range items {
		names = append(names, fmt.Sprint(item))
	}
	return strings.Join(names, ", ")
}

func repositoryLine(r roster.Repository) string {
	settings := []string{"conversations are kept for good"}
	if r.RetentionDays > 0 {
		settings[0] = "conversations are kept for " + text.Count(r.RetentionDays, "day")
	}
	if r.Solo {
		settings = append(settings, "solo")
	}
	for _, need := range r.Require {
		settings = append(settings, need.Role+" must approve "+cmp.Or(listed(need.Paths), "everything"))
	}
	if r.Rules != "" {
		settings = append(settings, "scans by its own rules")
	}
	if r.Webhook != "" {
		settings = append(settings, "tells "+r.Webhook)
	}
	return r.Name + ": " + strings.Join(settings, "; ")
}

func personLine(p roster.Person) string {
	var grants []string
	for _, repository := range slices.Sorted(maps.Keys(p.Roles)) {
		grants = append(grants, listed(p.Roles[repository])+strings.Replace(" in "+repository, " in "+roster.Everywhere, " everywhere", 1))
	}
	name := p.Email
	if len(p.Aliases) > 0 {
		name += " (also " + listed(p.Aliases) + ")"
	}
	return name + ": " + cmp.Or(strings.Join(grants, "; "), "no role")
}

func tokenLine(t roster.Token) string {
	line := fmt.Sprintf("%s %s: %s", t.ID, t.Name, cmp.Or(t.Email, listed(t.Roles)+" in "+t.Repository))
	switch {
	case !t.Revoked.IsZero():
		return line + "; revoked on " + t.Revoked.Format(time.DateOnly)
	case !t.Expires.IsZero():
		return line + "; until " + t.Expires.Format(time.DateOnly)
	}
	return line
}
