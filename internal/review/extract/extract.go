// Package extract turns one file into facts. It recognises files by their content as well as their name,
// and runs nothing in them. Start with File, which hands each format to one of the packages below this one.
package extract

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/work"
	"github.com/septet/septet/internal/code/library"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/detect/prose"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/evals/evalfile"
	"github.com/septet/septet/internal/project/config"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/component"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

// Settings are the same for both sides of a change.
type Settings struct {
	Config    *config.Config
	Standards map[string]config.Standard
	// Library is nil if the team has no models of its own.
	Library *library.Library
}

// Models returns what is known of libraries and frameworks.
func (s Settings) Models() *library.Library { return cmp.Or(s.Library, library.BuiltIn()) }

// Input is one file.
type Input struct {
	Path string
	Text string

	// SecretsOnly is for a file that is not part of the agent, such as a test.
	SecretsOnly bool
	// Imported means that standing instructions take the file in.
	Imported bool
	// Program is the source code around it, and Thorough asks for all that a change could take away from it.
	Program  *scope.Program
	Thorough bool
	// Exists reports whether another path is in the same tree.
	Exists func(path string) bool
}

// Result is what a file says about the agent.
type Result struct {
	Facts []fact.Fact
	// Counts are the numbers of tokens that the caller must fill in before the facts are complete.
	Counts []source.Count
	Text   string // with secrets masked
	// Agent means that the file is part of the agent, even if it holds no fact.
	Agent bool
	// Fault says why the file could not be parsed. Its secrets are still listed.
	Fault *text.Error
	// Reading is set for source code, and Generated if that was not read.
	code.Reading
	Generated bool
}

// File extracts the facts of a file. It fails only if the context ends.
func File(ctx context.Context, in Input, settings Settings) (Result, error) {
	masked, matches := secret.MaskFile(in.Path, in.Text)
	open := func() source.File {
		return source.New(in.Path, masked, settings.Config, in.Exists, work.NewBudget(ctx, len(masked)))
	}
	var result Result
	if !in.SecretsOnly {
		err := work.Contain(func() error {
			result = interpret(open(), in, settings)
			return nil
		})
		if ctx.Err() != nil {
			return Result{}, ctx.Err()
		}
		if err != nil {
			result = Result{Agent: true, Fault: Failure(err)}
		}
	}
	// Secrets have a budget of their own, so that they are listed whatever became of the rest.
	secrets := open()
	err := work.Contain(func() error {
		addSecrets(secrets, in, matches, result.Agent)
		return nil
	})
	result.Text = masked
	result.Facts = append(result.Facts, secrets.Facts...)
	slices.SortStableFunc(result.Facts, fact.ByPlace)
	return result, err
}

// Failure turns a spent budget or a panic into the reason why one file is unread.
func Failure(err error) *text.Error {
	if errors.Is(err, work.ErrExhausted) {
		return problem.New("it is "+err.Error(), "split it, or list it under exclude in septet.yaml"+orAccept)
	}
	return problem.New(
		"Septet failed on this file: "+err.Error(),
		"please report it; meanwhile, list the file under exclude in septet.yaml")

}

// interpret reads all that a file says but its secrets.
func interpret(f source.File, in Input, settings Settings) (result Result) {
	if in.Program != nil {
		f.Read = in.Program.Read
	}
	switch {
	case !code.IsSource(in.Path) || settings.Config.Prompts.Match(in.Path):
		result.Agent, result.Fault = readOrExplain(f, in.Imported, settings)
		if !result.Agent || result.Fault != nil {
			f.Facts, f.Counts = nil, nil
		}
	case code.IsGenerated(in.Path, f.Text) && !HasSigns(f.Text):
		result.Generated = true
	default:
		result.Reading = code.Read(f, in.Program, settings.Models(), in.Thorough)
		result.Agent = len(result.Others) > 0 || slices.ContainsFunc(f.Facts, IsAgentCode)
		if result.Agent {
			f.AddHidden(f.From(0), invisibleInCode)
		}
	}
	if result.Fault == nil && readScript(f) {
		result.Agent = true
	}
	if settings.Config.Governed.Match(in.Path) {
		for _, x := range f.Facts {
			x.Head().Governed = true
		}
	}
	result.Facts, result.Counts = f.Facts, f.Counts
	return result
}

// readOrExplain reads a file that is not source code. If that fails, it says why, and whether the file seems to be the agent's.
func readOrExplain(f source.File, imported bool, settings Settings) (isAgent bool, fault *text.Error) {
	isAgent, err := read(f, imported, settings)
	if err == nil {
		if !isAgent {
			fault = uninterpreted(f.Path, f.Text)
		}
		return isAgent || fault != nil, fault
	}
	fault, ok := errors.AsType[*text.Error](err)
	if !ok {
		fault = &text.Error{Cause: err.Error()}
	}
	if IsStructured(f.Path) && isTemplate(f.Text) && hasAgentKeys(f.Text) && !strings.Contains(f.Text, modelNode) {
		fault = templateFault(fault.Line)
	}
	return component.IsManifest(f.Path) || evalfile.Is(f.Path) || LooksLikeAgent(f.Path, f.Text, f.Config), fault
}

// IsAgentCode is false for the facts that any program yields.
func IsAgentCode(f fact.Fact) bool {
	switch f := f.(type) {
	case *fact.Call:
		return len(f.Tools) > 0
	case *fact.Statement:
		return len(f.Tools)+len(f.Sensitive) > 0
	case *fact.Check:
		return f.Class == "guardrail" || f.Class == "step"
	case *fact.Flow:
		return f.Tool != ""
	case *fact.Schema, *fact.Reference:
		return f.Head().Governed
	}
	return true
}

// invisibleInCode leaves out what code has its own uses for: terminal colours, and a lone character in a pattern.
func invisibleInCode(source string) []prose.Hidden {
	return slices.DeleteFunc(prose.Invisible(source), func(h prose.Hidden) bool {
		return h.Technique != "tags" && h.Technique != "selectors"
	})
}

// read hands a file to the reader for its format.
func read(f source.File, imported bool, settings Settings) (isAgent bool, err error) {
	if f.Path == config.FileName {
		return true, readConfig(f, settings.Standards)
	}
	if strings.HasPrefix(f.Path, config.ReviewersDir+"/") {
		return true, nil // a reviewer is read as a whole, by whoever loads it
	}
	if evalfile.Is(f.Path) {
		return true, readEval(f)
	}
	if IsModel(f.Path) {
		return true, readModel(f)
	}
	if folder, ok := AssistantFolder(f.Path); ok {
		f.Agent = Assistant + folder
	}
	switch {
	case imported:
		f.Agent = Assistant + "."
		return readProse(f, formInstructions)
	case IsStructured(f.Path), isSavedWorkflow(f.Path, f.Text):
		return readStructured(f)
	case isEnvExample(f.Path):
		return readEnvExample(f), nil
	case isShellScript(f) && isBundled(f.Path, f.Exists):
		return true, nil // readScript takes all that it says
	default:
		return readProse(f, formNone)
	}
}

// MayHoldFacts reports whether a file's name leaves open that it has facts other than secrets.
func MayHoldFacts(name string, c *config.Config) bool {
	return IsStructured(name) && !IsLockfile(name) || isProse(name) || isInstructions(name) || isEnvExample(name) || c.Prompts.Match(name)
}

// maxDigests bounds the time spent on a file full of keys, since each digest is slow on purpose.
const maxDigests = 100

func addSecrets(f source.File, in Input, matches []secret.Match, inAgent bool) {
	area := ""
	if !inAgent {
		area = NamedArea(in.Path)
	}
	digests := map[string]string{}
	for _, match := range matches {
		value := in.Text[match.Start:match.End]
		if _, known := digests[value]; !known && len(digests) < maxDigests {
			digests[value] = secret.Digest(value)
		}
		id := match.Rule + " " + digests[value]
		f.Add(&fact.Secret{Evidence: string(match.Evidence), Area: area}, id, match.Name, f.Span(match.Start, match.End))
	}
}
