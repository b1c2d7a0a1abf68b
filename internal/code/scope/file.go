// Package scope resolves the names in source code, once, by each language's own rules,
// and finds the files that imports refer to.
package scope

import (
	"slices"

	"github.com/septet/septet/internal/code/syntax"
)

// File is a parsed file whose names are resolved. It does not change once made.
type File struct {
	Path, Text string
	Language   syntax.Language
	syntax.File
	// Top stands for the statements outside any function.
	Top *Function
	// Functions are all the others, and Classes the classes, in the order of the source.
	Functions []*Function
	Classes   []*Class
	// Imports are all of them, wherever they stand.
	Imports []*syntax.Node

	symbols   []*Symbol
	globals   map[string]*Symbol
	functions map[*syntax.Node]*Function
	classes   map[*syntax.Node]*Class
}

// Function is a function, a method, a lambda or the top of a file.
type Function struct {
	Node  *syntax.Node
	File  *File
	Outer *Function
	// Class is the one that it is a method of, or that the method around it is.
	Class *Class
	// Self is the receiver of a method, and Params are its other parameters.
	Self   *Symbol
	Params []*Symbol
	// Name is its own, or that of the variable or key that holds it.
	Name string
}

// Class is a class or a struct.
type Class struct {
	Node *syntax.Node
	In   *Function
	// Members holds its methods and fields, and what its methods assign to fields of the receiver.
	Members map[string][]Definition
}

// Symbol is one variable, parameter, function, class or import.
type Symbol struct {
	Name        string
	Owner       *Function
	Definitions []Definition
}

// Definition gives a symbol a value. By is the Assign, Param, Import, Func, Class, Loop or Catch.
// Value is nil if it is not one expression.
type Definition struct {
	By, Value *syntax.Node
	In        *Function
}

// Parse parses a file and resolves its names.
func Parse(name, source string) *File { return resolved(name, source, syntax.Parse(name, source)) }

func resolved(name, source string, tree syntax.File) *File {
	f := &File{
		Path: name, Text: source, Language: syntax.LanguageOf(name), File: tree,
		globals: map[string]*Symbol{}, functions: map[*syntax.Node]*Function{}, classes: map[*syntax.Node]*Class{},
	}
	f.Top = &Function{Node: f.Root, File: f}
	resolve(f)
	return f
}

// Symbol returns what a Name, Param or Catch refers to, or nil if the file does not declare it.
func (f *File) Symbol(n *syntax.Node) *Symbol {
	if n == nil || n.Ref == 0 {
		return nil
	}
	return f.symbols[n.Ref-1]
}

// Global returns what the top of the file declares under a name, or nil. A Go method is "Type.Name".
func (f *File) Global(name string) *Symbol { return f.globals[name] }

// Function returns the function of a Func node.
func (f *File) Function(n *syntax.Node) *Function { return f.functions[n] }

// FunctionAt returns the function that starts at an offset, or nil. The file may be nil.
func (f *File) FunctionAt(start int) *Function {
	if f == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(f.Functions, start, func(fn *Function, at int) int { return fn.Node.Start - at })
	if !found {
		return nil
	}
	return f.Functions[i]
}

// Class returns the class of a Class node.
func (f *File) Class(n *syntax.Node) *Class { return f.classes[n] }

// Source returns a node as it is written.
func (f *File) Source(n *syntax.Node) string { return f.Text[n.Start:n.End] }

// Named returns the nearest function around, or this one, that has a name of its own. It may return nil.
func (fn *Function) Named() *Function {
	for fn != nil && fn.Node.Name == "" {
		fn = fn.Outer
	}
	return fn
}

// Encloses reports whether inner is this function or lies within it.
func (fn *Function) Encloses(inner *Function) bool {
	for inner != nil && inner != fn {
		inner = inner.Outer
	}
	return inner != nil
}
