package shell

// content is a set of the things that are followed from command to command.
type content uint8

const (
	download content = 1 << iota
	privateData
	// These stand for whatever the function that is being declared will be given.
	functionInput
	functionArgument
)

// flow is what a stream, a file or a variable holds.
type flow struct {
	content
	span // the commands that it has passed through
	// filtered means that only a field or a line of it may be left.
	filtered bool
	// printed is literal text, which is a script if it reaches a shell.
	printed []span
}

// with returns the two flows together.
func (a flow) with(b flow) flow {
	if a.printed == nil {
		a.printed = b.printed
	}
	if a.content&(download|privateData) == 0 && b.content != 0 {
		a.span = b.span
		a.filtered = b.filtered
	}
	a.content |= b.content
	return a
}

// covering returns the span that holds both.
func (a span) covering(b span) span { return span{min(a.start, b.start), max(a.end, b.end)} }

// value is what is known of a variable.
type value struct {
	text string
	flow flow
}

// function sums up what a shell function does, so that its body is read once.
type function struct {
	output      flow
	runs, sends content
}

// run notes that a flow is executed by the command at a place.
func (f *finder) run(in flow, at span) {
	if in.content&download != 0 {
		f.add(PipedDownload, at.covering(in.span))
	}
	if f.declaring != nil {
		f.declaring.runs |= in.content
	}
	for _, script := range in.printed {
		f.script(script)
	}
}

// send notes that a flow leaves the machine by the command at a place.
func (f *finder) send(in flow, at span) {
	if in.content&privateData != 0 {
		f.add(PrivateUpload, at.covering(in.span))
	}
	if f.declaring != nil {
		f.declaring.sends |= in.content
	}
}
