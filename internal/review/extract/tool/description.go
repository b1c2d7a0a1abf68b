package tool

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/review/fact"
)

// This file reads what a description states about a tool and its parameters.

const statedValue = "(\"[^\"]*\"|'[^']*'|`[^`]*`|-?\\d+(?:[,_]\\d{3})*(?:\\.\\d+)?|\\w+)"

var (
	defaultIs      = text.Pattern(`(?i)\bdefaults?(?: value)?(?:\s+(?:is|to)\s+|\s*[:=]\s*|\s+)` + statedValue + `( ?[a-z%]*)`)
	isDefault      = text.Pattern(`(?i)` + statedValue + `()\s+\((?:the )?default\)`)
	statedMaximum  = text.Pattern(`(?i)\bmax(?:imum)?(?: is|:)? (\d+)(?:\)|[.,;](?:\s|$)|$)`)
	calledOptional = text.Pattern(`(?i)^\W*optional\b|\(optional\)|\. optional\.`)
)

// otherStatedDefault returns the default that a parameter's description states, if none that it states is the one in use.
func otherStatedDefault(p fact.Parameter, used string) (other string) {
	if isPlaceholder(used) || !strings.Contains(text.Lower(p.Description), "default") {
		return ""
	}
	matches := defaultIs().FindAllStringSubmatch(p.Description, -1)
	for _, match := range append(matches, isDefault().FindAllStringSubmatch(p.Description, -1)...) {
		stated := strings.Trim(match[1], "\"'`")
		switch isComparable, agrees := compareStated(p, match[1], strings.TrimSpace(match[2]), used); {
		case agrees:
			return ""
		case isComparable:
			other = cmp.Or(other, stated)
		}
	}
	return other
}

// leastUnitRatio is the hours in a day. Numbers that differ by less do not differ by their unit.
const leastUnitRatio = 24

// compareStated compares a value in prose, and the word after it, with a real one. Only a value of the same sort is comparable.
func compareStated(p fact.Parameter, written, unit, used string) (isComparable, agrees bool) {
	stated := strings.Trim(written, "\"'`")
	if strings.EqualFold(stated, used) {
		return true, true
	}
	if used == "true" || used == "false" {
		return strings.EqualFold(stated, "true") || strings.EqualFold(stated, "false"), false
	}
	number, err := strconv.ParseFloat(used, 64)
	if err != nil {
		return stated != written && !strings.ContainsAny(stated, `{\(`) && len(p.Enum) == 0 || slices.Contains(p.Enum, stated), false
	}
	said, err := strconv.ParseFloat(strings.NewReplacer(",", "", "_", "").Replace(stated), 64)
	isConverted := unit != "" && max(said/number, number/said) >= leastUnitRatio
	return err == nil, err == nil && (said == number || isConverted)
}

var (
	sphinxParameter  = text.Pattern(`^:param (?:[^:]* )?(\w+):(.*)`)
	parametersHeader = text.Pattern(`^[#* ]*(?:Args|Arguments|Parameters|Params):[* ]*$`)
	listedParameter  = text.Pattern("^(?:[-*] )?`?([a-z]\\w*)`? ?(?:\\([^:]*\\))?:(?: |$)(.*)")
	// asides start a line as a parameter's name would.
	asides = text.SetOf("example examples note default none optional required")
)

// documentedParameters returns what a description says of each parameter, in the manner of Sphinx or under a heading such as "Args:".
func documentedParameters(description string) map[string]string {
	documented := map[string]string{}
	const none = -1
	current, header, level := "", none, none
	for line := range strings.Lines(description) {
		content := strings.TrimSpace(line)
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if content == "" {
			continue
		}
		if current != "" && indent > level {
			documented[current] += " " + content
			continue
		}
		current = ""
		match := sphinxParameter().FindStringSubmatch(content)
		if match == nil && header != none && (indent > header || content[0] == '-') {
			match = listedParameter().FindStringSubmatch(content)
		}
		switch {
		case match != nil && !asides[match[1]]:
			current, level = match[1], indent
			documented[current] = strings.TrimSpace(match[2])
		case parametersHeader().MatchString(content):
			header = indent
		default:
			header = none
		}
	}
	return documented
}

var (
	overwriting = text.Pattern(`(?i)\b(?:overwrit(?:es?|ing|ten)|replac(?:es?|ing) (?:\w{2,3} )?(?:existing|entire|whole))\b`)
	upserting   = text.Pattern(`(?i)\bcreates? or (?:updates?|replaces?)\b`)
	denying     = text.Pattern(`(?i)\b(?:not|never|no|without|avoid|fails?|refuses?|prevents?|instead|rather|use)\b|n't`)
	setters     = text.SetOf("set put write upload")
)

// overwrites returns the words in which a tool's description says that it replaces what is there, or "".
func overwrites(name, description string) string {
	isSetter := setters.Any(text.Words(name))
	for sentence := range strings.SplitSeq(description, ". ") {
		words := overwriting().FindString(sentence)
		if words == "" && isSetter {
			words = upserting().FindString(sentence)
		}
		if words != "" && !denying().MatchString(sentence) {
			return words
		}
	}
	return ""
}
