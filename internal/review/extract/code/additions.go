package code

import (
	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/code/constant"
	"github.com/septet/septet/internal/code/syntax"
)

// This file finds the properties that a schema is given after it is made.

// addLater applies the statements of a function that always add to the schema in one of its variables:
// schema.Properties["page"] = …, or a call of a helper that does so.
func (t *translator) addLater(schema *document.Node, fn constant.Value, variable string) {
	properties := schema.Get("properties")
	if !properties.Is(document.Object) || !fn.Begin(unwrapping) {
		return
	}
	defer fn.Done()
	for _, node := range fn.Body {
		statement := fn.With(node)
		statement.Spend(1)
		switch {
		case node.Is(syntax.Call) && node.Items != nil && node.Items[0].Is(syntax.Name) && node.Items[0].Name == variable:
			t.addByHelper(schema, statement)
		case node.Is(syntax.Assign) && node.Text == "=":
			holder, name := selected(statement.With(node.Target))
			owner, key := selected(holder)
			if name != "" && text.Lower(key) == "properties" && owner.Is(syntax.Name) && owner.Name == variable {
				t.putKnown(properties, name, statement.With(node.Value))
			}
		}
	}
}

// addByHelper applies what a call of the project's own function adds to its first argument.
func (t *translator) addByHelper(schema *document.Node, call constant.Value) {
	if helper := call.Enter(); helper.Is(syntax.Func) && len(helper.Items) > 0 {
		t.addLater(schema, helper.Inside(), helper.Items[0].Name)
	}
}

// addCopied applies Go's maps.Copy to the map in a variable.
func (t *translator) addCopied(object *document.Node, variable constant.Value) {
	if !variable.Is(syntax.Name) || variable.Language() != syntax.Go {
		return
	}
	variable.Spend(len(variable.In.Node.Body) / 8)
	for _, n := range variable.In.Node.Body {
		isCopy := n.Is(syntax.Call) && n.LastName() == "Copy" && len(n.Items) == 2
		if isCopy && n.Items[0].Is(syntax.Name) && n.Items[0].Name == variable.Name {
			for _, member := range t.literal(variable.With(n.Items[1])).Members() {
				put(object, member.Key, member)
			}
		}
	}
}

// selected takes apart x.key and x["key"].
func selected(v constant.Value) (from constant.Value, key string) {
	switch {
	case v.Is(syntax.Member):
		return v.With(v.Target), v.Name
	case v.Is(syntax.Index):
		return v.With(v.Target), v.With(v.Value).AsName()
	}
	return constant.Value{}, ""
}
