// Package conversations finds what an agent does wrong in its logs. It writes to none of the user's files.
//
// Start at [Scan], which applies the rules and ranks the conversations. [Read] puts some of them before a reader, and
// [MeasureUsage] says what they took of the model. Package lessons calls the first two for septet scan, and learns from their results.
package conversations
