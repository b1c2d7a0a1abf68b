package syntax

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/septet/septet/internal/base/text"
)

// java lowers the tree of tree-sitter's Java grammar.
type java struct{ classes }

func newJava(tree *concrete) language {
	j := &java{}
	j.classes = classes{typed: typed{concrete: tree}, decorators: j.annotations, param: j.parameter, catch: j.catchClause}
	return j
}

func (j *java) statement(r ref) {
	j.withHoisted(func() {
		switch j.kind(r) {
		case "package_declaration":
			j.push(j.imported(r, "", j.text(j.childOfKind(r, "scoped_identifier"))+j.text(j.childOfKind(r, "identifier")), "*"))
		case "import_declaration":
			j.push(j.importOf(r))
		case "field_declaration", "constant_declaration", "local_variable_declaration":
			j.variables(r, r, func(declarator ref) ref { return j.field(declarator, "value") })
		case "switch_expression":
			j.pushSwitch(r, false)
		default:
			j.commonStatement(r)
		}
	})
}

func (j *java) importOf(r ref) *Node {
	path := j.first(r)
	if j.childOfKind(r, "asterisk") != absent {
		return j.imported(r, "", j.text(path), "*")
	}
	name := j.text(j.field(path, "name"))
	return j.imported(r, name, j.text(j.field(path, "scope")), name)
}

func (j *java) expression(r ref) *Node {
	switch j.kind(r) {
	case "field_access":
		return j.qualified(r, j.field(r, "object"), j.field(r, "field"))
	case "scoped_identifier", "scoped_type_identifier", "method_reference":
		return j.qualified(r, j.first(r), j.last(r))
	case "method_invocation":
		return j.invocation(r)
	case "object_creation_expression":
		return j.creation(r)
	case "explicit_constructor_invocation":
		return j.call(r, j.name(j.field(r, "constructor")), j.each(j.field(r, "arguments"), j.lower))
	case "annotation", "marker_annotation":
		return j.call(r, j.lower(j.field(r, "name")), j.each(j.field(r, "arguments"), j.lower))
	case "element_value_pair":
		return j.pair(r, j.field(r, "key"), j.lower(j.field(r, "value")))
	case "array_initializer", "element_value_array_initializer", "catch_type":
		return j.container(List, r, j.lower)
	case "array_creation_expression":
		return j.container(List, cmp.Or(j.field(r, "value"), r), j.arrayItem)
	case "array_access":
		return j.operation(Index, r, j.lower(j.field(r, "array")), "", j.lower(j.field(r, "index")))
	case "array_type":
		return j.arrayType(r, j.field(r, "element"))
	case "generic_type":
		return j.generic(r, j.lower(j.first(r)), j.nth(r, 1))
	case "class_literal", "expression_statement":
		return j.lower(j.first(r))
	case "unary_expression", "update_expression":
		return j.prefixed(r, j.first(r))
	case "instanceof_expression":
		return j.typeTest(r, j.lower(j.field(r, "left")), j.field(r, "name"))
	case "switch_expression":
		return j.calledAtOnce(r, func() { j.pushSwitch(r, true) })
	case "yield_statement":
		return j.holding(Return, r, j.lower(j.first(r)))
	case "assert_statement":
		return j.assertion(r, j.lower(j.first(r)), j.lower(j.nth(r, 1)))
	case "enhanced_for_statement":
		return j.loop(r, j.name(j.field(r, "name")), "for", j.lower(j.field(r, "value")))
	case "try_with_resources_statement":
		return j.tryWithResources(r)
	case "static_initializer":
		return j.function(r)
	}
	return j.commonDeclaration(r)
}

// arrayItem leaves out the type and the size of an array that is made without items.
func (j *java) arrayItem(r ref) *Node {
	if j.role(r) != "" {
		return nil
	}
	return j.lower(r)
}

var packageRoots = text.SetOf("java javax jakarta org com")

// qualified drops a package from before a class, so that the class has one name whether or not it is imported.
func (j *java) qualified(r, owner, name ref) *Node {
	written := j.text(owner)
	first, _, isDotted := strings.Cut(written, ".")
	isPackage := isDotted && packageRoots[first] && !strings.ContainsFunc(written, unicode.IsUpper)
	if isPackage || owner == name {
		return j.identifier(r, j.text(name))
	}
	return j.member(r, j.lower(owner), name)
}

var listFactories = text.SetOf("List.of Set.of Arrays.asList Stream.of Collections.singletonList Collections.emptyList")

func (j *java) invocation(r ref) *Node {
	object, name := j.field(r, "object"), j.field(r, "name")
	arguments := j.each(j.field(r, "arguments"), j.lower)
	if object == absent {
		return j.call(r, j.name(name), arguments)
	}
	callee := j.member(r, j.lower(object), name)
	callee.End = max(callee.Start, j.end(name))
	switch method := callee.Target.LastName() + "." + callee.Name; {
	case listFactories[method]:
		n := j.at(List, r)
		n.Items = arguments
		return n
	case method == "Map.of" || method == "Collections.emptyMap":
		n := j.at(Object, r)
		for i := 1; i < len(arguments); i += 2 {
			n.Items = append(n.Items, j.keyed(arguments[i-1], arguments[i]))
		}
		return n
	}
	return j.call(r, callee, arguments)
}

// creation gives the body of an anonymous class as the last argument.
func (j *java) creation(r ref) *Node {
	n := j.withText(Call, r, "new")
	n.Target = withoutTypeArguments(j.lower(j.field(r, "type")))
	n.Items = j.each(j.field(r, "arguments"), j.lower)
	if members := j.childOfKind(r, "class_body"); members != absent {
		class := j.at(Class, members)
		class.Body = j.body(members)
		n.Items = append(n.Items, class)
	}
	return n
}

// typeTest says nothing of the value, but may give it another name.
func (j *java) typeTest(r ref, value *Node, name ref) *Node {
	if name != absent {
		value = j.operation(Assign, r, j.hoist(name), "=", value)
	}
	return j.operation(Binary, r, value, "instanceof", j.at(Other, r))
}

func (j *java) annotations(r ref) []*Node {
	return j.each(j.childOfKind(r, "modifiers"), j.lower)
}

func (j *java) parameter(r ref) *Node {
	var n *Node
	switch j.kind(r) {
	case "identifier":
		return j.named(Param, r, r)
	case "formal_parameter":
		n = j.named(Param, r, j.field(r, "name"))
		n.Type = j.lower(j.field(r, "type"))
	case "spread_parameter":
		n = j.named(Param, r, j.first(j.last(r)))
		n.Text = "*"
	default:
		return nil
	}
	n.Decorators = j.annotations(r)
	return n
}

func (j *java) catchClause(r ref) *Node {
	caught := j.childOfKind(r, "catch_formal_parameter")
	n := j.at(Catch, r)
	n.Name = j.text(j.field(caught, "name"))
	n.Type = j.oneOf(j.each(j.childOfKind(caught, "catch_type"), j.lower))
	n.Body = j.body(j.field(r, "body"))
	return n
}

func (j *java) tryWithResources(r ref) *Node {
	with := j.at(With, r)
	with.Items = j.each(j.field(r, "resources"), func(resource ref) *Node {
		return j.declaration(resource, j.lower(j.field(resource, "name")), j.lower(j.last(resource)))
	})
	n := j.try(r)
	with.Body = n.Body
	n.Body = j.list(with)
	return n
}

// pushSwitch lowers both the form with colons and that with arrows. With givesValue, an arrow's expression is returned.
func (j *java) pushSwitch(r ref, givesValue bool) {
	subject := j.subjectOf(j.field(r, "condition"))
	j.push(j.cases(r, j.field(r, "body"), func(arm ref) *Node {
		n := j.at(Case, arm)
		n.Body = j.gather(func() {
			for part := range j.children(arm) {
				switch kind := j.kind(part); {
				case kind == "switch_label":
					n.Items = append(n.Items, j.labelTests(part, subject)...)
				case givesValue && kind == "expression_statement" && j.kind(arm) == "switch_rule":
					j.push(j.returned(j.lower(part)))
				default:
					j.statement(part)
				}
			}
		})
		return n
	}))
}

func (j *java) labelTests(label ref, subject func() *Node) []*Node {
	tests := j.each(label, func(r ref) *Node {
		switch j.kind(r) {
		case "guard":
			return nil
		case "pattern":
			return j.typeTest(r, subject(), j.childOfKind(j.childOfKind(r, "type_pattern"), "identifier"))
		}
		return j.operation(Binary, r, subject(), "==", j.lower(r))
	})
	return j.guardedBy(j.first(j.childOfKind(label, "guard")), tests)
}
