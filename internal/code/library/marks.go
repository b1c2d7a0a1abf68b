package library

// Marks say what has been done to a value on its way, and what has been checked about it.
type Marks uint64

// What a value has been made safe for.
const (
	Shell Marks = 1 << iota
	Flags
	SQL
	Code
	Path
	Host
	URLPart
	Secret
	Size

	// Checks that close only some of the ways out of a folder.

	NoParent
	NoAbsolute
	// InsideAsWritten and Inside compare a path with a folder: as it was given, and once ".." is resolved.
	InsideAsWritten
	Inside
	// LookAlike compares a path with a folder's name, which a sibling's name may start with too.
	LookAlike
	// Tested is a check that is not understood.
	Tested
	// Optional means that the configuration has switched the checks off, and Debug that it has switched debugging on.
	Optional
	Debug

	// LinksChecked means that the comparison with a folder came after links were resolved.
	LinksChecked

	// What has been done to it.

	Normalised
	LinksResolved
	Relative
	Split
	// Spliced values have other text around them, and Prefixed ones have some in front.
	Spliced
	Prefixed
	// Rooted values are joined below a folder, and Resets means that an absolute one would replace that folder.
	Rooted
	Resets
	InURLPath
	InQuery
	// InStatement values are part of text that reads as SQL.
	InStatement
	// Quoted values stand between quotes there.
	Quoted
	// Script is what a shell is told to run, and Option is where a program would read an option.
	Script
	Option
	// Part is a piece of the value, Hostname the piece that is a URL's host, and Derived what an unknown method made of it.
	Part
	Hostname
	Derived
	// Excepted means that a check has a way round it that looks intended: a setting, or a special case in the checking function.
	Excepted
)

// Listed is what a value is safe for once it is known to be one of a list.
const Listed = Shell | Flags | SQL | Code | Path | Host | URLPart

// Confining are the marks that keep a value from some sink, wholly or in part.
const Confining = Listed | NoParent | InsideAsWritten | Inside | LookAlike

// Protective are the marks that can only make a value safer.
const Protective = Normalised - 1

var safeNames = map[string]Marks{
	"shell": Shell, "flags": Flags, "sql": SQL, "code": Code, "path": Path, "host": Host, "url_part": URLPart,
	"secret": Secret, "size": Size, "any": Listed, "no_parent": NoParent, "no_absolute": NoAbsolute, "inside": InsideAsWritten,
	"something": Tested,
}

var shapeNames = map[string]Marks{
	"normalised": Normalised, "links_resolved": Normalised | LinksResolved, "relative": Normalised | Relative,
	"split": Split, "part": Part, "hostname": Part | Hostname,
}

// Has reports whether any of the marks is set.
func (m Marks) Has(some Marks) bool { return m&some != 0 }

// Implied adds the weaker checks that the marks make needless, so that two ways of checking a path have something in common.
func (m Marks) Implied() Marks {
	if m.Has(Path) {
		m |= Inside | NoParent | NoAbsolute
	}
	if m.Has(Inside) {
		m |= InsideAsWritten
	}
	if m.Has(InsideAsWritten) {
		m |= LookAlike
	}
	return m
}

func marksOf(names []string, known map[string]Marks) (marks Marks) {
	for _, name := range names {
		marks |= known[name]
	}
	return marks
}
