// Package demo makes up a project for septet serve --demo, by acting out the story in examples/demo through the real use cases.
//
// [New] makes the empty project, and [Fill] gives it a history.
package demo
