package fact

// Surroundings are what a reader is shown besides the agent's own changed files.
type Surroundings struct {
	// Files are the other changed text files, and LeftOut those that no reader is shown.
	Files   []File `json:"files,omitempty"`
	LeftOut []Skip `json:"left_out,omitempty"`
	// Functions holds, by file, the first and last line of each changed function in the head.
	Functions map[string][][2]int `json:"functions,omitempty"`
	// Excerpts are unchanged code that bears on the change, the most telling first.
	Excerpts []Excerpt `json:"excerpts,omitempty"`
	// Tools are for an audit. Each is one tool's code, with the code that its data flows through. The riskiest comes first.
	Tools []ToolCode `json:"tools,omitempty"`
}

// Excerpt is some whole lines of a file in the head, with secrets masked.
type Excerpt struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text" secret:"masked"`
	// Why says what it is to the change, such as "calls load_notes".
	Why string `json:"why"`
}

// ToolCode is what there is to read of one tool.
type ToolCode struct {
	Name     string    `json:"name"`
	File     string    `json:"file"`
	Excerpts []Excerpt `json:"excerpts"`
}
