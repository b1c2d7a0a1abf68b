package change

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"runtime"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/review/extract"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/fact"
)

// Why a path was not reviewed as part of the agent. Areas are reasons too.
const (
	Excluded      = "excluded"
	NotAgent      = "not an agent file"
	OtherLanguage = "in another language"
	Generated     = "generated"
	Absent        = "not in this clone"
	Binary        = "binary"
	Submodule     = "submodule"
	Installed     = "installed packages"
	Link          = "symbolic link"
)

// load reads, in parallel and with the function one, each path that has not been read yet.
func (b *builder) load(ctx context.Context, paths []string, one func(context.Context, string) (*file, error)) ([]*file, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		seen := b.seen[name]
		b.seen[name] = true
		return seen
	})
	b.toLoad.Add(int64(len(paths)))
	files := make([]*file, len(paths))
	group, ctx := work.NewGroup(ctx, runtime.GOMAXPROCS(0))
	for i, name := range paths {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			err := work.Contain(func() (err error) {
				files[i], err = one(ctx, name)
				return err
			})
			if b.Progress != nil {
				b.Progress(int(b.loaded.Add(1)), int(b.toLoad.Load()))
			}
			if _, panicked := errors.AsType[*work.Panic](err); panicked {
				files[i] = &file{head: version{path: name, exists: true, skip: unread(name, extract.Failure(err))}}
				return nil
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, f := range files {
		b.seen[paths[i]] = !f.identical // an identical file is read again if something links to it
	}
	return files, nil
}

// content is what a tree holds at a path.
type content struct {
	mode  snapshot.Mode
	data  []byte
	fault error // the file is too large, or may not be read
}

// fetch reads a path. A folder counts as missing, unless it is one of installed packages in an audit.
func (b *builder) fetch(tree snapshot.Tree, name string) (content, error) {
	mode, err := snapshot.Stat(tree, name)
	if mode == snapshot.Dir && (!b.Audit || !extract.IsInstalled(name)) {
		mode = snapshot.Missing
	}
	c := content{mode: mode}
	if err != nil || mode != snapshot.File && mode != snapshot.Link || b.isExcluded(name) {
		return c, err
	}
	c.data, err = tree.Read(name)
	if errors.Is(err, fs.ErrNotExist) { // an editor's scratch file, gone since its folder was listed
		return content{mode: snapshot.Missing}, nil
	}
	// A partial clone may lack some files, and the others can still be reviewed.
	_, absent := errors.AsType[*text.Error](err)
	if absent || errors.Is(err, snapshot.ErrTooLarge) || errors.Is(err, fs.ErrPermission) {
		c.fault, err = err, nil
	}
	return c, err
}

// loadChanged interprets both sides of a path, unless they are identical.
func (b *builder) loadChanged(ctx context.Context, name string) (*file, error) {
	was, err := b.fetch(b.Base, name)
	if err != nil {
		return nil, err
	}
	now, err := b.fetch(b.Head, name)
	if err != nil {
		return nil, err
	}
	wasRead := was.mode == snapshot.Missing || was.data != nil && was.fault == nil
	isSame := wasRead && now.fault == nil && was.mode == now.mode && bytes.Equal(was.data, now.data)
	if isSame && !b.relinked[name] {
		return &file{identical: true}, nil
	}
	f := &file{}
	// A change is often one large file, so its sides are read at once.
	waitForBase := work.Start(func() (version, error) { return b.interpret(ctx, b.Base, name, was) })
	f.head, err = b.interpret(ctx, b.Head, name, now)
	var baseErr error
	f.base, baseErr = waitForBase()
	return f, cmp.Or(baseErr, err)
}

// loadUnchanged interprets a path once, for both sides.
func (b *builder) loadUnchanged(ctx context.Context, name string) (*file, error) {
	c, err := b.fetch(b.Head, name)
	if err != nil {
		return nil, err
	}
	f := &file{readOnce: true}
	f.head, err = b.interpret(ctx, b.Head, name, c)
	f.base = f.head
	// Links depend on the tree around them.
	hasLinks := len(fact.Only[*fact.Skill](f.head.Facts))+len(fact.Only[*fact.Component](f.head.Facts)) > 0
	if err == nil && hasLinks && !b.Audit {
		f.base, err = b.interpret(ctx, b.Base, name, c)
	}
	return f, err
}

func (b *builder) isNamed(name string) bool { return slices.Contains(b.Named, name) }

// isExcluded reports whether septet.yaml excludes a path. Naming an excluded path on the command line overrides that.
func (b *builder) isExcluded(name string) bool {
	return b.Settings.Config.Exclude.Match(name) && !slices.ContainsFunc(b.Named, func(named string) bool {
		return snapshot.Under(name, named) && b.Settings.Config.Exclude.Match(named)
	})
}

// interpret turns what a tree holds at a path into facts, or into a reason to skip it.
func (b *builder) interpret(ctx context.Context, tree snapshot.Tree, name string, c content) (version, error) {
	v := version{path: name, exists: c.mode != snapshot.Missing, skip: fact.Skip{File: name}}
	switch {
	case !v.exists:
	case b.isExcluded(name):
		v.skip.Reason = Excluded
	case c.mode == snapshot.Dir:
		v.skip.Reason = Installed
	case c.mode == snapshot.Submodule:
		v.skip.Reason = Submodule
	case c.mode == snapshot.Link:
		return b.followLink(ctx, tree, v)
	default:
		return b.extract(ctx, tree, v, c)
	}
	return v, nil
}

// readFault says why content cannot be interpreted, given the error of decoding it. It returns nil if it can be.
func (c content) readFault(notText error) *text.Error {
	missing, absent := errors.AsType[*text.Error](c.fault)
	switch {
	case absent:
		return problem.New(Absent, missing.Hint)
	case errors.Is(c.fault, fs.ErrPermission):
		return problem.New("permission denied", "make it readable")
	case errors.Is(notText, text.ErrEncoding):
		return problem.New(notText.Error(), text.EncodingHint)
	case notText != nil:
		return problem.New(Binary, text.EncodingHint)
	case c.fault != nil:
		return problem.New(c.fault.Error(), "split it, or list it under exclude in septet.yaml")
	}
	return nil
}

// extract fills in a version from the content of a plain file.
func (b *builder) extract(ctx context.Context, tree snapshot.Tree, v version, c content) (version, error) {
	exists := existsIn(tree)
	decoded, err := decode(v.path, c.data)
	fault := c.readFault(err)
	if errors.Is(err, text.ErrEncoding) {
		err = nil // its ASCII is still searched for secrets
	} else if err != nil {
		decoded = withoutNULs(c.data)
	}
	imported := b.imported[tree][v.path]
	area := b.areaByContent(v.path, decoded)
	if imported {
		area = ""
	} else if tree == b.Base && b.newlyUsed[v.path] {
		area = b.areas.Of(v.path)
	}
	if err == nil {
		v.Result, err = extract.File(ctx, extract.Input{
			Path:        v.path,
			Text:        decoded,
			Imported:    imported,
			Program:     b.programs[tree],
			Exists:      exists,
			Thorough:    !b.Audit && !b.totalling,
			SecretsOnly: area != "" || fault != nil,
		}, b.Settings)
		if err != nil {
			return v, err
		}
		v.inArea = area != ""
		v.isProgram = area == "" && extract.IsProgram(v.path, decoded)
		v.agentLike = v.inArea && tree == b.Head && b.isAgentLike(v.path, decoded)
		v.hasSigns = len(v.Gaps) > 0 && extract.HasSigns(decoded)
	}
	if fault != nil {
		isAbsentSource := fault.Cause == Absent && code.IsSource(v.path)
		v.Fault = fault
		v.Agent = area == "" && (isAbsentSource || extract.LooksLikeAgent(v.path, decoded, b.Settings.Config))
	}
	switch {
	case v.Fault != nil && (v.Agent || b.isNamed(v.path) && extract.MayHoldFacts(v.path, b.Settings.Config)):
		v.skip = unread(v.path, v.Fault)
	case fault != nil:
		v.skip.Reason = fault.Cause
	case area != "":
		v.skip.Reason = area
	case v.Generated:
		v.skip.Reason = Generated
	case v.isProgram && !code.IsSource(v.path):
		v.skip.Reason = OtherLanguage
	default:
		v.skip.Reason = NotAgent
	}
	if !b.needsText(v) {
		v.Text = "" // an audit must not hold the whole repository in memory
	}
	assignPackage(v.Facts, exists)
	for _, other := range v.Others {
		assignPackage(other.Facts, exists)
	}
	return v, nil
}

// needsText reports whether a version's text is still to be quoted, or to be compared with the other side's.
func (b *builder) needsText(v version) bool {
	return v.Agent || v.Fault != nil || len(v.Facts) > 0 || (v.isProgram || b.ForReader) && !b.Audit && !b.totalling
}

func existsIn(tree snapshot.Tree) func(string) bool {
	return func(name string) bool {
		mode, _ := snapshot.Stat(tree, name) // a folder that cannot be listed holds nothing that could be used
		return mode != snapshot.Missing
	}
}

// decode reads source code whatever bytes it holds, unless NULs split the very words that make it an agent's.
func decode(name string, data []byte) (string, error) {
	decoded, err := text.Decode(data)
	if err == nil || !code.IsSource(name) {
		return decoded, err
	}
	if source := text.DecodeSource(data); extract.HasSigns(source) || !extract.HasSigns(withoutNULs(data)) {
		return source, nil
	}
	return "", err
}

// withoutNULs returns the start of a file that was not decoded, in which to look for the signs of an agent.
func withoutNULs(data []byte) string {
	return strings.ReplaceAll(string(data[:min(len(data), 1<<16)]), "\x00", "")
}
