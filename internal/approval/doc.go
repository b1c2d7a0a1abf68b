// Package approval is what people do about reviewed changes, and what the record of that shows.
//
// Start at [Decide], which records an approval, a rejection, an overturn, an emergency, an incident or a step of a rollout.
//
// The other use cases are:
//   - [Check], which tells a deploy script whether this content was approved;
//   - [List], [Show] and [Replay], which read proposals;
//   - [Measure], [Gaps] and [DraftGap], which say how the reviewers do and what they should learn;
//   - [VerifyLedger], [ExportLedger] and [ImportLedger];
//   - [InitSolo], for someone who works alone.
//
// Each opens the project's own ledger. A server, which keeps its ledger open, calls the methods of [Proposals].
package approval
