// Package judges loads the reviewers and the configuration that a change is held to, and scores reviewers on their golden sets.
//
// Start at [In], which reads them from the tree that a change targets. [Set.Build] makes the change that they will see.
package judges
