package store

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/transcript/format/caresupport"
	"github.com/septet/septet/internal/lessons/lessonfile"
)

var careSupportLayout = Layout{
	NeedsScope:        true,
	KeepsLogs:         true,
	HasFixedFiles:     true,
	AlreadyLoaded:     "CareSupport's handler reads its lessons already",
	TrainingDir:       "fine-tuning/examples",
	scopeFlag:         "--family",
	scopesFolder:      "families",
	templateScope:     "template",
	learningDir:       "runtime/learning",
	globalCap:         50,
	prompts:           []string{"SOUL.md"}, // its AGENTS.md is for those who work on its code
	hasUnlockedWriter: true,
	mayBeNested:       true,
}

// careSupportPlaces are where its lessons graduate to. Any other project that has one of these files uses it in the same way.
var careSupportPlaces = lessonfile.Places{
	Profile:     lessonfile.Place{File: "family.md", Section: "Care Preferences & Personality"},
	Behavioral:  lessonfile.Place{File: "skills/social.md"},
	Scheduling:  lessonfile.Place{File: "skills/scheduling.md"},
	Operational: lessonfile.Place{File: "capabilities.md", Section: "KNOWN LIMITATIONS (testing mode)"},
	SchedulingWords: text.SetOf(`schedule schedules scheduled scheduling reschedule shift shifts ride rides drive drives driving driver
		appointment appointments availability relay relays relaying outreach confirm`),
}

// rootVariable names the folder that holds CareSupport's families.
const rootVariable = "CARESUPPORT_ROOT"

// rootInDotEnv returns the folder that a .env in dir gives as that variable, or "".
func rootInDotEnv(dir string) string {
	raw, _ := os.ReadFile(filepath.Join(dir, ".env")) // most projects have none
	source, _ := text.Decode(raw)
	for line := range strings.Lines(source) {
		key, value, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if strings.TrimSpace(key) == rootVariable {
			root := strings.Trim(strings.TrimSpace(value), `"'`)
			if filepath.IsAbs(root) || root == "" {
				return root
			}
			return filepath.Join(dir, root)
		}
	}
	return ""
}

// findCareSupport returns the workspace whose families are in or below dir, or where a variable says, or nil.
func findCareSupport(dir, fromEnvironment string) (*Workspace, error) {
	if root := cmp.Or(fromEnvironment, rootInDotEnv(dir)); root != "" {
		if !exists(root, "families") {
			return nil, problem.InFile(root, rootVariable+" names no workspace", "point it at the folder that holds families/")
		}
		return careSupportAt(dir, resolve(root), fromEnvironment != ""), nil
	}
	for _, data := range []string{".", "fork/workspace", "workspace", "runtime"} {
		if hasFamilies(filepath.Join(dir, data)) {
			return careSupportAt(dir, resolve(filepath.Join(dir, data)), false), nil
		}
	}
	return nil, nil
}

// hasFamilies reports whether a folder holds CareSupport's families. It looks into only the first few, since there may be thousands.
func hasFamilies(data string) bool {
	folder, err := os.Open(filepath.Join(data, "families"))
	if err != nil {
		return false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(20) // a file of that name has none
	familyFiles := []string{"family.md", "lessons.md", "routing.json", "phone_routing.json", "timeline", "members"}
	return slices.ContainsFunc(names, func(family string) bool {
		return slices.ContainsFunc(familyFiles, func(name string) bool { return exists(data, "families", family, name) })
	})
}

// careSupportAt returns the workspace for a folder of data. Its root is the code's folder, which holds the learning files.
func careSupportAt(here, data string, isRedirected bool) *Workspace {
	w := &Workspace{Root: data, Data: data, Layout: careSupportLayout, IsRedirected: isRedirected}
	for _, root := range []string{here, data, filepath.Dir(data), filepath.Dir(filepath.Dir(data))} {
		if exists(root, w.learningDir) || exists(root, "SOUL.md") {
			w.Root = root
			return w
		}
	}
	if isUnder(data, here) && !isRedirected {
		w.Root = here
	}
	return w
}

// Logs returns the logs that a workspace keeps for a scope, or for "" and the global scope all of them.
// If the workspace is nil or keeps none, it returns any that lie in dir as they would in one that does.
func Logs(w *Workspace, dir, scope string) []string {
	if w == nil || !w.KeepsLogs {
		return caresupport.Workspace(dir, "")
	}
	if scope == Global {
		scope = ""
	}
	return slices.Concat(caresupport.Workspace(w.Data, scope), caresupport.Workspace(w.Root, scope))
}
