package review

import (
	"cmp"
	"context"
	"crypto/sha1"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/cache"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/project"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/project/git"
	"github.com/septet/septet/internal/reader"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/plan"
)

// Request says what to review.
type Request struct {
	Args   []string // a range, paths, or a range and then paths
	All    bool
	Staged bool
	Base   string // a revision or a folder
	// NamedByAgent means that an agent chose the paths or the base, which then cannot open what is ignored or excluded.
	NamedByAgent bool
	// Observed are logs on which the cost of a decision is measured.
	Observed []string
	// Pins, as NAME@VERSION, must be the versions in force.
	Pins     []string
	NoRecord bool
	// NoCache leaves even the cache as it is.
	NoCache bool
	Reader  reader.Options
	// Progress, if set, is told how many files have been read, of those known to be needed. Calls may overlap.
	Progress func(done, total int)
	// Job is the CI job that this runs in, if any.
	Job *Job
	// Submit, if set, has a server judge and record the change.
	Submit func(context.Context, *Submission) (*Result, error)
}

// NamesChange reports whether the request says what to review, or leaves that to be guessed.
func (r Request) NamesChange() bool { return len(r.Args) > 0 || r.choosesSides() }

// choosesSides reports whether a flag says what to compare.
func (r Request) choosesSides() bool { return r.All || r.Staged || r.Base != "" }

// Target is a request resolved to trees.
type Target struct {
	git.Comparison
	project.Checkout
	named []string
	// ignored are the files that git ignores, and that are reviewed only because they were named.
	ignored text.Set
	audit   bool
	// forReader means that the change is built with what a reader needs.
	forReader bool
	cache     cache.Folder
	progress  func(done, total int)
	// guessed means that the user did not say what to compare.
	guessed bool
	Notes   []string
	source  source
	Title   string
	// from is what git says of the change, once Origin has returned.
	from git.Origin
	// submitted stands in for the trees, on a server.
	submitted *Submission
	// madeUp stands in for git, in the demo.
	madeUp *git.Origin
	// inventory is the whole agent, if nothing differed.
	inventory []plan.Step
	// pushed is the last commit of a pull request, if this clone has it.
	pushed git.Stored
	// content waits for the digest of the change, which is "" if nothing differs.
	content func() (string, error)
}

// source is how a change was named, from any folder.
type source struct {
	Range  string   `json:"range,omitempty"`
	Base   string   `json:"base,omitempty"`
	Staged bool     `json:"staged,omitempty"`
	All    bool     `json:"all,omitempty"`
	Head   string   `json:"head,omitempty"` // the second of two folders
	Paths  []string `json:"paths,omitempty"`
}

// Request names the same change again, in the repository at root.
func (s source) Request(root string) Request {
	r := Request{Base: s.Base, Staged: s.Staged, All: s.All}
	if first := cmp.Or(s.Range, s.Head); first != "" {
		r.Args = []string{first}
	}
	for _, name := range s.Paths {
		r.Args = append(r.Args, filepath.Join(cmp.Or(s.Head, root), name))
	}
	return r
}

func openTarget(ctx context.Context, proj *project.Project, r Request) (t *Target, err error) {
	if r.All && (r.Staged || r.Base != "") {
		return nil, problem.New("--all compares nothing, so it takes neither --base nor --staged", "use one or the other")
	}
	t = &Target{source: source{Base: r.Base, Staged: r.Staged, All: r.All}, progress: r.Progress}
	start := proj.Dir
	if len(r.Args) > 0 && project.Exists(r.Args[0]) {
		start = project.FolderOf(r.Args[0])
	}
	if t.Checkout, err = proj.OpenAt(ctx, start); err != nil {
		return nil, err
	}
	if err := t.compare(r); err != nil {
		t.Close()
		return nil, err
	}
	t.source.Paths = t.named
	return t, nil
}

func (t *Target) compare(r Request) error {
	spec, paths := "", r.Args
	if len(paths) > 0 && !project.Exists(paths[0]) && t.Repo != nil && (IsDotted(paths[0]) || t.Repo.IsRange(paths[0])) {
		spec, paths = paths[0], paths[1:]
		t.source.Range = spec
	}
	switch {
	case spec != "" && r.choosesSides():
		return problem.New("a range says what to compare, so it takes none of --all, --base and --staged", "use one or the other")
	case project.IsFolder(r.Base) && !r.Staged && (!t.IsRange(r.Base) || IsDotted(r.Base) || strings.HasPrefix(r.Base, ".")):
		return t.compareFolders(r.Base, paths)
	case t.Repo == nil && needsGit(r, paths):
		return problem.New(
			"this is not a git repository, so there is no change to review",
			"septet review --all reviews the files as they are, and --base FOLDER compares them with another folder",
		)
	case t.Repo == nil:
		return t.auditFolder(paths)
	}
	isOpen := spec == "" && !r.choosesSides()
	if applies, err := t.follow(r.Job, isOpen); err != nil {
		return err
	} else if applies {
		return t.narrow(paths, false)
	}
	var comparison *git.Comparison
	var err error
	switch {
	case spec != "":
		comparison, err = t.Repo.Range(spec)
	case r.All:
		comparison, err = t.Repo.Everything()
	case r.Staged:
		comparison, err = t.Repo.Staged(r.Base)
	default:
		comparison, err = t.Repo.WorkingTree(r.Base)
	}
	if err != nil {
		return err
	}
	t.Comparison, t.audit, t.guessed = *comparison, r.All, isOpen
	switch {
	case t.guessed && t.BaseName == "HEAD":
		t.Notes = append(t.Notes, "no default branch was found, so earlier commits are not reviewed; name one with --base")
	case spec != "" && !IsDotted(spec) && !strings.HasPrefix(t.HeadCommit, spec):
		t.Notes = append(t.Notes, "this reviews only the commit at "+spec+"; to compare your work with it, use --base "+spec)
	}
	return t.narrow(paths, spec == "" && !r.Staged)
}

// needsGit reports whether a request asks for a comparison that only a repository can make.
func needsGit(r Request, paths []string) bool {
	if len(paths) == 0 {
		return !r.All
	}
	return r.Staged || r.Base != "" || !project.Exists(paths[0]) && IsDotted(paths[0])
}

// IsDotted reports whether an argument is written as a range, A..B or A...B.
func IsDotted(arg string) bool {
	return strings.Contains(arg, "..") && !strings.HasPrefix(filepath.ToSlash(arg), "../")
}

func (t *Target) compareFolders(base string, paths []string) (err error) {
	head := "."
	if len(paths) > 0 && project.IsFolder(paths[0]) {
		head, paths = paths[0], paths[1:]
	}
	t.Root = project.Absolute(head)
	t.BaseName = filepath.ToSlash(filepath.Clean(base))
	t.HeadName = filepath.ToSlash(filepath.Clean(head))
	was, now := snapshot.OpenFolder(project.Absolute(base)), snapshot.OpenFolder(t.Root)
	t.Base = was
	t.Head = now
	t.Target = was
	t.BaseStamps = was.Stamps(sha1.New)
	t.HeadStamps = now.Stamps(sha1.New)
	t.source.Base, t.source.Head = project.Absolute(base), t.Root
	if t.Paths, err = snapshot.Paths(t.Base, t.Head); err != nil {
		return err
	}
	return t.narrow(paths, false)
}

func (t *Target) auditFolder(paths []string) (err error) {
	t.Root, t.audit = rootFor(t.Dir, paths), true
	folder := snapshot.OpenFolder(t.Root)
	t.Base, t.Head, t.Target = snapshot.Memory(nil), folder, folder
	t.HeadName, t.HeadStamps = filepath.Base(t.Root), folder.Stamps(sha1.New)
	if len(paths) == 0 {
		paths = []string{"."}
	}
	if err := t.narrow(paths, false); err != nil {
		return err
	}
	t.Paths, err = filesAt(t.Head, t.named)
	return err
}

// rootFor chooses the root outside git: the folder named, if it is the only
// path and stands on its own; else the nearest folder that holds every path.
func rootFor(here string, paths []string) string {
	root := here
	isOutside := func(name string) bool {
		_, below := project.Relative(root, name)
		return !below
	}
	standsAlone := len(paths) == 1 && project.IsFolder(paths[0]) && !project.Exists(filepath.Join(here, config.FileName))
	if standsAlone || len(paths) > 0 && isOutside(paths[0]) {
		root = project.FolderOf(project.Absolute(paths[0]))
	}
	for root != filepath.Dir(root) && slices.ContainsFunc(paths, isOutside) {
		root = filepath.Dir(root)
	}
	// A file in a folder such as .claude is known by that folder's name.
	for up, climbed := root, 0; climbed < 3; up, climbed = filepath.Dir(up), climbed+1 {
		if _, ok := extract.AssistantFolder(filepath.Base(up) + "/file"); ok {
			return filepath.Dir(up)
		}
	}
	return root
}

// narrow keeps only the named paths. With fromDisk, one that git ignores is read all the same.
func (t *Target) narrow(paths []string, fromDisk bool) error {
	for _, given := range paths {
		name, below := project.Relative(t.Root, given)
		if !below {
			return problem.InFile(given, "lies outside "+t.Root, "review one repository at a time")
		}
		inHead, err := snapshot.Stat(t.Head, name)
		inBase, baseErr := snapshot.Stat(t.Base, name)
		switch {
		case cmp.Or(err, baseErr) != nil:
			return cmp.Or(err, baseErr)
		case inHead == snapshot.Missing && fromDisk && project.Exists(given):
			if err := t.addFromDisk(name); err != nil {
				return err
			}
		case inHead == snapshot.Missing && inBase == snapshot.Missing:
			return problem.InFile(
				given,
				"no such file, folder or revision",
				"check the spelling; a range is written A..B or A...B, and comes before any path",
			)
		}
		t.named = append(t.named, name)
	}
	if len(t.named) > 0 {
		t.Paths = slices.DeleteFunc(t.Paths, func(changed string) bool {
			return !slices.ContainsFunc(t.named, func(name string) bool { return snapshot.Under(changed, name) })
		})
	}
	return nil
}

func (t *Target) addFromDisk(name string) error {
	folder := snapshot.OpenFolder(t.Root)
	files, err := filesAt(folder, []string{name})
	edits := map[string]snapshot.Mode{}
	if t.ignored == nil {
		t.ignored = text.Set{}
	}
	for _, file := range files {
		t.ignored[file] = true
		edits[file], _ = snapshot.Stat(folder, file) // just listed
	}
	t.Head = snapshot.NewOverlay(t.Head, edits, folder.Read)
	t.Paths = append(t.Paths, files...)
	return err
}

// filesAt lists the named files and what lies in the named folders. A folder
// of installed packages stands for all that is in it.
func filesAt(tree snapshot.Tree, names []string) ([]string, error) {
	var files []string
	for _, name := range names {
		if mode, err := snapshot.Stat(tree, name); err != nil {
			return nil, err
		} else if mode != snapshot.Dir {
			files = append(files, name)
		}
		err := snapshot.Walk(tree, name, func(file string, mode snapshot.Mode) bool {
			if mode != snapshot.Dir || extract.IsInstalled(file) {
				files = append(files, file)
			}
			return !extract.IsInstalled(file)
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Resolve returns a change that has some content, with its digest, or else ErrEmpty. The caller must close it.
func Resolve(ctx context.Context, proj *project.Project, r Request) (t *Target, digest string, err error) {
	if t, err = openTarget(ctx, proj, r); err != nil {
		return nil, "", err
	}
	if err = t.settle(ctx); err == nil {
		if digest, err = t.content(); err != nil {
			err = unidentified(err)
		} else if digest == "" {
			err = ErrEmpty
		}
	}
	if err != nil {
		t.Close()
	}
	t.Notes = secret.MaskAll(t.Notes) // the gate shows them with no review
	return t, digest, err
}

// ErrEmpty means that a change has no content.
var ErrEmpty = problem.New(
	"nothing differs, so there is no proposal",
	"name a change as to septet review, or a proposal from septet gate list",
)

// DigestOf returns the digest of a change here, by which a server knows it.
func DigestOf(ctx context.Context, proj *project.Project, r Request) (string, error) {
	t, digest, err := Resolve(ctx, proj, r)
	if err == nil {
		t.Close()
	}
	return digest, err
}
