package otlp

import (
	collector "go.opentelemetry.io/proto/slim/otlp/collector/trace/v1"
	"google.golang.org/genproto/googleapis/rpc/status"
	"google.golang.org/protobuf/proto"
)

// Response is the body of an accepted export. Its JSON is that of an ExportTraceServiceResponse or an ExportLogsServiceResponse.
type Response struct {
	Partial Partial `json:"partialSuccess,omitzero"`
}

// Partial counts the spans or the log records that were rejected. If none was, its message is a warning.
type Partial struct {
	Spans   int    `json:"rejectedSpans,omitzero"`
	Records int    `json:"rejectedLogRecords,omitzero"`
	Message string `json:"errorMessage"`
}

// Protobuf encodes r as an ExportTraceServiceResponse. That for logs has the same numbers for its fields.
func (r Response) Protobuf() []byte {
	if r.Partial == (Partial{}) {
		return nil
	}
	rejected := int64(r.Partial.Spans + r.Partial.Records)
	partial := &collector.ExportTracePartialSuccess{RejectedSpans: rejected, ErrorMessage: r.Partial.Message}
	return marshal(&collector.ExportTraceServiceResponse{PartialSuccess: partial})
}

// Status is the body of a refusal. Its JSON is that of a google.rpc.Status.
type Status struct {
	Message string `json:"message"`
}

// Protobuf encodes s as a google.rpc.Status.
func (s Status) Protobuf() []byte { return marshal(&status.Status{Message: s.Message}) }

func marshal(message proto.Message) []byte {
	body, _ := proto.Marshal(message) // only a string that is not UTF-8 fails, and the HTTP status still gives the outcome
	return body
}
