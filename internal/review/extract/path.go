package extract

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

var (
	clientFolders = text.SetOf(`.claude .claude-plugin .codex .gemini .cursor .windsurf .roo .kiro .continue .opencode .amazonq .qwen
		.agents .clinerules .junie .factory .zed .goose`)
	clientFiles = text.SetOf(`.mcp.json mcp.json .mcp.jsonc mcp.jsonc claude_desktop_config.json mcp_config.json mcp_settings.json
		cline_mcp_settings.json opencode.json opencode.jsonc gemini-extension.json .claude.json managed-settings.json
		.aider.conf.yml .roomodes`)
	// settingsStems name a client's files only inside one of its folders.
	settingsStems    = text.SetOf("settings settings_local config hooks cli cli_config permissions sandbox")
	instructionFiles = text.SetOf(`AGENTS.md AGENT.md AGENTS.override.md CLAUDE.md CLAUDE.local.md GEMINI.md QWEN.md WARP.md SOUL.md
		copilot-instructions.md .cursorrules .windsurfrules .clinerules .goosehints .roorules`)
)

func isClientFolder(folder string) bool { return clientFolders[folder] }

// isClientFile reports whether a structured file is a client's own by its name.
func isClientFile(name string) bool {
	folder := path.Base(path.Dir(name))
	above := path.Base(path.Dir(path.Dir(name)))
	isCopilots := above == ".github" && extensionOf(name) == ".json" && (folder == "hooks" || folder == "copilot")
	return isCopilots || clientFiles[path.Base(name)] || clientFolders[folder] && settingsStems[stemOf(name)] ||
		(folder == "agents" || folder == "policies") && clientFolders[above]
}

// isInstructions reports whether a file has a name that coding agents load as their standing instructions.
func isInstructions(name string) bool {
	base := path.Base(name)
	return instructionFiles[base] || instructionFiles[strings.TrimSuffix(base, ".MD")+".md"] || name == "agents.md" || name == "claude.md"
}

// Assistant starts the id of the coding assistant that works in a folder. That folder follows it.
const Assistant = "assistant:"

// AssistantFolder returns the folder whose coding assistant a file configures, and false if it configures none.
func AssistantFolder(name string) (string, bool) {
	steps := strings.Split(name, "/")
	for i, folder := range steps[:len(steps)-1] {
		if clientFolders[folder] || folder == ".github" || folder == ".vscode" {
			return path.Clean(path.Join(steps[:i]...)), true
		}
	}
	return path.Dir(name), isInstructions(name) || clientFiles[path.Base(name)]
}

func extensionOf(name string) string { return strings.ToLower(path.Ext(name)) }

// stemOf returns a file's name without its last extension, in snake case.
func stemOf(name string) string {
	return text.Snake(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

var lockfiles = text.SetOf("package-lock.json npm-shrinkwrap.json pnpm-lock.yaml packages.lock.json conda-lock.yml")

// IsLockfile goes by the package managers' exact names, so that no other file can hide behind one like them.
func IsLockfile(name string) bool { return lockfiles[path.Base(name)] }

// maxSkillDepth is how far below its SKILL.md a skill's files are looked for.
const maxSkillDepth = 4

// SkillOf returns the SKILL.md that a file belongs to, or "".
func SkillOf(name string, exists func(string) bool) string {
	for range maxSkillDepth {
		name = path.Dir(name)
		if skill := path.Join(name, "SKILL.md"); exists(skill) {
			return skill
		}
		if name == "." {
			break
		}
	}
	return ""
}
