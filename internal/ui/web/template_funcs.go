package web

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"github.com/septet/septet/internal/approval/gate"
	"github.com/septet/septet/internal/base/text"
)

// words are the templates' functions.
func words() template.FuncMap {
	return template.FuncMap{
		"count": text.Count, "join": strings.Join, "capital": capital, "version": staticVersion, "rows": diffRows,
		"told": told, "obstacle": obstacle, "headline": headline, "plain": plain, "withoutFlags": withoutFlags, "untagged": untagged,
		"number": func(n int) string { return text.Number(float64(n)) },
		"spaced": func(name any) string { return strings.ReplaceAll(fmt.Sprint(name), "_", " ") },
		"tone":   func(name any) string { return tones[fmt.Sprint(name)] },
		"sign": func(action string) string {
			return map[string]string{"added": "+", "removed": "−", "changed": "~"}[action]
		},
		"instant": func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04 UTC") },
		"ago":     ago,
		"percent": percent,
		"stages":  func() []string { return gate.Stages },

		"reviewer": func(agent string) string { return strings.TrimSuffix(agent, "-reviewer") },
		"add":      func(a, b int) int { return a + b },
		// named gives a part of a page several values, by name.
		"named": func(pairs ...any) map[string]any {
			named := map[string]any{}
			for i := 0; i+1 < len(pairs); i += 2 {
				named[fmt.Sprint(pairs[i])] = pairs[i+1]
			}
			return named
		},
	}
}

// tones gives every state, verdict, severity and action its colour. Any other is neutral.
var tones = func() map[string]string {
	byName := map[string]string{}
	for tone, names := range map[string]string{
		"bad":  "blocker critical lapsed denied changes_requested emergency fail removed remains conflict rose above destructive",
		"warn": "must-fix warning held incomplete error changed reword evicted superseded discarded dropped no_change below rolled_back",
		"good": "approved promoted graduated pass added merged append fell within",
		"info": "ready should-fix info staged",
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = tone
		}
	}
	return byName
}()

func percent(part, whole int) string {
	if part > 0 && 100*part < whole {
		return "<1%"
	}
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func ago(t time.Time) string {
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return text.Count(int(age.Minutes()), "minute") + " ago"
	case age < 48*time.Hour:
		return text.Count(int(age.Hours()), "hour") + " ago"
	case age < 30*24*time.Hour:
		return text.Count(int(age.Hours()/24), "day") + " ago"
	}
	return t.UTC().Format(time.DateOnly)
}
