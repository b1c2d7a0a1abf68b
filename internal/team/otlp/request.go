// Package otlp translates the protobuf bodies of OTLP/HTTP for a receiver of traces and logs. TracesToJSON and LogsToJSON
// turn a request into the JSON that package transcript reads, and Response and Status are the answers.
//
// It uses OTLP's slim module, which has the same messages as the full one and does not import gRPC.
package otlp

import (
	"encoding/base64"
	"encoding/hex"
	"errors"

	logs "go.opentelemetry.io/proto/slim/otlp/collector/logs/v1"
	collector "go.opentelemetry.io/proto/slim/otlp/collector/trace/v1"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/septet/septet/internal/base/text"
)

const (
	maxDepth = 100
	// maxFields bounds memory: two bytes of a request can ask for a span, which takes hundreds once it is decoded.
	maxFields = 1_000_000
)

// ErrTooLarge means that a request has too many fields, or that its JSON would be over the limit.
var ErrTooLarge = errors.New("it is too large")

// quotedInteger matches how protojson writes an integer attribute. Left in quotes, it would read as text in a tool's arguments.
var quotedInteger = text.Pattern(`"intValue":\s*"(-?\d+)"`)

// TracesToJSON rewrites an ExportTraceServiceRequest as OTLP's JSON, of at most limit bytes.
func TracesToJSON(body []byte, limit int) ([]byte, error) {
	var request collector.ExportTraceServiceRequest
	if err := unmarshal(body, &request); err != nil {
		return nil, err
	}
	for _, resource := range request.ResourceSpans {
		for _, scope := range resource.ScopeSpans {
			for _, span := range scope.Spans {
				span.TraceId = shownAsHex(span.TraceId)
				span.SpanId = shownAsHex(span.SpanId)
				span.ParentSpanId = shownAsHex(span.ParentSpanId)
			}
		}
	}
	return toJSON(&request, limit)
}

// LogsToJSON rewrites an ExportLogsServiceRequest as OTLP's JSON, of at most limit bytes.
func LogsToJSON(body []byte, limit int) ([]byte, error) {
	var request logs.ExportLogsServiceRequest
	if err := unmarshal(body, &request); err != nil {
		return nil, err
	}
	for _, resource := range request.ResourceLogs {
		for _, scope := range resource.ScopeLogs {
			for _, record := range scope.LogRecords {
				record.TraceId = shownAsHex(record.TraceId)
				record.SpanId = shownAsHex(record.SpanId)
			}
		}
	}
	return toJSON(&request, limit)
}

func unmarshal(body []byte, request proto.Message) error {
	if countFields(body, request.ProtoReflect().Descriptor(), maxDepth) > maxFields {
		return ErrTooLarge
	}
	options := proto.UnmarshalOptions{RecursionLimit: maxDepth, DiscardUnknown: true}
	if options.Unmarshal(body, request) != nil {
		return errors.New("it is no protobuf, or is cut off, is nested too deeply, or has a string that is not UTF-8")
	}
	return nil
}

func toJSON(request proto.Message, limit int) ([]byte, error) {
	document, err := protojson.MarshalOptions{UseEnumNumbers: true}.Marshal(request)
	if len(document) > limit {
		return nil, ErrTooLarge
	}
	return quotedInteger().ReplaceAll(document, []byte(`"intValue":$1`)), err
}

// shownAsHex returns the bytes whose base64 is an id's hex. OTLP's JSON has ids in hex, and protojson writes only base64.
func shownAsHex(id []byte) []byte {
	shown, _ := base64.StdEncoding.DecodeString(hex.EncodeToString(id)) // a valid id has 8 or 16 bytes, so needs no padding
	return shown
}

// countFields counts the fields of a message and of those inside it, without decoding any. It stops at what is malformed.
func countFields(body []byte, message protoreflect.MessageDescriptor, depth int) (count int) {
	for depth >= 0 && len(body) > 0 {
		number, _, size := protowire.ConsumeField(body)
		if size < 0 {
			break
		}
		if field := message.Fields().ByNumber(number); field != nil && field.Message() != nil {
			_, _, tagSize := protowire.ConsumeTag(body)
			inner, _ := protowire.ConsumeBytes(body[tagSize:size])
			count += countFields(inner, field.Message(), depth-1)
		}
		count++
		body = body[size:]
	}
	return count
}
