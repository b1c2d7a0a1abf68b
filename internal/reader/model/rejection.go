package model

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/septet/septet/internal/base/document"
	"github.com/septet/septet/internal/base/text"
)

// rejection is an error that a server answered with.
type rejection struct {
	status  int
	message string
	// words is the message with its codes, in lower case.
	words string
	// wait is how long the server asked to be left alone, or negative.
	wait time.Duration
	// final is whether the server said that another try is useless.
	final bool
}

func (r *rejection) Error() string { return "status " + strconv.Itoa(r.status) }

// rejectionIn returns nil if the response is an answer.
func rejectionIn(response *http.Response, body []byte) *rejection {
	root, _ := document.ParseJSON(string(body))
	fault := root.Get("error", "detail")
	status := response.StatusCode
	if status/100 == 2 {
		// A gateway that has already sent its status can only put the error in the body.
		if !fault.Is(document.Object) && !fault.Is(document.String) {
			return nil
		}
		if code := fault.Get("code").Float(); code != nil {
			status = int(*code)
		}
	}
	r := &rejection{status: status, wait: retryAfter(response.Header), final: response.Header.Get("X-Should-Retry") == "false"}
	r.message = cmp.Or(stringsIn(fault.Get("message"), fault, root.Get("message"))...)
	if raw := strings.TrimSpace(string(body)); r.message == "" && !strings.HasPrefix(raw, "<") { // a page of HTML is no message
		r.message = raw
	}
	codes := stringsIn(fault.Get("type"), fault.Get("code"), fault.Get("param"), fault.At("details", "error_code"))
	r.words = strings.ToLower(r.message + " " + strings.Join(codes, " "))
	return r
}

// stringsIn returns the texts of those nodes that are strings.
func stringsIn(nodes ...*document.Node) (texts []string) {
	for _, n := range nodes {
		if n.Is(document.String) {
			texts = append(texts, n.Text)
		}
	}
	return texts
}

// retryAfter returns how long a server asks to be left alone, or -1 if it does not say.
func retryAfter(header http.Header) time.Duration {
	const ceiling = 1e9 // keeps the product within a Duration
	if n, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil && n >= 0 {
		return time.Duration(min(n, ceiling) * float64(time.Millisecond))
	}
	if n, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil && n >= 0 {
		return time.Duration(min(n, ceiling) * float64(time.Second))
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return max(time.Until(at), 0)
	}
	return -1
}

func (r *rejection) mentions(parts ...string) bool { return text.ContainsAny(r.words, parts...) }

type rejectionKind int

const (
	badRequest rejectionKind = iota
	redirected
	badKey
	forbidden
	noCredit
	usageLimit
	unknownModel
	wrongPath
	tooLong
	filtered
	rateLimited
	overloaded
	serverTimeout
	serverFault
)

func (r *rejection) kind() rejectionKind {
	switch {
	case r.status/100 == 3:
		return redirected
	case r.status == http.StatusUnauthorized:
		return badKey
	case r.status == http.StatusPaymentRequired, r.mentions("insufficient_quota", "spend_limit_reached", "credit balance"):
		return noCredit
	case r.mentions("api usage limits"): // Anthropic sends this as a bad request
		return usageLimit
	case r.status == http.StatusRequestEntityTooLarge,
		r.mentions("context_length", "context length", "context size", "context window", "context limit"),
		r.mentions("prompt is too long", "maximum model length", "request too large"):
		return tooLong
	case r.mentions("model_not_found"), r.mentions("model") && (r.status == http.StatusNotFound || r.mentions("not found")):
		return unknownModel
	case r.mentions("content_filter", "content_policy", "invalid_prompt"):
		return filtered
	}
	switch r.status {
	case http.StatusForbidden:
		return forbidden
	case http.StatusNotFound, http.StatusMethodNotAllowed:
		return wrongPath
	case http.StatusTooManyRequests:
		return rateLimited
	case http.StatusServiceUnavailable, 529: // 529 is Anthropic's own
		return overloaded
	case http.StatusRequestTimeout, http.StatusGatewayTimeout:
		return serverTimeout
	}
	if r.status >= 500 || r.status == http.StatusConflict {
		return serverFault
	}
	return badRequest
}

// isTemporary reports whether the same request could succeed a little later.
func isTemporary(err error) bool {
	if r, ok := errors.AsType[*rejection](err); ok {
		kind := r.kind()
		return !r.final && (kind == rateLimited || kind == overloaded || kind == serverTimeout || kind == serverFault)
	}
	_, isBroken := errors.AsType[connectionError](err)
	_, isUntrusted := errors.AsType[*tls.CertificateVerificationError](err)
	return isBroken && !isUntrusted && !errors.Is(err, http.ErrSchemeMismatch)
}
