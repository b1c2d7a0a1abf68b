package web

import (
	"bytes"
	"cmp"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"

	"github.com/septet/septet/internal/base/text"
	"github.com/septet/septet/internal/team/otlp"
	"github.com/septet/septet/internal/ui/report"
)

// reply writes a use case's result as JSON, or passes its error on.
func (t transport) reply(result any, err error) error {
	if err != nil {
		return err
	}
	t.writeJSON(http.StatusOK, result)
	return nil
}

func (t transport) writeJSON(status int, value any) {
	t.w.Header().Set("Content-Type", "application/json")
	t.w.WriteHeader(status)
	_ = report.JSONLine(t.w, value) // the reader may have left
}

// Fault is the body with which the API refuses a request. The routes of OTLP have their protocol's own.
type Fault struct {
	Error struct {
		Cause string `json:"cause"`
		Hint  string `json:"hint"`
	} `json:"error"`
}

func (t transport) writeFault(status int, cause, hint string) {
	if t.r.URL.Path == tracesPath || t.r.URL.Path == logsPath {
		t.writeOTLP(status, otlp.Status{Message: strings.TrimSuffix(cause+"; "+hint, "; ")})
		return
	}
	var fault Fault
	fault.Error.Cause = cause
	fault.Error.Hint = hint
	t.writeJSON(status, fault)
}

// openAPI is written by "go test ./docs -update".
//
//go:embed openapi.json
var openAPI []byte

func getOpenAPI(c *call) error {
	c.w.Header().Set("Content-Type", "application/json")
	_, _ = c.w.Write(openAPI) // the reader may have left
	return nil
}

// content returns the request's body, unpacked. The route's limit on size holds for the unpacked body too.
func (t transport) content() ([]byte, error) {
	switch encoding := t.r.Header.Get("Content-Encoding"); encoding {
	case "", "identity":
		return readAll(t.r.Body)
	case "gzip":
		return t.gunzip(t.r.Body)
	default:
		return nil, refusal(http.StatusUnsupportedMediaType,
			fmt.Sprintf("a body in %q cannot be read", text.Clip(encoding, 40)), "send it plain, or as gzip")
	}
}

func (t transport) gunzip(packed io.Reader) ([]byte, error) {
	unpacked, err := gzip.NewReader(packed)
	if err != nil {
		return nil, unreadable(err)
	}
	return readAll(http.MaxBytesReader(t.w, unpacked, max(t.route.maxBody, maxForm)))
}

func readAll(body io.Reader) ([]byte, error) {
	content, err := io.ReadAll(body)
	if err != nil {
		return nil, unreadable(err)
	}
	return content, nil
}

// decode refuses a field that it does not know, since a mistyped one would otherwise do nothing.
func (t transport) decode(into any) error {
	content, err := t.content()
	if err := cmp.Or(err, checkValues(content)); err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	if t.route.maxBody == 0 { // but a change may come from a newer Septet
		decoder.DisallowUnknownFields()
	}
	if err := decoder.Decode(into); err != nil {
		return unreadable(err)
	}
	if len(bytes.TrimSpace(content[decoder.InputOffset():])) > 0 {
		return unreadable(errors.New("something follows its JSON"))
	}
	return nil
}

// maxValues bounds the memory that a body takes once decoded, where "{}" may become hundreds of bytes.
const maxValues = 1_000_000

var errTooManyParts = refusal(http.StatusRequestEntityTooLarge, "this request has too many parts", "nothing was done; send less at once")

// checkValues refuses JSON with more than about maxValues values. It allocates nothing.
func checkValues(content []byte) error {
	count := 0
	for i, quoted := 0, false; i < len(content); i++ {
		switch b := content[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case !quoted && (b == ',' || b == '{' || b == '['):
			count++
		}
	}
	if count > maxValues {
		return errTooManyParts
	}
	return nil
}

func unreadable(err error) error {
	if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return refusal(http.StatusRequestEntityTooLarge, fmt.Sprintf("this request is over %d MB", limit.Limit>>20),
			"nothing was done; send less at once")
	}
	return refusal(http.StatusBadRequest, "this request cannot be read: "+text.Clip(err.Error(), 200),
		"/api/v1/openapi.json says what each route takes")
}

// maxListed bounds one page of a list.
const maxListed = 500

func (t transport) limit() (int, error) {
	if t.Field("limit") == "" {
		return listLength, nil
	}
	n, err := strconv.Atoi(t.Field("limit"))
	if err != nil || n < 1 || n > maxListed {
		return 0, refusal(http.StatusBadRequest, "the limit is out of range", fmt.Sprintf("give 1 to %d", maxListed))
	}
	return n, nil
}
