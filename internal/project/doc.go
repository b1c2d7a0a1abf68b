// Package project is where Septet runs: a folder, its repository, its state, an environment and a clock.
//
// Start at [Project]. An entrance makes one with [Here] and passes it to every use case, so that none asks the process.
// [Project.Open] gives the root and the repository as they are now, and [Checkout.OpenLedger] the ledger.
// The configuration is read from a tree of files by config.Read, since a change is judged by that of its target.
//
// Its use cases are [Project.Init] and [Project.StartWorkflow], for septet init. It also writes new files whole or not at all.
package project
