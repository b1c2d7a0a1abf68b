// Package review judges a change to an agent, and records that it did.
//
// Start at [Run]. It resolves a [Request] to a [Target], has the reviewers and perhaps a reader judge it, and returns a [Result].
//
// The other use cases are:
//   - [Facts] and [Explain], which show what policies read and what they mean;
//   - [Defer], which writes a decision record for a must-fix;
//   - [Backtest], which reviews past commits;
//   - [TestReviewers], [TestRubrics] and [NewReviewer], for those who write reviewers;
//   - [Receiver], which reviews a [Submission] on a team's server;
//   - [Draft.Review], for a change that has not been written yet.
//
// Package approval builds on [Resolve], [Target.Record] and [Recall].
package review
