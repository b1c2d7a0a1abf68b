package extract

import (
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/base/tokenizer"
	"github.com/septet/septet/internal/review/extract/client"
	"github.com/septet/septet/internal/review/extract/prompt"
	"github.com/septet/septet/internal/review/extract/source"
	"github.com/septet/septet/internal/review/fact"
)

var (
	modelKeys    = text.SetOf("model llm model_name model_id")
	tracingWords = text.SetOf("tracing trace traces telemetry otel observability")
	// The key of a switch has only these words. One with any other chooses what is traced, not whether.
	switchWords = text.SetOf(`tracing trace traces telemetry otel observability enabled enable disabled disable sdk v2 exporter env
		langchain langsmith langfuse openai agents claude code`)
	onValues  = text.SetOf("true 1 on yes")
	offValues = text.SetOf("false 0 off no none")
)

// scalar reads one setting: a model, a limit, a switch or a message.
func (w walker) scalar(n *document.Node, at client.Place) {
	f := w.file
	id := f.Local(at.Path)
	switch {
	case n.Key == "":
	case at.Key == "claude_args":
		client.ReadArguments(f, n)
	case client.ReadCommand(f, n, at):
	case isModelSetting(n, at, f.Owner):
		f.AddModel(at.Path, n.Text, f.Entry(n))
	case n.Is(document.String) && messageKey().MatchString(at.Key):
		prompt.ReadReply(f, source.QuoteOf(n), at.Path)
	default:
		if limit := source.LimitOf(n, at.Key); limit != nil {
			f.Add(limit, id, at.Path, f.Entry(n))
		} else if tracing := tracingOf(n, at); tracing != nil {
			f.Add(tracing, id, at.Path, f.Entry(n))
		}
	}
}

func isModelSetting(n *document.Node, at client.Place, owner string) bool {
	if !n.Is(document.String) || n.Text == "" || n.Text == "inherit" || strings.ContainsAny(n.Text, "${") {
		return false
	}
	if modelKeys[at.Key] && (at.InClient || strings.HasPrefix(owner, "agent")) {
		return true
	}
	isUnderModel := modelKeys[at.Parent] && (at.Key == "name" || at.Key == "id")
	isOneOfSeveral := (at.Parent == "models" || at.Parent == "llms") && !strings.Contains(n.Text, ",") // each under its purpose
	return choosesModel(at.Key, n.Text) || (isUnderModel || isOneOfSeveral) && tokenizer.IsModel(n.Text)
}

// looseModelKey matches keys such as model_fast and azure_deployment, which may as well hold something else.
var looseModelKey = text.Pattern(`^(?:model|llm)_[a-z]+$|(?:^|_)deployment(?:_name)?$`)

// choosesModel reports whether a key in snake case is set to a known model. A model's type or family is no choice of one.
func choosesModel(key, value string) bool {
	isNamedSo := source.IsModelKey(key) || looseModelKey().MatchString(key) && !text.ContainsAny(key, "type", "family", "provider")
	return isNamedSo && tokenizer.IsModel(value)
}

// tracingOf returns the switch for tracing that a setting is, or nil.
func tracingOf(n *document.Node, at client.Place) *fact.Switch {
	words := strings.Split(at.Key, "_")
	for _, word := range words {
		if !switchWords[word] {
			return nil
		}
	}
	value := strings.ToLower(n.Text)
	isAboutTracing := tracingWords.Any(words) || tracingWords[at.Parent]
	isSwitch := onValues[value] || offValues[value] || strings.HasSuffix(at.Key, "exporter")
	if !isAboutTracing || !isSwitch {
		return nil
	}
	inverted := strings.Contains(at.Key, "disable")
	if inverted && strings.Contains(at.Key, "telemetry") {
		return nil // an opt-out of a vendor's statistics
	}
	return &fact.Switch{Feature: "tracing", On: offValues[value] == inverted}
}
