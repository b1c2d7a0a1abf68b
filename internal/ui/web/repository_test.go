//go:build unix

package web_test

import (
	"net/http"
	"path/filepath"
	"testing"
)

func TestAChangeIsNeverFiledUnderAnotherRepository(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		p.change("kind", "Thank the customer.")
		unnamed := func(token string) project { return c.withToken(token).with("SEPTET_REPOSITORY=") }
		ci := unnamed(c.ci)
		p.says(ci.run(2, "septet", "review"), "no origin", "SEPTET_REPOSITORY")

		p.run(0, "git", "remote", "add", "origin", "https://example.invalid/unknown.git")
		for _, command := range [][]string{{"review"}, {"gate", "check"}, {"gate", "list"}, {"ledger", "verify"}} {
			p.says(ci.run(2, append([]string{"septet"}, command...)...), "example.invalid/unknown", shop)
		}
		c.call(http.StatusForbidden, c.ci, http.MethodPost, "/api/v1/reviews", c.submission(), "Septet-Origin", other)
		// Logs are sent from anywhere, but for a clone of another of the server's repositories.
		unnamed(c.sender).run(0, "septet", "scan", exampleLog(), "--server", c.url)
		p.run(0, "git", "remote", "set-url", "origin", "git@example.invalid:other.git")
		p.says(unnamed(c.sender).run(2, "septet", "scan", exampleLog(), "--server", c.url), other)

		// Settings that were copied with the token, and a path from outside the clone, get no further.
		p.says(c.withToken(c.ci).run(2, "septet", "review"), other, shop)
		outside := ci
		outside.dir = t.TempDir()
		p.says(outside.run(2, "septet", "review", filepath.Join(p.dir, "prompts")), other)
		if filed := c.rows("septet_entries"); filed != 0 {
			t.Fatalf("%d entries were filed", filed)
		}

		p.run(0, "git", "remote", "set-url", "origin", "https://mirror.example.invalid/shop.git")
		c.withToken(c.ci).review(0)
		p.run(0, "git", "remote", "set-url", "origin", "git@example.invalid:shop.git")
		ci.review(0)
		const typed = "example.invalid/Jam/Agent.git"
		c.team("repository", typed)
		p.run(0, "git", "remote", "set-url", "origin", "https://example.invalid/Jam/Agent")
		unnamed(c.team("token", "jam", "--repository", typed, "--role", "submitter")).review(0)
	})
}
