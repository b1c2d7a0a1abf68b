package constant

import (
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/scope"
	"github.com/septet/septet/internal/code/syntax"
)

// This file resolves names across the files of Java, C# and Rust.

// maxMentions is how many files are parsed in search of one name.
const maxMentions = 8

// Mentioning returns the tops of the nearest files that have a relation to a name.
func (v Value) Mentioning(relation scope.Relation, name string) (files []Value) {
	mentions := v.Evaluator.Mentions(v.File(), relation, name)
	for _, mention := range mentions[:min(len(mentions), maxMentions)] {
		if top := v.file(mention.Path); top.Node != nil {
			files = append(files, top)
		}
	}
	return files
}

// undeclared looks for a name that its file does not declare: in the bases of its class, then in the project.
func (v Value) undeclared() Value {
	if v.In.Class != nil {
		if found := v.classValue(v.In.Class).inherited(v.Name); found.Node != nil {
			return found
		}
	}
	mentions := v.Evaluator.Mentions(v.File(), scope.Declares, v.Name)
	if i := slices.IndexFunc(mentions, v.sees); i >= 0 {
		return v.declaredIn(mentions[i], v.Name)
	}
	// It may come by a global using or a re-export. But a name of one word is as likely to be a library's.
	if len(mentions) > 0 && len(text.Words(v.Name)) > 1 && v.Language() != syntax.Java {
		return v.declaredIn(mentions[0], v.Name)
	}
	return Value{}
}

// sees reports whether the value's file takes all the names in the namespace of another, or in one within it.
func (v Value) sees(other scope.Mention) bool {
	return other.Namespace == "" || slices.ContainsFunc(v.File().Imports, func(n *syntax.Node) bool {
		if v.Language() == syntax.Rust {
			return n.Doc == "*" && (n.Text == "super" || lastPart(n.Text) == other.Namespace)
		}
		return n.Doc == "*" && strings.HasPrefix(n.Text+".", other.Namespace+".")
	})
}

func lastPart(module string) string { return module[strings.LastIndexByte(module, '.')+1:] }

// declaredIn returns what a file declares under a name, which may be a nested class or the file itself.
func (v Value) declaredIn(mention scope.Mention, name string) Value {
	top := v.file(mention.Path)
	if top.Node == nil {
		return Value{}
	}
	if found := top.global(name); found.Node != nil {
		return found
	}
	for _, class := range top.File().Classes {
		if class.Node.Name == name {
			return v.classValue(class)
		}
	}
	if mention.Namespace == name {
		return top
	}
	return Value{}
}

// fromModule returns the project's declaration of a name, from the module or package with some name if there is one.
func (v Value) fromModule(module, name string) Value {
	mentions := v.Evaluator.Mentions(v.File(), scope.Declares, name)
	if len(mentions) == 0 {
		return Value{}
	}
	i := slices.IndexFunc(mentions, func(m scope.Mention) bool { return m.Namespace == module })
	return v.declaredIn(mentions[max(i, 0)], name)
}

var ownCrate = text.SetOf("crate self super")

// importedByName returns what an import names, if that is the project's own.
func (v Value) importedByName() Value {
	root, _, _ := strings.Cut(v.Text, ".")
	for _, mention := range v.Evaluator.Mentions(v.File(), scope.Declares, v.Doc) {
		if v.Language() != syntax.Rust && strings.HasPrefix(v.Text+".", mention.Namespace+".") {
			return v.declaredIn(mention, v.Doc)
		}
		// A crate or a module of the project is named after a folder or a file on the way to it.
		folders := strings.Split(strings.ReplaceAll(strings.TrimSuffix(mention.Path, ".rs"), "-", "_"), "/")
		if v.Language() == syntax.Rust && (ownCrate[root] || slices.Contains(folders, root)) {
			return v.fromModule(lastPart(v.Text), v.Doc)
		}
	}
	// A static import names a member of a class.
	if dot := strings.LastIndexByte(v.Text, '.'); dot >= 0 && v.Language() == syntax.Java && isClassName(v.Text[dot+1:]) {
		return v.With(&syntax.Node{Kind: syntax.Import, Text: v.Text[:dot], Doc: v.Text[dot+1:]}).importedByName().Attribute(v.Doc)
	}
	return Value{}
}

func isClassName(name string) bool { return name != "" && 'A' <= name[0] && name[0] <= 'Z' }

// nameWithoutPackage spells an import in Java or C# from its class on, as it would be without the import.
func (v Value) nameWithoutPackage() string {
	if owner := lastPart(v.Text); isClassName(owner) && v.Language() == syntax.Java {
		return owner + "." + v.Doc
	}
	return v.Doc
}

// isRustModule reports whether a resolved value is one of the project's modules.
func (v Value) isRustModule() bool {
	return v.Language() == syntax.Rust && (v.Is(syntax.Module) || v.Is(syntax.Name) && ownCrate[v.Name])
}

func (v Value) inRustModule(name string) Value {
	if found := v.global(name); v.Is(syntax.Module) && found.Node != nil {
		return found
	}
	return v.fromModule(strings.TrimSuffix(path.Base(v.File().Path), ".rs"), name)
}

// extended looks for a member of a class outside its body: in an impl, or in another part of a partial class.
func (v Value) extended(name string) Value {
	if found := v.global(v.Name + "." + name); found.Node != nil {
		return found
	}
	for _, top := range v.Mentioning(scope.Extends, v.Name) {
		part := top.global(v.Name)
		var found Value
		if v.Language() != syntax.Rust && part.Is(syntax.Class) && len(part.File().Class(part.Node).Members[name]) > 0 {
			found = part.own(name)
		} else if !part.Is(syntax.Class) { // a file with a type of that name extends its own
			found = top.global(v.Name + "." + name)
		}
		if found.Node != nil {
			return found
		}
	}
	return Value{}
}

// Overload returns, of the methods that share the name of a call's resolved callee, the first that can take its arguments.
func (v Value) Overload(callee Value) Value {
	fn := callee.Function()
	if fn == nil || fn.Class == nil || !callee.Language().IsTyped() {
		return callee
	}
	for _, d := range fn.Class.Members[fn.Name] {
		if d.By.Is(syntax.Func) && takes(d.By, len(v.Items)) {
			return callee.With(d.By)
		}
	}
	return callee
}

func takes(fn *syntax.Node, arguments int) bool {
	if arguments > len(fn.Items) {
		return len(fn.Items) > 0 && fn.Items[len(fn.Items)-1].Text == "*"
	}
	return !slices.ContainsFunc(fn.Items[arguments:], func(param *syntax.Node) bool { return param.Value == nil && param.Text == "" })
}

// IsAccessor reports whether a call reads a field of the project's own, as that of a Java record's component does.
func (v Value) IsAccessor() bool {
	if v.Language() != syntax.Java || len(v.Items) > 0 || !v.Target.Is(syntax.Member) {
		return false
	}
	return v.With(v.Target).Resolve().Is(syntax.Assign)
}

// implementingFiles returns the files that may hold the method which a call runs.
// Where the method is declared without a body, those are the files that implement its class.
func (v Value) implementingFiles() (files []string) {
	if declared := v.With(v.Target).Resolve().Function(); declared != nil && declared.Class != nil && v.Language().IsTyped() {
		for _, mention := range v.Evaluator.Mentions(v.File(), scope.Implements, declared.Class.Node.Name) {
			files = append(files, mention.Path)
		}
		return files
	}
	// A name of one word is as likely to be a library's. In Java and C#, so is any whose class is not known.
	if len(text.Words(v.Target.Name)) < 2 || v.Language() == syntax.Java || v.Language() == syntax.CSharp {
		return nil
	}
	return v.Evaluator.Defining(v.Language(), v.Target.Name)
}

// OptionName returns the name of the command-line option that a value declares, as new Option("--name") does, or "".
func (v Value) OptionName() string {
	option := v.Resolve()
	if !option.Is(syntax.Call) {
		return ""
	}
	name, isOption := strings.CutPrefix(option.Argument(0).AsName(), "--")
	if !isOption {
		return ""
	}
	return name
}
