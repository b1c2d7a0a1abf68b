package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/extract/code"
	"github.com/septet/septet/internal/review/extract/source"
)

var (
	exampleWords = text.SetOf("example sample template dist defaults")
	assignment   = text.Pattern(`(?m)^[ \t]*(?:export[ \t]+)?(\w+)[ \t]*=[ \t]*["']?([^\s"'#]+)`)
)

// isEnvExample reports whether a file has a name such as .env.example. The real file is private, so it is read only for secrets.
func isEnvExample(name string) bool {
	parts := strings.Split(path.Base(name), ".")
	return slices.Contains(parts, "env") && exampleWords.Any(parts) && !IsStructured(name) && !isProse(name) && !code.IsSource(name)
}

// readEnvExample reads the models and limits that variables set, and reports whether they are an agent's.
func readEnvExample(f source.File) bool {
	for _, at := range assignment().FindAllStringSubmatchIndex(f.Text, -1) {
		variable := &document.Node{
			Kind: document.String,
			Key:  f.Text[at[2]:at[3]], KeyStart: at[2], KeyEnd: at[3],
			Text: f.Text[at[4]:at[5]], Start: at[4], End: at[5],
		}
		key := text.Snake(variable.Key)
		if choosesModel(key, variable.Text) {
			f.AddModel(variable.Key, variable.Text, f.Entry(variable))
		} else if limit := source.LimitOf(variable, key); limit != nil {
			f.Add(limit, variable.Key, variable.Key, f.Entry(variable))
		}
	}
	return slices.ContainsFunc(f.Facts, provesAgent)
}
