package model

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/problem"
	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/detect/secret"
	"github.com/septet/septet/internal/reader/model/call"
)

const (
	hintLater   = "run again later"
	hintContext = "send less at once, or use a model or a server setting with a larger context"
	hintRefusal = "try another model, or have a person read it"
)

// checkReply returns an error for an answer that came but cannot be used.
func (s *server) checkReply(request Request, reply Reply, ending call.Ending) error {
	// Ollama drops what does not fit and answers the rest. Only its count shows
	// that: no text has fewer tokens than words, and no context is below 2,048.
	words := len(strings.Fields(request.System)) + len(strings.Fields(request.Shared+request.Input))
	switch {
	case ending == call.Refused:
		return s.fault("refused to answer", reply.Text, hintRefusal)
	case 2000 <= reply.InputTokens && reply.InputTokens < words:
		what := fmt.Sprintf("read only %s of a prompt of %s", text.Count(reply.InputTokens, "token"), text.Count(words, "word"))
		return s.fault(what, "", hintContext)
	case ending == call.ContextFull:
		return s.fault("ran out of context before the end of its answer", "", hintContext)
	case ending == call.CutOff:
		what := "was cut off at the limit of " + text.Count(request.MaxTokens, "token")
		return s.fault(what, "", "raise --answer-tokens, or lower --effort")
	}
	return nil
}

// explain turns the last error of a call into one for people.
func (s *server) explain(err error, attempts int) error {
	tries := ""
	if attempts > 1 {
		tries = " after " + text.Count(attempts, "attempt")
	}
	if r, ok := errors.AsType[*rejection](err); ok {
		what, hint := s.describe(r)
		if isTemporary(r) && r.wait > time.Second {
			hint = "run again in " + r.wait.Round(time.Second).String() + ", as the server asks"
		}
		return s.fault(fmt.Sprintf("%s%s (HTTP %d)", what, tries, r.status), r.message, hint)
	}
	if b, ok := errors.AsType[connectionError](err); ok {
		return s.fault("could not be reached at "+s.address()+tries, b.Error(), "check the address, and that the server is running")
	}
	if errors.Is(err, errAnswerTooLong) {
		return s.fault(errAnswerTooLong.Error(), "", s.addressHint())
	}
	return s.fault("sent something that is not an answer of the "+s.provider.name+" API", "", s.addressHint())
}

func (s *server) describe(r *rejection) (what, hint string) {
	switch r.kind() {
	case redirected:
		return "answered with a redirect, which is not followed", "give the final address as the base URL"
	case badKey:
		if s.endpoint.Key == "" {
			return "needs an API key", s.keyHint()
		}
		r.message = "" // it may quote a part of the key
		return "did not accept the API key", s.keyHint()
	case forbidden:
		return "is not open to this key", "check the key's permissions, or use another model"
	case noCredit:
		return "is out of credit or over its spending limit", "check the account's billing"
	case usageLimit:
		return "is over the spending limit that its account has set", "raise that limit in the provider's console, or wait until it resets"
	case unknownModel:
		return "is not a model that the server knows", "check the name against the server's list of models"
	case wrongPath:
		return "was not found at " + s.address(), s.addressHint()
	case tooLong:
		return "cannot take a prompt this long", hintContext
	case filtered:
		return "refused to answer", hintRefusal
	case rateLimited:
		return "is over its rate limit", hintLater + ", or with a lower concurrency"
	case overloaded:
		return "is overloaded", hintLater
	case serverTimeout:
		return "timed out", hintLater
	case serverFault:
		return "failed", hintLater
	}
	return "rejected the request", "check that this is a chat model, or try another"
}

func (s *server) addressHint() string {
	return "check the base URL: the provider's own is " + s.provider.baseURL
}

// fault returns an error that says what the model did. It quotes detail, the server's own words, without any credential.
func (s *server) fault(what, detail, hint string) error {
	password, _ := s.url.User.Password()
	detail = quotable(detail, s.endpoint.Key, password)
	if detail != "" {
		what += ": " + detail
	}
	return problem.New(s.name()+" "+what, hint)
}

// quotable puts another program's words on one short line, without the known
// credentials or anything else that looks like one.
func quotable(said string, credentials ...string) string {
	for _, credential := range credentials {
		if len(credential) >= 4 { // a shorter one is a placeholder, and would match parts of words
			said = strings.ReplaceAll(said, credential, "MASKED")
		}
	}
	return text.Clip(secret.Mask(said), 240)
}
