package approval

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/approval/ledger"
	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
)

const soloLine = "solo: true\n"

// InitSolo declares the project solo, in septet.yaml and on the record. It
// returns the file if it wrote it, and whether the declaration counts before it is merged.
func InitSolo(ctx context.Context, proj *project.Project) (written string, counts bool, err error) {
	counts, err = WithLedger(ctx, proj, func(ps *Proposals) (bool, error) {
		actor := ps.Person
		if written, err = declareSolo(proj, ps.Root); err != nil || actor == "" {
			return false, err
		}
		_, err := ps.Update(ctx, "", func(*gate.Proposal) ([]ledger.Draft, error) {
			return []ledger.Draft{{Event: gate.Event{Action: gate.Solo, Time: ps.Now(), Actor: actor}}}, nil
		})
		if err != nil {
			return false, err
		}
		return worksAlone(ctx, ps, actor)
	})
	return written, counts, err
}

func declareSolo(proj *project.Project, root string) (string, error) {
	was, err := os.ReadFile(filepath.Join(root, config.FileName))
	if os.IsNotExist(err) {
		return proj.CreateFile(root, config.FileName, []byte(strings.Replace(config.Starter, "# "+soloLine, soloLine, 1)))
	}
	c, err := config.Read(snapshot.OpenFolder(root))
	if err != nil || c.Solo {
		return "", err
	}
	line := soloLine
	if len(was) > 0 && was[len(was)-1] != '\n' {
		line = "\n" + line
	}
	if strings.Contains(string(was), "\r\n") {
		line = strings.ReplaceAll(line, "\n", "\r\n")
	}
	source, _ := text.Decode([]byte(string(was) + line)) // what is not text does not parse either
	if edited, err := config.Parse(source); err != nil || !edited.Solo || c.Document.Root.Has("solo") {
		return "", problem.InFile(
			config.FileName,
			"a line cannot simply be added to it, so it was left as it is",
			"set solo: true there, and run this again",
		)
	}
	return proj.ReplaceFile(root, config.FileName, was, append(slices.Clip(was), line...))
}

// worksAlone lets a lone developer approve the very change that declares the
// project solo. No commit can do it: it takes their word in the ledger, the file
// on their disk, and a default branch that nobody else has written to.
func worksAlone(ctx context.Context, ps *Proposals, actor string) (bool, error) {
	declared, err := ps.Proposal(ctx, "")
	if err != nil || !slices.ContainsFunc(declared.History, func(e gate.Event) bool { return e.Action == gate.Solo && e.Actor == actor }) {
		return false, err
	}
	if c, _ := config.Read(ps.Files()); c == nil || !c.Solo { // a broken file declares nothing
		return false, nil
	}
	if ps.Repo == nil {
		return true, nil
	}
	trunk, err := ps.Repo.Trunk()
	if err != nil {
		return false, err
	}
	everyone, err := ps.Repo.Contributors(trunk.Commit)
	return err == nil && !slices.ContainsFunc(everyone, func(who string) bool { return who != actor }), err
}
