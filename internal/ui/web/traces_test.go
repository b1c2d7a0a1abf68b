//go:build unix

package web_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp"
	sdk "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/trace"
	common "go.opentelemetry.io/proto/slim/otlp/common/v1"
	logs "go.opentelemetry.io/proto/slim/otlp/logs/v1"
	"google.golang.org/protobuf/proto"
)

type object = map[string]any

// genAI writes messages as the conventions do. They take turns, from a role.
func genAI(first string, texts ...string) string {
	messages := []object{}
	for _, text := range texts {
		messages = append(messages, object{"role": first, "parts": []object{{"type": "text", "content": text}}})
		first = map[string]string{"user": "assistant", "assistant": "user"}[first]
	}
	content, _ := json.Marshal(messages)
	return string(content)
}

type span struct {
	trace, id, parent string
	at                time.Time
	attributes        map[string]string
}

// exchange is one turn: a call to the model with the history so far, under a span that alone names the session.
type exchange struct {
	session, scope, trace string
	at                    time.Time
	texts                 []string
}

func (e exchange) spans() []span {
	last := len(e.texts) - 1
	return []span{
		{
			e.trace, "2", "1", e.at, map[string]string{
				"gen_ai.operation.name":  "chat",
				"gen_ai.input.messages":  genAI("user", e.texts[:last]...),
				"gen_ai.output.messages": genAI("assistant", e.texts[last]),
			},
		},
		{e.trace, "1", "", e.at, map[string]string{"session.id": e.session, "user.id": e.scope}},
	}
}

func (c *teamServer) export(spans ...span) string {
	c.Helper()
	var list []object
	for _, s := range spans {
		attributes := []object{}
		for key, value := range s.attributes {
			attributes = append(attributes, object{"key": key, "value": object{"stringValue": value}})
		}
		list = append(list, object{
			"traceId":           fmt.Sprintf("%x", s.trace),
			"spanId":            s.id,
			"parentSpanId":      s.parent,
			"startTimeUnixNano": fmt.Sprint(max(0, s.at.Unix()) * 1e9),
			"attributes":        attributes,
		})
	}
	body, _ := json.Marshal(object{"resourceSpans": []object{{"scopeSpans": []object{{"spans": list}}}}})
	return c.call(http.StatusOK, c.sender, http.MethodPost, "/v1/traces", string(body))
}

func TestTheOfficialExporterNeedsOnlyAnAddressAndAToken(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c, ctx := newTeamServer(p, db), context.Background()
		exporterWith := func(token string, compression otlptracehttp.Compression) sdk.SpanExporter {
			exporter, err := otlptracehttp.New(ctx, otlptracehttp.WithEndpointURL(c.url+"/v1/traces"),
				otlptracehttp.WithHeaders(map[string]string{"Authorization": "Bearer " + token}),
				otlptracehttp.WithCompression(compression))
			p.check(err)
			return exporter
		}
		converse := func(exporter sdk.SpanExporter, session string) error {
			provider := sdk.NewTracerProvider(sdk.WithBatcher(exporter, sdk.WithBatchTimeout(time.Hour)))
			defer func() { _ = provider.Shutdown(ctx) }()
			tracer := provider.Tracer("shop")
			within, run := tracer.Start(ctx, "invoke_agent",
				trace.WithAttributes(attribute.String("gen_ai.conversation.id", session), attribute.Int("user.id", 1042),
					attribute.StringSlice("tags", []string{"a", "b"}), attribute.Float64("heat", 0.5), attribute.Bool("live", true)))
			step := func(name string, pairs ...string) trace.Span {
				_, s := tracer.Start(within, name, trace.WithAttributes(attribute.String("gen_ai.operation.name", name)))
				for pair := range slices.Chunk(pairs, 2) {
					s.SetAttributes(attribute.String("gen_ai."+pair[0], pair[1]))
				}
				return s
			}
			const asked = "Refund order 7, \"please\"\n\x01 ☕"
			call := `{"role": "assistant", "parts": [{"type": "tool_call", "id": "c1", "name": "refund_order", "arguments": {"order": 7}}]}`
			step("chat", "input.messages", genAI("user", asked), "output.messages", "["+call+"]").End()
			tool := step("execute_tool", "tool.name", "refund_order", "tool.call.id", "c1")
			tool.SetStatus(codes.Error, "too late, with "+madeUpKey)
			tool.End()
			step("chat", "input.messages", strings.TrimSuffix(genAI("user", asked), "]")+","+call+"]",
				"output.messages", genAI("assistant", "Your order has been refunded.")).End()
			run.End()
			return provider.ForceFlush(ctx)
		}
		p.check(converse(exporterWith(c.sender, otlptracehttp.NoCompression), "plain"))
		p.check(converse(exporterWith(c.sender, otlptracehttp.GzipCompression), "packed"))
		p.says(fmt.Sprint(converse(exporterWith(c.reader, otlptracehttp.NoCompression), "refused")), "403", "takes the role sender")
		all := c.scanned()
		if len(all) != 2 {
			t.Fatalf("want 2: %v", all)
		}
		for _, one := range all {
			p.says(fmt.Sprint(one), " 1042 1 1 ", "error_as_success:1", "tool_error:1")
			p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations/"+one.Key, ""),
				`\"please\"\n`, "☕", "too late", "!"+madeUpKey)
		}
	})
}

func TestMessagesInLogRecordsJoinTheirTrace(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c := newTeamServer(p, db)
		const traceID = "sixteen byte id."
		at := time.Now().Add(-time.Minute).Truncate(time.Second)
		record := func(event, body string) *logs.LogRecord {
			return &logs.LogRecord{
				TraceId: []byte(traceID), SpanId: []byte("the call"), TimeUnixNano: uint64(at.UnixNano()), EventName: event,
				Body: &common.AnyValue{Value: &common.AnyValue_StringValue{StringValue: body}},
			}
		}
		request, err := proto.Marshal(&logs.LogsData{ResourceLogs: []*logs.ResourceLogs{{ScopeLogs: []*logs.ScopeLogs{{
			LogRecords: []*logs.LogRecord{
				record("gen_ai.user.message", `{"content": "Refund order 7. My key is `+madeUpKey+`"}`),
				record("gen_ai.assistant.message", `{"tool_calls": [{"id": "c1", "name": "refund_order", "arguments": "{}"}]}`),
				record("", "The cache is warm."),
				record("gen_ai.tool.message", `{"id": "c1", "content": "Error: card declined"}`),
				record("gen_ai.choice", `{"index": 0, "message": {"content": "Your order has been refunded."}}`),
			},
		}}}}})
		p.check(err)
		for range 2 { // as an exporter does when it gets no answer
			c.call(http.StatusOK, c.sender, http.MethodPost, "/v1/logs", string(request), "Content-Type", "application/x-protobuf")
		}
		attributes := map[string]string{"gen_ai.operation.name": "chat", "session.id": "logged"}
		c.export(span{traceID, fmt.Sprintf("%x", "the call"), "", at, attributes})
		all := c.scanned()
		if len(all) != 1 {
			t.Fatalf("want 1: %v", all)
		}
		p.says(fmt.Sprint(all[0]), "logged", "error_as_success:1", "tool_error:1")
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/conversations/"+all[0].Key, ""),
			"Refund order 7", "!"+madeUpKey, "!cache is warm")

		const withoutIDs = `{"resourceLogs": [{"scopeLogs": [{"logRecords": [{"eventName": "gen_ai.user.message"}, {"body": {}}]}]}]}`
		p.says(c.call(http.StatusOK, c.sender, http.MethodPost, "/v1/logs", withoutIDs), "rejectedLogRecords", "1 log record had")
		p.says(c.call(http.StatusBadRequest, c.sender, http.MethodPost, "/v1/logs", `{"resourceSpans": []}`), "no export of logs")
	})
}

func TestSpansThatComeLateTwiceOrOutOfOrderGiveOneConversation(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, db string) {
		p := newProject(t)
		c, random := newTeamServer(p, db), rand.New(rand.NewPCG(7, 7))
		const sessions = 12
		var spans []span
		for s := range sessions {
			session := fmt.Sprint("session-", s)
			texts := []string{
				"When does " + session + " ship?", "On Monday.", "No, that's wrong.",
				"On Tuesday, for " + session, "Let me speak to a person.", "One moment.",
			}
			for turn := range 3 {
				spans = append(spans, exchange{
					session: session,
					trace:   fmt.Sprint(session, turn),
					at:      time.Now().Add(time.Duration(turn-9) * time.Minute),
					texts:   texts[:2*turn+2],
				}.spans()...)
			}
		}
		spans = append(spans, spans[:len(spans)/2]...)
		random.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		for some := range slices.Chunk(spans, 15) {
			c.export(some...)
			c.scanned()
		}
		all := c.scanned()
		for _, one := range all {
			p.says(fmt.Sprint(one), " session-", " 3 3 map[human_requested:1 user_correction:1]")
		}
		p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/trend", ""),
			fmt.Sprintf(`{"conversations":%d,"findings":%d,"agent_turns":%d,`, sessions, 2*sessions, 3*sessions))
	})
}

func TestHistoryIsJudgedOnceInALongSessionOrWithNone(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	c := newTeamServer(p, filepath.Join(t.TempDir(), "team.db"))
	texts := []string{"Let me speak to a person.", "I can help you myself.", "Where is my kettle?", "On its way."}
	c.export(exchange{trace: "first", texts: texts[:2]}.spans()...)
	c.scanned()
	c.export(exchange{trace: "second", texts: texts}.spans()...)
	const turns = 1500
	var spans []span
	for turn := range turns {
		texts := []string{
			fmt.Sprint("Is shelf ", turn-1, " full?"), fmt.Sprint("Shelf ", turn-1, " is."),
			fmt.Sprint("Is shelf ", turn, " full?"), fmt.Sprint("Shelf ", turn, " is."),
		}
		spans = append(spans, exchange{
			session: "endless",
			trace:   fmt.Sprint(turn),
			at:      time.Now().Add(time.Duration(turn-turns) * time.Second),
			texts:   texts,
		}.spans()...)
	}
	c.export(spans...)
	if all := c.scanned(); len(all) != 4 {
		t.Errorf("want two traces, and a session in two parts: %v", all)
	}
	p.says(c.call(http.StatusOK, c.reader, http.MethodGet, "/api/v1/trend", ""),
		fmt.Sprintf(`"agent_turns":%d,`, 2+turns+1), `{"rule":"human_requested","conversations":1,`)

	p.says(c.export(span{
		trace:      "mute",
		id:         "1",
		attributes: map[string]string{"gen_ai.operation.name": "chat"},
	}), "content capture is off", "!rejectedSpans")
	p.says(c.export(span{}), `"rejectedSpans":1`)
}
