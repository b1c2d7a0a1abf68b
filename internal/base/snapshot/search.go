package snapshot

// Searcher is a tree that has a faster way to look through many files than reading each.
type Searcher interface {
	Search(names []string, matches func(name string, data []byte) bool) ([]string, error)
}

// Search returns the named files whose content matches. One that cannot be read
// is among them, so that whoever reads it next finds out why.
func Search(t Tree, names []string, matches func(name string, data []byte) bool) ([]string, error) {
	if searcher, ok := t.(Searcher); ok && len(names) > 0 {
		return searcher.Search(names, matches)
	}
	return readEach(t, names, matches), nil
}

func readEach(t Tree, names []string, matches func(name string, data []byte) bool) (found []string) {
	for _, name := range names {
		if data, err := t.Read(name); err != nil || matches(name, data) {
			found = append(found, name)
		}
	}
	return found
}

// Search implements Searcher.
func (o *Overlay) Search(names []string, matches func(name string, data []byte) bool) ([]string, error) {
	var edited, kept []string
	for _, name := range names {
		if _, ok := o.edits[name]; ok || o.under == nil {
			edited = append(edited, name)
		} else {
			kept = append(kept, name)
		}
	}
	found, err := Search(o.under, kept, matches)
	return append(found, readEach(o, edited, matches)...), err
}
