package otlp

import (
	"bytes"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	trace "go.opentelemetry.io/proto/slim/otlp/trace/v1"
)

func requestOf(span *trace.Span) []byte {
	scope := &trace.ScopeSpans{Spans: []*trace.Span{span}}
	return marshal(&trace.TracesData{ResourceSpans: []*trace.ResourceSpans{{ScopeSpans: []*trace.ScopeSpans{scope}}}})
}

func TestToJSONSpellsIdsCodesAndIntegersAsTheReaderExpects(t *testing.T) {
	document, err := TracesToJSON(requestOf(&trace.Span{
		SpanId:     []byte{0, 1, 2, 3, 0xfc, 0xfd, 0xfe, 0xff},
		Name:       `{"intValue":"7"}`,
		Status:     &trace.Status{Code: trace.Status_STATUS_CODE_ERROR},
		Attributes: []*common.KeyValue{{Key: "jars", Value: &common.AnyValue{Value: &common.AnyValue_IntValue{IntValue: -3}}}},
	}), 1<<10)
	var compact bytes.Buffer
	if err := errors.Join(err, json.Compact(&compact, document)); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"spanId":"00010203fcfdfeff"`, `"code":2`, `"intValue":-3`, `"name":"{\"intValue\":\"7\"}"`} {
		if !strings.Contains(compact.String(), want) {
			t.Errorf("%s lacks %s", document, want)
		}
	}
}

func TestToJSONRefusesWhatIsTooLarge(t *testing.T) {
	const emptyResource = "\x0a\x00"
	if _, err := TracesToJSON([]byte(strings.Repeat(emptyResource, maxFields+1)), 1<<30); !errors.Is(err, ErrTooLarge) {
		t.Errorf("too many fields: got %v", err)
	}
	if _, err := TracesToJSON(requestOf(&trace.Span{Name: strings.Repeat("x", 100)}), 100); !errors.Is(err, ErrTooLarge) {
		t.Errorf("too much JSON: got %v", err)
	}
}
