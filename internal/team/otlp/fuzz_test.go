package otlp_test

import (
	"encoding/json"
	"testing"

	traces "go.opentelemetry.io/proto/slim/otlp/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/septet/septet/internal/conversations/transcript"
	"github.com/septet/septet/internal/team/otlp"
)

func FuzzOTLP(f *testing.F) {
	var seed traces.TracesData
	err := protojson.Unmarshal([]byte(`{"resourceSpans": [{"scopeSpans": [{"spans": [{
		"traceId": "AQIDBAUGBwgJCgsMDQ4PEA==", "spanId": "AQIDBAUGBwg=", "name": "chat",
		"startTimeUnixNano": "1900000000000000000", "status": {"code": 2}, "events": [{"name": "gen_ai.choice"}], "attributes": [
		{"key": "gen_ai.input.messages", "value": {"stringValue":
			"[{\"role\": \"user\", \"parts\": [{\"type\": \"text\", \"content\": \"Hi\"}]}]"}},
		{"key": "a", "value": {"arrayValue": {"values": [{"doubleValue": 1.5}, {"intValue": "2"}, {"bytesValue": "AA=="},
			{"kvlistValue": {"values": [{"key": "b", "value": {"boolValue": true}}]}}]}}}]}]}]}]}`), &seed)
	if err != nil {
		f.Fatal(err)
	}
	request, _ := proto.Marshal(&seed)
	f.Add(request)
	f.Fuzz(func(t *testing.T, request []byte) {
		document, err := otlp.TracesToJSON(request, 1<<20)
		if err != nil {
			return
		}
		if !json.Valid(document) {
			t.Fatalf("no JSON: %s", document)
		}
		export, err := transcript.ReadExport(string(document), transcript.Traces)
		if err != nil {
			return
		}
		spans := func(yield func([]byte, error) bool) {
			for _, span := range export.Spans {
				if !yield(span.Data, nil) {
					return
				}
			}
		}
		if _, err := transcript.Join(t.Context(), spans, func(uint64) bool { return false }); err != nil {
			t.Errorf("spans that were taken in cannot be joined: %v", err)
		}
	})
}
