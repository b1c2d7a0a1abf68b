package taint

import (
	"cmp"
	"path"
	"strings"

	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/syntax"
)

// This file follows strings and commands that are built up call by call, or that a library splits into words.

// builderOf returns what a chain of calls such as b.append(x).append(y) adds to.
func (r *run) builderOf(n *syntax.Node) *syntax.Node {
	for n.Is(syntax.Call) && n.Target.Is(syntax.Member) {
		entry := r.target(n).entry
		if entry == nil || entry.Carrier == nil || entry.Carrier.Into != "self" {
			break
		}
		n = n.Target.Target
	}
	return n
}

// concatenated joins the arguments of a call into one string.
func (r *run) concatenated(c *invocation, given []argument) *Value {
	pieces := make([]piece, len(given))
	for i, part := range given {
		pieces[i] = r.piece(part.node, part.value)
	}
	return r.composed(c.node, pieces)
}

// joinsText tells Rust's join of strings from that of paths, by a separator that no folder would be named.
func (r *run) joinsText(given []argument) bool {
	isSeparator := len(given) == 2 && given[1].node.Is(syntax.String) && strings.Trim(given[1].node.Text, " ,;&|/\t\n") == ""
	return isSeparator && r.Function.File.Language == syntax.Rust
}

// commandText judges a command whose words come as one string, or else as a list.
// The first place is that of the words, and the others are where the program may be.
func (r *run) commandText(c *invocation, places []string, site Site) {
	words := r.placed(c, cmp.Or(places...))
	if words.value == nil {
		return
	}
	var given []argument
	program := ""
	for _, place := range places[min(1, len(places)):] {
		if named := r.placed(c, place); named.node != nil && given == nil {
			given = append(given, named)
			program = r.textOf(named.node, named.value)
		}
	}
	if words.node.Is(syntax.List) || words.value.fields["0"] != nil {
		r.command(c, append(given, words), site)
	} else {
		r.splitIntoWords(site, program, words.value)
	}
}

// placed returns the argument at a place, or the first if there is none. Unlike at, it also finds the node of a keyword.
func (r *run) placed(c *invocation, place string) argument {
	given := c.at(cmp.Or(place, "0"))
	if given.node == nil {
		given.node = r.node(c.node).Get(place).Node
	}
	return given
}

// splitIntoWords notes a string that becomes a program's arguments, or the script of a shell.
func (r *run) splitIntoWords(site Site, program string, line *Value) {
	first, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(program+" "+line.text)), " ")
	if r.Library.Words("shells")[path.Base(first)] || takesScript(first) {
		r.arrive("shell", site, line.flat())
		return
	}
	r.arrive("argv", site, line.flat().marked(library.Split, Step{}))
}

// pathPrefixed is prefixed for a test that compares whole parts of a path, so that no look-alike folder passes it.
func (r *run) pathPrefixed(n *syntax.Node, tested *Value, prefix argument) *Value {
	known := r.textOf(prefix.node, prefix.value)
	isFolder := known == "" || len(known) > 1 && known[0] == '/'
	if !isFolder {
		return r.prefixed(n, tested, prefix)
	}
	return &Value{plain: true, whenTrue: r.proves(n, PrefixCheck, tested, library.InsideAsWritten|library.Host)}
}
