package rules

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/conversations/message"
)

var (
	// errorOpenings are in lower case. The last are those of other languages.
	errorOpenings = []string{
		"error:", "error -", "error executing", "error calling", "error invoking", "error running", "error in tool",
		"error in function", "error while", "error when", "error occurred", "[error]", "exception:", "fatal:", "panic:", "failed:",
		"failed to ", "failure:", "an error occurred", "tool error", "toolerror", "mcp error", "tool execution failed",
		"<tool_use_error>", "traceback (most recent", "permission denied", "access denied", "unable to ", "could not ",
		"request failed", "request timed out", "timed out", "rate limit exceeded", "invalid argument", "invalid input",
		"unknown tool", "connection refused", "connect econn", "client error '4", "server error '5", "internal server error",
		"an unexpected error", "something went wrong", "<error>", "service unavailable", "timeout after", "the request timed out",
		"rpc error:", "upstream connect error", "httpconnectionpool(", "httpsconnectionpool(",
		"context deadline exceeded", "curl: (", "sqlstate[", "enospc:", "enoent:", "eacces:",
		"etimedout", "econnre", "error processing", "error fetching", "error creating", "error updating", "error sending",
		"erreur:", "erreur :", "fehler:", "erro:", "错误:", "错误：", "エラー:", "エラー：",
	}
	errorShape = text.Pattern(`^(?:[\w.]+(?:Error|Exception)[:(]|\w+\.(?:exceptions|errors)\.\w+:|` +
		`Error \d{3,4}\b|ERROR \w[^\n]*$|<html>\s*<head>\s*<title>[45]\d\d |HTTP(?: Error|/[\d.]+)? [45]\d\d\b|` +
		`[45]\d\d (?:Bad |Unauth|Forbid|Not |Conflict|Unproc|Too |Internal|Service Un|Gateway Time|Client Error|Server Error)|` +
		`<\w+Error\b|\d\d? (?:[A-Z]+_[A-Z_]+|UNAVAILABLE|UNAUTHENTICATED|INTERNAL|ABORTED): |ORA-\d{5}:|` +
		`\d+ validation errors? for |\S+ is not a valid tool|Tool \S+ not found)`)
	failedStatuses = text.SetOf("error failed failure fail")
	noErrors       = text.SetOf("none null nil ok success false 0")
	pythonLiterals = strings.NewReplacer(`'`, `"`, ": True", ": true", ": False", ": false", ": None", ": null")
)

// failureOf returns a failed result's message, or "".
func failureOf(result *message.Message) string {
	content := strings.TrimSpace(result.Text)
	if msg := failureIn(content); msg != "" || !result.Failed {
		return msg
	}
	return cmp.Or(content, "(no message)")
}

// failureIn returns the error's message in a result, or "". It goes by how the result opens, and by JSON's own fields,
// since a page or a file may speak of errors without being one.
func failureIn(content string) string {
	const head, tail = 160, 40
	opening := text.Head(content, head)
	switch {
	case content == "":
	case content[0] == '{' || content[0] == '"' || strings.HasPrefix(content, "[{"):
		// Decoding every result would take most of a scan's time.
		if mayHoldStatus(opening) || strings.Contains(text.Tail(content, tail), "rror") {
			return failureInJSON(content)
		}
	case opensLikeError(strings.TrimLeft(opening, "❌ ")):
		return content
	}
	return ""
}

// mayHoldStatus reports whether the start of some JSON has a word or a code that could say how a call went.
func mayHoldStatus(opening string) bool {
	if text.ContainsAny(opening, "rror", "success", `"ok"`, `"fail`, `'fail`, "Fail", "FAIL", "ERROR") {
		return true
	}
	_, after, _ := strings.Cut(opening, "status")
	after = strings.TrimLeft(after, `_Ccode": `)
	return after != "" && (after[0] == '4' || after[0] == '5')
}

func opensLikeError(opening string) bool {
	lower := text.Lower(opening)
	if text.HasAnyPrefix(lower, errorOpenings...) {
		// "Unable to log in?" opens a help page.
		stop := strings.IndexAny(lower, ".:?!\n")
		return stop < 0 || lower[stop] != '?'
	}
	// This spares most results the pattern.
	mayMatch := isDigitAt(opening, 0) || text.ContainsAny(lower, "error", "exception", "http", "<title>", "tool", "ora-")
	return lower == "error" || mayMatch && errorShape().MatchString(opening)
}

func failureInJSON(content string) string {
	if strings.HasPrefix(content, "{'") {
		content = pythonLiterals.Replace(content)
	}
	var value any
	if json.Unmarshal([]byte(content), &value) != nil {
		return ""
	}
	fields, isObject := value.(map[string]any)
	if !isObject {
		return wrappedFailure(value)
	}
	if fields["success"] == true || fields["ok"] == true {
		return ""
	}
	for _, key := range []string{"error", "Error", "errors", "error_message", "errorMessage"} {
		if message := messageOf(fields[key]); message != "" && !noErrors[text.Lower(message)] {
			return message
		}
	}
	if message := fieldError(fields["errors"]); message != "" {
		return message
	}
	if saysFailed(fields) {
		return cmp.Or(messageOf(fields), content)
	}
	return wrappedFailure(fields)
}

// fieldError returns the first of the errors that are listed by field, as in {"zip": ["is too short"]}, or "".
func fieldError(errors any) string {
	byField, _ := errors.(map[string]any)
	for _, field := range slices.Sorted(maps.Keys(byField)) {
		if list, isList := byField[field].([]any); isList && messageOf(list) != "" {
			return field + " " + messageOf(list)
		}
	}
	return ""
}

// saysFailed reports whether an object's flags or status say that the call failed.
func saysFailed(fields map[string]any) bool {
	isError := fields["error"] == true || fields["isError"] == true || fields["is_error"] == true || fields["type"] == "error-text"
	if isError || fields["success"] == false || fields["ok"] == false {
		return true
	}
	// A record that was looked up may have failed, without the look-up failing.
	return fields["id"] == nil && slices.ContainsFunc([]string{"status", "statusCode", "status_code"}, func(key string) bool {
		code, _ := fields[key].(float64)
		word, _ := fields[key].(string)
		word = text.Lower(word)
		return code >= 400 && code < 600 || word == "error" || failedStatuses[word] && len(fields) <= 3
	})
}

// wrappedFailure looks inside what only carries a text, as MCP's content blocks do.
func wrappedFailure(value any) string {
	switch value := value.(type) {
	case string:
		return failureIn(strings.TrimSpace(value))
	case []any:
		if len(value) == 1 {
			if block, _ := value[0].(map[string]any); block["type"] == "text" {
				return wrappedFailure(block["text"])
			}
		}
	case map[string]any:
		for _, key := range []string{"content", "result", "output"} {
			if value[key] != nil && (len(value) == 1 || value["isError"] != nil) {
				return wrappedFailure(value[key])
			}
		}
	}
	return ""
}

var messageKeys = strings.Fields("message Message msg reason detail title text content body value code type")

// messageOf returns the text of an error, whichever way JSON spells it.
func messageOf(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageOf(value[0])
		}
	case map[string]any:
		for _, key := range messageKeys {
			if message := messageOf(value[key]); message != "" {
				return message
			}
		}
		if code, ok := value["code"].(float64); ok && code != 0 {
			return fmt.Sprint("code ", code)
		}
	}
	return ""
}
