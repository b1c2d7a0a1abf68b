// Package evals keeps failures fixed. An eval is a conversation up to the turn that went wrong, with what must or must not come next.
//
// FromLog and FromTranscript make a Draft, and Save writes it. Run tries the working tree's agent on the evals, and Compare tries
// two versions of it. Both start at Agent.SetUp, which gives the prompt and the tools. Nothing here runs a tool or the agent's code.
package evals
