package scope

import (
	"path"
	"sync"

	"github.com/septet/septet/internal/base/cache"
	"github.com/septet/septet/internal/code/syntax"
)

// Program is the source files of one tree. It is safe for concurrent use.
type Program struct {
	// Read returns a file's text with secrets masked, or false.
	Read func(path string) (string, bool)
	// Peek is Read without the masking, for text that no fact will quote.
	Peek func(path string) (string, bool)
	// List returns the names in a folder.
	List func(dir string) []string
	// Sources returns the paths of the project's own source, without its tests.
	Sources func() []string
	// Parsed may be shared with the program on the other side of a change.
	Parsed *Cache

	texts    sync.Map // by path
	modules  sync.Map // paths, by importing folder and name
	packages sync.Map // the file that declares each name, by folder
	methods  sync.Map // the files that define each method, by language
	outlines sync.Map // by path
	mentions sync.Map // the files that have to do with each name, by language
}

// Cache holds parsed files, so that one which is both read and imported is parsed once.
type Cache struct {
	// Folder, if set, keeps their trees for later runs.
	Folder cache.Folder

	mu    sync.Mutex
	files map[[2]string]func() *File
	held  int // bytes of source
}

// maxHeld bounds memory in an audit: a parsed file takes some thirty times its size.
const maxHeld = 4 << 20

// Parse is the package's Parse, done once for the same path and text.
func (c *Cache) Parse(name, source string) *File {
	key := [2]string{name, source}
	c.mu.Lock()
	get := c.files[key]
	if get == nil {
		c.held += len(source)
		if c.files == nil || c.held > maxHeld {
			c.files, c.held = map[[2]string]func() *File{}, len(source)
		}
		get = sync.OnceValue(func() *File { return resolved(name, source, c.tree(name, source)) })
		c.files[key] = get
	}
	c.mu.Unlock()
	return get()
}

func (c *Cache) tree(name, source string) syntax.File {
	// Go's own parser is as quick as the disk, and so is any on a short file.
	const short = 1500
	if len(source) < short || syntax.LanguageOf(name) == syntax.Go {
		return syntax.Parse(name, source)
	}
	entry := c.Folder.For(path.Ext(name), source)
	if encoded := entry.Get(); encoded != nil {
		return syntax.Decode(encoded)
	}
	tree := syntax.Parse(name, source)
	if entry.IsKept() && tree.Gaps == nil { // a gap may come of a lack of time
		entry.Put(tree.Encode())
	}
	return tree
}

// once computes a map's value for a key the first time that it is asked for.
func once[T any](m *sync.Map, key any, compute func() T) T {
	get, ok := m.Load(key)
	if !ok {
		get, _ = m.LoadOrStore(key, sync.OnceValue(compute))
	}
	return get.(func() T)()
}

// File returns a file of the program, or nil. A later call may parse it anew.
func (p *Program) File(name string) *File {
	source := once(&p.texts, name, func() string {
		if source, ok := p.Read(name); ok {
			return source
		}
		return ""
	})
	if source == "" {
		return nil
	}
	return p.Parsed.Parse(name, source)
}
