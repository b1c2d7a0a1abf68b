// Package lessons keeps what an agent has learned, from a scan to a permanent place in its prompts.
//
// Start at [Add], the shortest way in. A scope is whom a lesson is about, such as a customer or a project.
// Every command on a scope runs through editScope, and returns an [Outcome].
//
// The use cases, in the order of a lesson's life, are:
//   - [Start], which gives a project its lessons file;
//   - [Scan], which runs a scan of conversations and learns from its result;
//   - [Add], [StageCited], [Observe] and [Propose], for what a person or an agent brings;
//   - [Promote], [Retract] and [Save], for what is staged;
//   - [Snapshot], [Diff] and [Restore], for a test cycle;
//   - [Graduate] and [Merge], which move lessons into prompts and profiles;
//   - [List], [ListStaging], [History] and [Undo];
//   - [MeasureEffect] and [ExportTraining].
package lessons
