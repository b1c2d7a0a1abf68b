package docs_test

import (
	"encoding"
	"encoding/json"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/septet/septet/internal/approval"
	"github.com/septet/septet/internal/base/finding"
	"github.com/septet/septet/internal/review"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/otlp"
	"github.com/septet/septet/internal/team/roster"
	"github.com/septet/septet/internal/ui/report"
	"github.com/septet/septet/internal/ui/web"
)

type object = map[string]any

// operation is a route of the API. Its bodies are Go values, whose types give the schemas, or else content by media type.
type operation struct {
	route, id, needs, summary string
	query                     string
	in, out                   any
}

var plainText = object{"text/plain": object{"schema": object{"type": "string"}}}

const protobuf = "application/x-protobuf"

var traces = object{protobuf: object{}, "application/json": object{"schema": object{"type": "object"}}}

var operations = []operation{
	{"GET /healthz", "getHealth", "", "Says that the process is up", "", nil, plainText},
	{"GET /readyz", "getReadiness", "", "Says that the database can be reached", "", nil, plainText},
	{"GET /metrics", "getMetrics", "any token", "Gives this copy's metrics, for Prometheus", "", nil, plainText},
	{"GET /api/v1/openapi.json", "getOpenAPI", "", "Gives this document", "", nil, map[string]json.RawMessage{}},
	{"GET /api/v1/me", "getMe", "any token", "Says whom a token stands for", "", nil, web.Me{}},
	{"POST /api/v1/reviews", "submitChange", "the role submitter", "Judges a change, and records that", "repository", review.Submission{}, review.Result{}},
	{"GET /api/v1/proposals", "listProposals", "the role viewer", "Lists proposals, the newest first", "repository state all before limit", nil, approval.Queue{}},
	{"GET /api/v1/proposals/{id}", "getProposal", "the role viewer", "Gives a proposal with its latest review", "repository", nil, approval.ProposalView{}},
	{"GET /api/v1/proposals/{id}/check", "checkProposal", "the role viewer", "Says whether this content may be deployed", "repository stage", nil, approval.CheckResult{}},
	{"POST /api/v1/proposals/{id}/decisions", "decide", "the role approver", "Approves, rejects, overturns, advances, rolls back, or records an emergency or an incident", "repository", approval.Decision{}, approval.Standing{}},
	{"DELETE /api/v1/proposals/{id}/text", "eraseProposal", "the role admin", "Erases a proposal's text for good", "repository", nil, approval.Standing{}},
	{"GET /api/v1/reviewers", "measureReviewers", "the role viewer", "Measures the reviewers", "repository since until period", nil, approval.Metrics{}},
	{"GET /api/v1/ledger", "verifyLedger", "the role viewer", "Checks every hash of the repository's chain", "repository head", nil, report.Verified{}},
	{"POST /v1/traces", "exportTraces", "the role sender", "Takes spans as OTLP/HTTP, to be joined and scanned", "repository", traces, otlp.Response{}},
	{"POST /api/v1/conversations", "uploadLog", "the role sender", "Takes a log in any format that a scan reads, to be scanned", "repository name", object{"*/*": object{}}, team.Receipt{}},
	{"DELETE /api/v1/conversations", "eraseScope", "the role admin", "Erases a scope's conversations for good", "repository scope", nil, team.Erased{}},
	{"GET /api/v1/conversations", "listConversations", "the role transcripts", "Lists conversations, the worst first", "repository rule scope since until after limit", nil, team.ConversationPage{}},
	{"GET /api/v1/conversations/{key}", "getTranscript", "the role transcripts", "Gives a page of a conversation", "repository page", nil, team.Transcript{}},
	{"GET /api/v1/trend", "getTrend", "the role viewer", "Counts the findings in conversations", "repository", nil, team.Trend{}},
	{"GET /api/v1/team", "getTeam", "the role admin", "Lists the repositories, people and tokens", "", nil, team.Overview{}},
	{"POST /api/v1/team/repositories", "editRepository", "the role admin", "Adds a repository, or changes its settings", "", team.RepositoryEdit{}, roster.Repository{}},
	{"POST /api/v1/team/people", "editPerson", "the role admin", "Adds a person, or changes their roles", "", team.PersonEdit{}, roster.Person{}},
	{"POST /api/v1/team/tokens", "issueToken", "the role admin", "Makes a token, and gives its secret this once", "", team.TokenRequest{}, roster.Token{}},
	{"DELETE /api/v1/team/tokens/{id}", "revokeToken", "the role admin", "Ends a token and its sessions", "", nil, roster.Token{}},
}

func parameter(name, in string) object {
	schema, known := map[string]object{
		"state": {"type": "array", "items": object{"type": "string"}}, "all": {"type": "boolean"}, "before": {"type": "integer"}, "page": {"type": "integer"},
		"limit": {"type": "integer", "minimum": 1, "maximum": 500}, "period": {"enum": []string{"day", "week", "month", "quarter"}},
	}[name]
	if !known {
		schema = object{"type": "string"}
	}
	return object{"name": name, "in": in, "required": in == "path", "schema": schema, "description": map[string]string{
		"id": "Its id. For a proposal, the digest or its start will do.", "key": "The conversation's key.", "repository": "Needed if the token reaches more than one.",
		"state": "Only those in these states.", "all": "Also those that a later content has replaced.", "before": "The last page's `before`.", "after": "The last page's `next`.",
		"limit": "The length of a page.", "page": "From 1.", "stage": "The stage that the rollout must have reached.", "period": "The length of the periods that are compared.",
		"since": "A date, a time, or an age such as 30d.", "until": "The same, for the end.", "head": "A head hash from an earlier check, which the chain must hold.",
		"name": "What to call the log, where a finding names its place.", "rule": "Only those with a finding of this rule.", "scope": "Only those of this scope.",
	}[name]}
}

// components are the schemas of the named structs, as encoding/json writes them.
type components object

func (c components) content(body any) object {
	if given, ok := body.(object); ok {
		return given
	}
	return object{"application/json": object{"schema": c.schema(reflect.TypeOf(body))}}
}

func (c components) schema(t reflect.Type) object {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[time.Time]():
		return object{"type": "string", "format": "date-time"}
	case t == reflect.TypeFor[finding.Severity]():
		return schemaOf(t)
	case kind == reflect.Pointer:
		return object{"anyOf": []any{c.schema(t.Elem()), object{"type": "null"}}}
	case kind == reflect.Interface, t == reflect.TypeFor[json.RawMessage]():
		return object{}
	case kind == reflect.String, t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return object{"type": "string"}
	case kind == reflect.Bool:
		return object{"type": "boolean"}
	case kind == reflect.Float64:
		return object{"type": "number"}
	case kind == reflect.Slice, kind == reflect.Array:
		return object{"type": []string{"array", "null"}, "items": c.schema(t.Elem())}
	case kind == reflect.Map:
		return object{"type": []string{"object", "null"}, "additionalProperties": c.schema(t.Elem())}
	case kind != reflect.Struct:
		return object{"type": "integer"}
	case t.Name() == "":
		return c.fields(t)
	}
	name := path.Base(t.PkgPath()) + "." + t.Name()
	if c[name] == nil {
		c[name] = true // it may hold itself
		c[name] = c.fields(t)
	}
	return object{"$ref": "#/components/schemas/" + name}
}

func (c components) fields(t reflect.Type) object {
	properties, required := object{}, map[string]bool{}
	for level := []reflect.Type{t}; len(level) > 0; level = level[1:] { // an outer field hides an embedded one
		for field := range level[0].Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			switch {
			case field.Anonymous && name == "" && field.Type.Kind() == reflect.Pointer:
				level = append(level, field.Type.Elem())
			case field.Anonymous && name == "":
				level = append(level, field.Type)
			case name != "" && name != "-" && properties[name] == nil:
				if properties[name] = c.schema(field.Type); !strings.Contains(options, "omit") {
					required[name] = true
				}
			}
		}
	}
	return object{"type": "object", "properties": properties, "required": append([]string{}, slices.Sorted(maps.Keys(required))...)}
}

func TestOpenAPI(t *testing.T) {
	schemas, paths, refusals := components{}, map[string]object{}, object{}
	for status, meaning := range map[string]string{
		"400": "The request cannot be read.", "401": "The token is missing, unknown, revoked or expired.", "403": "The caller lacks the role there.", "404": "There is no such thing.",
		"409": "The proposal has moved since it was seen.", "413": "The body is too large.", "415": "The body's type or encoding is unknown.", "422": "The request was understood, and refused.",
		"429": "The caller is over their rate.", "503": "The server is busy, or cannot reach its database.",
	} {
		refusal := object{"description": meaning, "content": schemas.content(web.Fault{})}
		if refusals[status] = refusal; status == "429" || status == "503" {
			refusal["headers"] = object{"Retry-After": object{"required": true, "description": "Seconds to wait.", "schema": object{"type": "integer"}}}
		}
	}
	for _, o := range operations {
		method, route, _ := strings.Cut(o.route, " ")
		parameters, responses, statuses := []any{}, object{"200": object{"description": "It was done.", "content": schemas.content(o.out)}}, "400 503"
		entry := object{"operationId": o.id, "summary": o.summary, "responses": responses, "security": []any{}}
		if o.needs != "" {
			entry["description"], entry["security"], statuses = "It takes "+o.needs+".", []any{object{"token": []any{}}}, statuses+" 401 403 404 422 429"
		}
		if o.in != nil {
			entry["requestBody"], statuses = object{"required": true, "content": schemas.content(o.in)}, statuses+" 413 415"
		}
		if o.id == "decide" {
			statuses += " 409"
		}
		for status := range strings.FieldsSeq(statuses) {
			responses[status] = object{"$ref": "#/components/responses/" + status}
		}
		if o.id == "exportTraces" { // the protocol has bodies of its own, in the request's encoding
			for status := range strings.FieldsSeq(statuses) {
				refusal := maps.Clone(refusals[status].(object))
				refusal["content"], responses[status] = schemas.content(otlp.Status{}), refusal
			}
			for _, response := range responses {
				response.(object)["content"].(object)[protobuf] = object{}
			}
		}
		for _, match := range regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(route, -1) {
			parameters = append(parameters, parameter(match[1], "path"))
		}
		for name := range strings.FieldsSeq(o.query) {
			parameters = append(parameters, parameter(name, "query"))
		}
		if entry["parameters"] = parameters; paths[route] == nil {
			paths[route] = object{}
		}
		paths[route][strings.ToLower(method)] = entry
	}
	encoded, err := json.MarshalIndent(object{
		"openapi": "3.1.0", "paths": paths,
		"info":       object{"title": "Septet", "version": "1", "description": "The API of a team's server. A body may be sent as gzip. Answers may gain fields."},
		"components": object{"schemas": schemas, "responses": refusals, "securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}}},
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	check(t, "../internal/ui/web/openapi.json", string(encoded)+"\n")
}
