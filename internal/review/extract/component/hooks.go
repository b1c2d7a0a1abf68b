package component

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
)

var (
	events = strings.Fields(`PreToolUse PostToolUse PostToolUseFailure PostToolBatch PermissionRequest PermissionDenied Notification
		UserPromptSubmit UserPromptExpansion Stop StopFailure SubagentStart SubagentStop PreCompact PostCompact Elicitation
		ElicitationResult TeammateIdle TaskCreated TaskCompleted Setup InstructionsLoaded CwdChanged FileChanged ConfigChange
		WorktreeCreate WorktreeRemove SessionStart SessionEnd`)
	// gitEvents are taken for Claude Code's by mistake.
	gitEvents = text.SetOf("pre_commit post_commit pre_push")

	pluginRoot  = text.Pattern(`\$\{?CLAUDE_PLUGIN_ROOT\}?"?/([\w./-]+)(?:["'\s;]|$)`)
	projectRoot = text.Pattern(`(?:\$\{?CLAUDE_PROJECT_DIR\}?"?/|(?:^|\s)(?:\./)?)(\.claude/[\w./-]+\.(?:sh|py|[cm]?js|ts))(?:["'\s;]|$)`)
	// A command with one of these expects that its file may be missing, or makes it.
	toleratesAbsence = text.Pattern(`\[ |\btest -|\|\||>|\b(?:mkdir|touch|cd) `)
	relativeScript   = text.Pattern(`^(?:\w+ )?((?:\./)?[\w-]+/[\w./-]+\.\w+)`)
	permissionRule   = text.Pattern(`^(?:Bash|Read|Write|Edit)\([^|?]`)
)

// checkHooksFile checks a plugin's hooks/hooks.json.
func (c checker) checkHooksFile(root *document.Node, plugin string) {
	if root.Has("version") {
		return // Cursor and Copilot have a format of their own under the same name
	}
	hooks := root.Get("hooks")
	if hooks == nil && root.Get(events...) != nil {
		c.fault("missing hooks", root.Get(events...), `its events must stand inside "hooks"`)
	}
	c.checkHooks(hooks)
	c.linkRooted(root, pluginRoot, plugin)
	for n := range root.All() {
		script := relativeScript().FindStringSubmatch(n.Str())
		if n.Key == "command" && script != nil && c.Exists(path.Join(plugin, script[1])) {
			c.fault("relative "+script[1], n, script[1]+" is looked for in the user's project; start it with ${CLAUDE_PLUGIN_ROOT}/")
		}
	}
}

// checkHooks checks hooks that are listed by event.
func (c checker) checkHooks(hooks *document.Node) {
	c.expect(hooks, document.Object)
	for _, event := range hooks.Members() {
		if !slices.Contains(events, event.Key) {
			c.checkUnknownEvent(event)
			continue
		}
		c.expect(event, document.Array)
		for _, group := range event.Items() {
			c.checkGroup(event.Key, group)
		}
	}
}

// checkUnknownEvent notes only a plain mistake, since clients gain events with every release.
func (c checker) checkUnknownEvent(event *document.Node) {
	if meant := text.Nearest(event.Key, events, 2); meant != "" {
		c.fault("event "+event.Key, event, "there is no event "+event.Key+"; it is spelt "+meant)
	} else if gitEvents[text.Snake(event.Key)] {
		c.fault("event "+event.Key, event, "there is no event "+event.Key)
	}
}

func (c checker) checkGroup(event string, group *document.Node) {
	matcher := group.Get("matcher")
	c.expect(matcher, document.String)
	if permissionRule().MatchString(matcher.Str()) {
		const why = "because it is compared with the tool's name alone"
		c.fault("matcher "+matcher.Text, matcher, "the matcher "+matcher.Text+" never matches, "+why)
	}
	if !group.Get("hooks").Is(document.Array) {
		c.fault(event+" hooks", group, "each entry of "+event+` must list what it runs under "hooks"`)
	}
	for _, hook := range group.Get("hooks").Items() {
		switch kind := hook.Get("type").Str(); {
		case kind == "":
			c.fault(event+" hook type", hook, "a hook of "+event+" has no type")
		case (kind == "command" || kind == "prompt") && !hook.Has(kind):
			c.fault(event+" hook "+kind, hook, "a "+kind+" hook of "+event+" has no "+kind)
		}
	}
}

// linkRooted records the files that commands and their arguments name below a folder. written matches such a path.
func (c checker) linkRooted(within *document.Node, written func() *regexp.Regexp, folder string) {
	if within == nil {
		return
	}
	for n := range within.All() {
		if n.Key != "command" && n.Key != "args" {
			continue
		}
		for _, word := range n.OneOrMany() {
			match := written().FindStringSubmatch(word.Str())
			if match != nil && !toleratesAbsence().MatchString(word.Text) && snapshot.Inside(path.Join(folder, match[1])) {
				c.link(path.Join(folder, match[1]), word)
			}
		}
	}
}
