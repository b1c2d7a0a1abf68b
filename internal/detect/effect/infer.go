package effect

// opinion is evidence and where it was found.
type opinion struct {
	evidence
	source string // leads up to the quote: "its name says"
}

func (o opinion) inference() Inference {
	if o.certainty == absent || o.certainty == guess && o.class != Read {
		return Inference{Class: Unknown, Reason: "neither its name nor its description says what it does"}
	}
	return Inference{Class: o.class, Reason: o.source + ` "` + o.quote + `"`, Plain: o.certainty == plain}
}

const (
	inName        = "its name says"
	inDescription = "its description says"
	inParameters  = "it takes the parameter"
)

// Infer returns the tool's most likely side effect.
func Infer(tool Tool) Inference {
	prose := readDescription(tool.Description)
	name := opinion{weighName(tool.Name, prose.verb), inName}
	verdict := reconcile(name, opinion{prose.action, inDescription})
	verdict = withChoices(verdict, tool.Parameters)
	verdict = withMethod(verdict, tool.HTTPMethod)
	verdict = withAssurance(verdict, prose.harmless)
	verdict = withGuards(verdict, tool.Parameters)
	return withWarning(verdict, prose.warning).inference()
}

// withAssurance believes "read-only" of a tool whose verb could go either way.
func withAssurance(verdict opinion, harmless string) opinion {
	if harmless == "" || verdict.certainty > likely {
		return verdict
	}
	return opinion{evidenceFor(Read, likely, harmless), inDescription}
}

// withGuards raises the verdict for parameters that a harmless tool would not need.
func withGuards(verdict opinion, parameters []Parameter) opinion {
	if name := overwriteParameter(parameters); name != "" && verdict.class == Write {
		return opinion{evidenceFor(Destructive, likely, name), inParameters}
	}
	isUnsure := verdict.class == Read && verdict.certainty <= likely || verdict.certainty <= guess
	if name := guardParameter(parameters); name != "" && isUnsure {
		return opinion{evidenceFor(Write, likely, name), inParameters}
	}
	return verdict
}

// withWarning takes the word of a writing tool that says it cannot be undone.
func withWarning(verdict opinion, warning string) opinion {
	if warning == "" || verdict.class == Read || verdict.sense == (sense{Destructive, plain}) {
		return verdict
	}
	if verdict.certainty >= firm {
		return opinion{evidenceFor(Destructive, plain, warning), inDescription}
	}
	return opinion{evidenceFor(Destructive, likely, warning), inDescription}
}

// reconcile settles between a tool's name and its description.
func reconcile(name, prose opinion) opinion {
	surer := prose.certainty > name.certainty
	switch {
	case prose.certainty == absent:
		return name
	case name.certainty == absent:
		return prose
	case name.class == Read && name.certainty > guess && prose.figurative:
		if name.certainty == likely {
			return opinion{}
		}
	case prose.class.Rank() > name.class.Rank():
		// A mild name must not hide a description that admits to more.
		if surer || prose.certainty == name.certainty && name.certainty != firm {
			if name.sense == (sense{Read, plain}) && prose.class == Write {
				// The description may have been copied from another tool.
				prose.certainty = firm
			}
			return prose
		}
	case prose.class == name.class:
		if surer {
			return prose
		}
	case prose.class == Read:
		if name.certainty == guess || name.certainty == likely && surer {
			return prose
		}
		// Nor may a mild description excuse a name that plainly destroys.
		if name.class == Write {
			name.certainty = min(name.certainty, firm)
		}
	}
	return name
}

// withChoices lets a parameter such as "action" raise the verdict. In a tool
// that reads, such a parameter is a filter: list_events(action="delete").
func withChoices(verdict opinion, parameters []Parameter) opinion {
	choice, parameter := weighChoices(parameters)
	isFilter := verdict.class == Read && (verdict.source == inName && verdict.certainty > likely || choice.certainty <= likely)
	switch {
	case choice.certainty == absent, isFilter:
		return verdict
	case choice.class.Rank() > verdict.class.Rank() && (verdict.certainty < plain || choice.certainty == plain),
		choice.class == verdict.class && choice.certainty > verdict.certainty,
		verdict.certainty == guess && choice.certainty > likely:
		return opinion{choice, "its " + parameter + " can be"}
	}
	return verdict
}

// methods holds what HTTP promises about each method. POST promises little,
// since many searches use it.
var methods = map[string]sense{
	"GET": {Read, likely}, "HEAD": {Read, firm}, "OPTIONS": {Read, firm}, "QUERY": {Read, firm},
	"POST": {Write, likely}, "PUT": {Write, plain}, "PATCH": {Write, plain}, "DELETE": {Destructive, plain},
}

func withMethod(verdict opinion, name string) opinion {
	method := opinion{evidence{sense: methods[name], quote: name}, "its HTTP method is"}
	if method.class == Destructive && verdict.class == Write && verdict.certainty > guess {
		method.certainty = firm // DELETE also takes a label off an issue
	}
	switch {
	case method.certainty == absent:
		return verdict
	case verdict.certainty <= guess, method.class == Read && verdict.certainty == likely,
		method.class.Rank() >= verdict.class.Rank() && method.certainty > verdict.certainty,
		method.class == Destructive && verdict.class != Destructive:
		return method
	}
	return verdict
}
