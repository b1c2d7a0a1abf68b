package store

import "slices"

// Layout says how one kind of project keeps its lessons. Whatever differs between the kinds is here.
type Layout struct {
	// NeedsScope means that a command has to say whose lessons it means. Otherwise they are the global ones.
	NeedsScope bool
	// KeepsLogs means that the workspace holds its own conversations, by scope.
	KeepsLogs bool
	// HasFixedFiles means that the agent reads a fixed set of files, so that one which Septet created would go unread.
	HasFixedFiles bool
	// IgnoresStaging means that Septet keeps a scope's staging out of git.
	IgnoresStaging bool
	// AlreadyLoaded says that lessons reach the agent with nothing to set up, or is "".
	AlreadyLoaded string
	// TrainingDir is the folder under the root that holds each scope's training examples, or "" if they are printed.
	TrainingDir string

	// scopeFlag names a scope other than the global one on the command line.
	scopeFlag string
	// scopesFolder is under the data's folder, and templateScope is a folder in it that is no scope.
	scopesFolder, templateScope string
	// learningDir is under the root. It holds the global lessons, the skills and the capabilities.
	learningDir string
	// globalCap is 0 if the global lessons have the same cap as any others.
	globalCap int
	// prompts are patterns for the files that the agent may read.
	prompts []string
	// hasUnlockedWriter means that another program writes lessons, and takes no lock.
	hasUnlockedWriter bool
	// mayBeNested means that the workspace may lie inside a repository whose septet.yaml applies to it.
	mayBeNested bool
}

var mainPrompts = []string{
	"AGENTS.md", "CLAUDE.md", "GEMINI.md", "prompts/system*.md", "prompts/system*.txt", "prompts/*.md", "prompts/*.txt",
}

// plainLayout is that of any project with a septet.yaml, a lessons.md or a coding agent's instructions.
var plainLayout = Layout{
	IgnoresStaging: true,
	scopeFlag:      "--scope",
	scopesFolder:   "scopes",
	prompts: append(slices.Clip(mainPrompts),
		"SOUL.md", "system*.md", "system*.txt", "prompt.md", "prompt.txt", ".github/copilot-instructions.md", ".claude/CLAUDE.md",
		".claude/rules/*.md", ".cursor/rules/*.mdc"),
}

// flag returns the arguments that name a scope on the command line, with a space before them, or "" if none is needed.
func (l Layout) flag(scope string) string {
	switch {
	case scope != Global:
		return " " + l.scopeFlag + " " + scope
	case l.NeedsScope:
		return " --scope " + scope
	}
	return ""
}
