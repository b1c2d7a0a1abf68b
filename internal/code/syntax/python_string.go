package syntax

import "strings"

// stringLiteral lowers one literal or several adjacent ones. Any f-string among them makes a Template.
func (p *python) stringLiteral(r ref) *Node {
	n := p.at(String, r)
	var run textRun
	mark := p.mark()
	if p.kind(r) == "string" {
		p.stringParts(n, &run, r)
	} else {
		for literal := range p.children(r) {
			if p.kind(literal) == "string" {
				p.stringParts(n, &run, literal)
			}
		}
	}
	if n.Kind == String {
		n.Text = run.take()
		return n
	}
	p.pushText(run.start, run.end, run.take())
	n.Items = p.collect(mark)
	return n
}

// stringParts adds a literal's text to run, which it pushes before each interpolation.
func (p *python) stringParts(whole *Node, run *textRun, r ref) {
	opening := p.text(p.childOfKind(r, "string_start"))
	formatted := strings.ContainsAny(opening, "fF")
	if formatted {
		whole.Kind = Template
	}
	from := p.start(r) + len(opening)
	addUpTo := func(to int) {
		if from < to {
			run.add(from, to, pythonText(opening, p.source[from:to]))
		}
	}
	for part := range p.children(r) {
		if formatted && p.kind(part) == "interpolation" {
			addUpTo(p.start(part))
			p.pushText(run.start, run.end, run.take())
			p.push(p.lower(p.field(part, "expression")))
			from = p.end(part)
		}
	}
	// The closing token is no guide: in a raw string it takes in the backslashes before it.
	quotes := strings.TrimLeft(opening, "bBfFrRuU")
	addUpTo(len(strings.TrimSuffix(p.source[:p.end(r)], quotes)))
}

// pythonText decodes a stretch of a literal that has this prefix and opening quote.
func pythonText(opening, text string) string {
	if strings.ContainsAny(opening, "fF") {
		text = singleBraces(text)
	}
	switch {
	case strings.ContainsAny(opening, "rR"):
		return plainNewlines(text)
	case strings.ContainsAny(opening, "bB"):
		return pythonBytesEscapes.decode(text)
	}
	return pythonEscapes.decode(text)
}

// textRun joins the text of adjacent literals, without copying that of a lone one.
type textRun struct {
	first      string
	rest       []byte
	start, end int
}

func (t *textRun) add(start, end int, text string) {
	if t.first == "" {
		t.first, t.start = text, start
	} else {
		t.rest = append(t.rest, text...)
	}
	t.end = end
}

func (t *textRun) take() string {
	text := t.first + string(t.rest)
	t.first, t.rest = "", t.rest[:0]
	return text
}
