package web

import (
	"cmp"
	"slices"
	"strings"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/lessons/lessonfile"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/ui/report"
)

// The use cases write for a terminal. This file says the same for a page, which has no flags and links to what it means.

var flag = text.Pattern(`(?:^|\s)--[a-z]`)

// withoutFlags drops the pieces of advice that name a flag.
func withoutFlags(advice string) string {
	return strings.Join(slices.DeleteFunc(strings.Split(advice, "; "), flag().MatchString), "; ")
}

// plain returns a note for a page. It keeps the first clause, which may quote the user, and drops any advice that names a flag.
func plain(note string) string {
	first, advice, _ := strings.Cut(note, "; ")
	return strings.TrimSuffix(first+"; "+withoutFlags(advice), "; ")
}

// untagged drops the category that a lesson's file puts before it.
func untagged(lesson string) string {
	for _, category := range lessonfile.Categories {
		lesson = strings.TrimPrefix(lesson, "["+string(category)+"] ")
	}
	return lesson
}

// obstacle says why a person cannot take a step, given the gate's objection.
func obstacle(objection, person string) string {
	if _, needed, found := strings.Cut(objection, person+" has approved it already, and it"); found {
		return "You have approved it. It" + needed + "."
	}
	objection = strings.NewReplacer(
		"and "+person+" has no such role", "and you have no such role", "the role that "+person+" holds", "your role",
	).Replace(objection)
	for start, sentence := range map[string]string{
		"a blocker stands":        "A blocker stands. It has to be fixed, or overturned with a reason.",
		"a must-fix stands":       "A must-fix stands. It has to be fixed, or deferred with an ADR.",
		"part of it was not read": "Part of it was not read. That has to be fixed, or accepted with a reason.",
		"that takes the role":     "You can read proposals here, but deciding takes the role approver, which an admin gives.",
		"its text was erased":     "Its text was erased, so nobody can see what they would approve.",
		person + " is an author":  "You wrote this, so someone else has to.",
		person + " wrote it or":   "You wrote this or declared its emergency, so someone else has to.",
	} {
		if strings.HasPrefix(objection, start) {
			return sentence
		}
	}
	return capital(objection) + "."
}

// told words a step of a proposal's history.
func told(h approval.HistoryEntry) string {
	if h.Action == gate.Review {
		return "Reviewed"
	}
	past, known := map[gate.Action]string{
		gate.Approve: "Approved", gate.Reject: "Rejected", gate.Advance: "Advanced", gate.Rollback: "Rolled back",
		gate.Emergency: "Sent as an emergency", gate.Overturn: "Overturned", gate.Erase: "Text erased", gate.Security: "Security event",
	}[h.Action]
	if !known {
		return capital(report.DescribeEvent(h))
	}
	if item := h.Item; item != nil && item.Policy == "" {
		past = "Accepted " + cmp.Or(h.Subject, item.ID) + " unread"
	} else if item != nil {
		past += " (" + item.Policy + ")"
	}
	// What has been said already is left out of the rest.
	if h.Action != gate.Overturn || h.From == "" {
		h.Action = ""
	}
	h.Item, h.Review = nil, ""
	h.Stage = strings.ReplaceAll(h.Stage, "_", " ")
	return strings.TrimSpace(past + " " + strings.TrimPrefix(report.DescribeEvent(h), string(gate.Overturn)+" "))
}

// headline returns a finding's title. The titles of findings about feedback are fixed by CareSupport's format,
// and say less than their kind does.
func headline(f team.LabelledFinding) string {
	switch f.Rule {
	case "user_correction":
		return "A correction: " + f.Group
	case "user_feedback":
		return capital(f.Kind) + " feedback from the user"
	}
	return f.Title
}
