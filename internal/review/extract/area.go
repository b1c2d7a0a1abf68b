package extract

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/snapshot"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project/config"
)

// The areas of a repository that are not the agent.
const (
	Tests    = "tests"
	Fixtures = "fixtures"
	Docs     = "docs"
	Vendored = "vendored"
)

// areaFolders are the names of the folders of each area, in lower case.
var areaFolders = map[string]text.Set{
	Tests:    text.SetOf("test tests __tests__ e2e integration_tests unit_tests"),
	Fixtures: text.SetOf("testdata test_data test-data fixtures __fixtures__ __mocks__ cassettes"),
	Docs:     text.SetOf("docs doc documentation blog _posts"),
	Vendored: text.SetOf("vendor third_party third-party node_modules site-packages .venv venv"),
}

var (
	// A toolchain gives these folders their meaning, wherever they lie.
	reservedFolders  = text.SetOf("__tests__ testdata __fixtures__ __mocks__ _posts")
	installedFolders = text.SetOf("node_modules .venv venv site-packages")
	// PackageFiles mark the root of a package.
	PackageFiles = strings.Fields("package.json pyproject.toml setup.py go.mod Cargo.toml .claude-plugin")
	// siteGenerators are the configuration files of documentation sites, without their last extension.
	siteGenerators = text.SetOf("astro.config docusaurus.config vocs.config gatsby-config mkdocs hugo")

	testFile = text.Pattern(`^test_.*\.py$|^conftest\.py$|_(?:test|spec)\.\w+$|\.(?:test|spec)\.(?:[cm]?[jt]sx?|json|[jt]sx?\.snap)$|` +
		`(?:Tests?|IT)\.(?:cs|java|kt|swift|php|scala)$`)
	testSyntax = text.Pattern(`(?m)^\s*(?:(?:import|from) (?:pytest|unittest)\b|(?:async )?def test\w*\((?:self\b|\))|class Test|assert |` +
		`(?:describe|it|test|suite|Deno\.test)(?:\.\w+)?[ (]|\[(?:Fact|Theory|Test\w*)\b|@(?:Parameterized)?Test\b|#\[(?:\w+::)?test\b)|` +
		`["'](?:vitest|node:test|bun:test|@jest/globals|@playwright/test)["']`)
)

// IsInstalled reports whether a folder is one that a package manager fills.
// Git would ignore it; without git, it is passed over whole.
func IsInstalled(folder string) bool { return installedFolders[path.Base(folder)] }

// Areas tells the tests, fixtures, docs and vendored code of a tree from what may be the agent.
// A folder's name counts only where its surroundings confirm it. It is safe for concurrent use.
type Areas struct {
	Config *config.Config
	// List returns a folder's entries.
	List func(dir string) []snapshot.Entry

	answers sync.Map // of confirms and isInSite, by folder
}

// Of returns the area that a path lies in, or "" if it may be part of the agent.
// A file that is only named like a test is one here; see NamedLikeTest.
func (a *Areas) Of(name string) string {
	c := a.Config
	if c.Include.Match(name) || c.Prompts.Match(name) || c.Replies.Match(name) || evalfile.Is(name) {
		return ""
	}
	if area := folderArea(name, a.confirms); area != "" {
		return area
	}
	if NamedLikeTest(name) {
		return Tests
	}
	if IsStructured(name) && !isClientFile(name) && a.isInSite(path.Dir(name)) {
		return Docs
	}
	return ""
}

// OnlyByName reports whether nothing but its own name puts a file among the tests.
func (a *Areas) OnlyByName(name string) bool {
	return NamedLikeTest(name) && path.Ext(name) != ".go" && path.Ext(name) != ".snap" && folderArea(name, a.confirms) == ""
}

// NamedArea returns the area that a path's names suggest, whether or not anything confirms that.
func NamedArea(name string) string {
	area := folderArea(name, func(string, string) bool { return true })
	if area == "" && NamedLikeTest(name) {
		return Tests
	}
	return area
}

// NamedLikeTest reports whether a file has a name that test runners look for.
func NamedLikeTest(name string) bool {
	isData := IsStructured(name) && path.Ext(name) != ".snap"
	return !isData && !isProse(name) && testFile().MatchString(path.Base(name))
}

// ReadsLikeTest reports whether source uses a test runner.
func ReadsLikeTest(content string) bool { return testSyntax().MatchString(content) }

// areaNamed returns the area that a folder's name suggests, or "".
func areaNamed(folder string) string {
	lower := strings.ToLower(folder)
	for _, area := range []string{Tests, Fixtures, Docs, Vendored} {
		if areaFolders[area][lower] {
			return area
		}
	}
	if strings.Contains(folder, ".") && strings.HasSuffix(folder, "Tests") {
		return Tests // a .NET project
	}
	return ""
}

// folderArea returns the area of the outermost folder of a path whose name suggests one and is confirmed.
func folderArea(name string, confirmed func(folder, area string) bool) string {
	folders := strings.Split(path.Dir(name), "/")
	for i, folder := range folders {
		area := areaNamed(folder)
		if area == "" {
			continue
		}
		// A skill or command may well be called "docs" or "test".
		isSkill := i > 0 && (folders[i-1] == "skills" || folders[i-1] == "agents" && area == Docs)
		isClients := area != Vendored && slices.ContainsFunc(folders[:i], isClientFolder)
		// Coding agents obey their instructions wherever they work.
		isObeyed := instructionFiles[path.Base(name)] && (area == Docs || area == Tests && i == len(folders)-1)
		if !isSkill && !isClients && !isObeyed && confirmed(path.Join(folders[:i+1]...), area) {
			return area
		}
	}
	return ""
}

// confirms reports whether a folder is what its name says. Deep in a package,
// "docs" or "vendor" is as likely to hold the tools for documents or for vendors.
func (a *Areas) confirms(folder, area string) bool {
	parent := path.Dir(folder)
	if parent == "." || reservedFolders[path.Base(folder)] || IsInstalled(folder) {
		return true
	}
	return a.remember(folder, func() bool {
		switch {
		case a.holds(parent, func(name string) bool { return slices.Contains(PackageFiles, name) }):
			return true
		case area == Tests:
			return a.holdsTests(folder)
		case area == Fixtures:
			return a.holdsTests(parent)
		case area == Vendored:
			return a.holds(folder, func(name string) bool { return name == "modules.txt" || name == "autoload.php" })
		default:
			return a.holds(folder, isSiteGenerator)
		}
	})
}

// isInSite reports whether a folder is part of a documentation site, whose data is a copy for people.
func (a *Areas) isInSite(dir string) bool {
	return dir != "." && a.remember(dir+"/.", func() bool { return a.holds(dir, isSiteGenerator) || a.isInSite(path.Dir(dir)) })
}

func isSiteGenerator(name string) bool {
	return name == ".vitepress" || name == "mint.json" || siteGenerators[strings.TrimSuffix(name, path.Ext(name))]
}

func (a *Areas) remember(key string, compute func() bool) bool {
	if known, ok := a.answers.Load(key); ok {
		return known.(bool)
	}
	answer := compute()
	a.answers.Store(key, answer)
	return answer
}

func (a *Areas) holds(dir string, wanted func(name string) bool) bool {
	return slices.ContainsFunc(a.List(dir), func(entry snapshot.Entry) bool { return wanted(entry.Name) })
}

func (a *Areas) holdsTests(dir string) bool {
	return a.holds(dir, NamedLikeTest) || slices.ContainsFunc(a.List(dir), func(entry snapshot.Entry) bool {
		return entry.Mode == snapshot.Dir && !IsInstalled(entry.Name) && a.holdsTests(path.Join(dir, entry.Name))
	})
}
