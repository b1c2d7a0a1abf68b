package lessonfile

import (
	"slices"
	"strings"
)

// Rebase makes in current the edit that turned before into after, line by line,
// so that whatever else has happened to the file stays. Doing it twice does
// nothing more, and swapping before and after undoes it.
func Rebase(before, after, current string) string {
	switch current {
	case before:
		return after
	case after:
		return current
	}
	want, d := openDocument(after), openDocument(current)
	// These count the copies of each line: before the edit, after it, and now.
	had, wanted, has := openDocument(before).counts(), want.counts(), d.counts()
	var emptied []string
	for i := 0; i < len(d.lines); i++ {
		key := d.key(i)
		if had[key] <= wanted[key] || has[key] <= wanted[key] {
			continue
		}
		if isTitle(key) {
			emptied = append(emptied, key) // others may have written under it since
			continue
		}
		d.lines = slices.Delete(d.lines, i, i+1)
		had[key]--
		has[key]--
		i--
	}
	at := 0 // just after the last line that the two have in common
	for i := range want.lines {
		key := want.key(i)
		if had[key] >= wanted[key] || has[key] >= wanted[key] {
			at = max(at, d.indexFrom(at, key)+1)
			continue
		}
		if i > 0 && want.key(i-1) == "" && at > 0 {
			at = d.afterBlank(at)
		}
		d.insert(at, want.lines[i])
		at++
		had[key]++
		has[key]++
	}
	for _, title := range emptied {
		d.dropIfEmpty(title)
	}
	return d.String()
}

// key returns a line in the form in which lines are compared.
func (d *document) key(i int) string { return strings.TrimSpace(d.plain(i)) }

// counts returns how often each line occurs, leaving out blank ones.
func (d *document) counts() map[string]int {
	counts := map[string]int{}
	for i := range d.lines {
		counts[d.key(i)]++
	}
	delete(counts, "")
	return counts
}

func (d *document) indexFrom(from int, key string) int {
	for i := from; key != "" && i < len(d.lines); i++ {
		if strings.Contains(d.lines[i], key[:1]) && d.key(i) == key {
			return i
		}
	}
	return -1
}

// afterBlank returns the place after a blank line at an index, which it adds if need be.
func (d *document) afterBlank(at int) int {
	if at == len(d.lines) || d.key(at) != "" {
		d.insert(at, "")
	}
	return at + 1
}

// dropIfEmpty removes a title that has only blank lines under it.
func (d *document) dropIfEmpty(title string) {
	start := d.indexFrom(0, title)
	end := start + 1
	for end < len(d.lines) && d.key(end) == "" {
		end++
	}
	if end == len(d.lines) && start > 0 && d.key(start-1) == "" {
		start--
	}
	if end == len(d.lines) || isTitle(d.key(end)) {
		d.lines = slices.Delete(d.lines, start, end)
	}
}

// Added returns the lines that after has, and before has not.
func Added(before, after string) (lines []string) {
	had := openDocument(before).counts()
	d := openDocument(after)
	for i := range d.lines {
		if key := d.key(i); had[key] > 0 {
			had[key]--
		} else if key != "" {
			lines = append(lines, key)
		}
	}
	return lines
}

// WasOverwritten reports whether current comes from a writer that read the file
// before an edit, and wrote after it: none of the edit is there, and something new is.
// A person who only takes the edit out, or rewords it, adds nothing of their own.
func WasOverwritten(before, after, current string) bool {
	added, removed := Added(before, after), Added(after, before)
	foreign := Added(before, current)
	has := openDocument(current).counts()
	keepsEdit := slices.ContainsFunc(added, func(line string) bool { return has[line] > 0 })
	if len(added)+len(removed) == 0 || len(foreign) == 0 || keepsEdit {
		return false
	}
	if len(added) == 0 {
		return !slices.ContainsFunc(removed, func(line string) bool { return has[line] == 0 })
	}
	theirs := NewCorpus(strings.Join(foreign, "\n"))
	return !slices.ContainsFunc(added, func(line string) bool {
		return slices.ContainsFunc(theirs.Compare(withTag(statementsIn(line)[0])), Match.IsRewording)
	})
}
