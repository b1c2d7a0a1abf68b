// Package reader has a model, a person or a coding agent read what the rules cannot judge.
//
// Start at [Options.Open], which gives a [Session]. [Session.Ask] gets each [Question] answered from a file, from the
// ledger or by a model, within a [Budget]. [Session.Outbox] returns the packets instead, for someone else to answer,
// and [ReadAnswers] takes their reply. Packages review and conversations make the questions.
package reader
