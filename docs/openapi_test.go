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
	"github.com/septet/septet/internal/problems"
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
	{
		route: "GET /healthz", id: "getHealth",
		summary: "Says that the process is up",
		out:     plainText,
	},
	{
		route: "GET /readyz", id: "getReadiness",
		summary: "Says that the database can be reached",
		out:     plainText,
	},
	{
		route: "GET /metrics", id: "getMetrics", needs: "any token",
		summary: "Gives this copy's metrics, for Prometheus",
		out:     plainText,
	},
	{
		route: "GET /api/v1/openapi.json", id: "getOpenAPI",
		summary: "Gives this document",
		out:     map[string]json.RawMessage{},
	},
	{
		route: "GET /api/v1/me", id: "getMe", needs: "any token",
		summary: "Says whom a token stands for",
		out:     web.Me{},
	},
	{
		route: "POST /api/v1/reviews", id: "submitChange", needs: "the role submitter",
		summary: "Judges a change, and records that",
		query:   "repository", in: review.Submission{}, out: review.Result{},
	},
	{
		route: "GET /api/v1/proposals", id: "listProposals", needs: "the role viewer",
		summary: "Lists proposals, the newest first",
		query:   "repository state author q all before limit", out: approval.Queue{},
	},
	{
		route: "GET /api/v1/proposals/{id}", id: "getProposal", needs: "the role viewer",
		summary: "Gives a proposal with its latest review",
		query:   "repository", out: approval.ProposalView{},
	},
	{
		route: "GET /api/v1/proposals/{id}/check", id: "checkProposal", needs: "the role viewer",
		summary: "Says whether this content may be deployed",
		query:   "repository stage", out: approval.CheckResult{},
	},
	{
		route: "POST /api/v1/proposals/{id}/decisions", id: "decide", needs: "the role approver",
		summary: "Approves, rejects, overturns, advances, rolls back, or records an emergency or an incident",
		query:   "repository", in: approval.Decision{}, out: approval.Standing{},
	},
	{
		route: "DELETE /api/v1/proposals/{id}/text", id: "eraseProposal", needs: "the role admin",
		summary: "Erases a proposal's text for good",
		query:   "repository", out: approval.Standing{},
	},
	{
		route: "GET /api/v1/reviewers", id: "measureReviewers", needs: "the role viewer",
		summary: "Measures the reviewers",
		query:   "repository since until period", out: approval.Metrics{},
	},
	{
		route: "GET /api/v1/ledger", id: "verifyLedger", needs: "the role viewer",
		summary: "Checks every hash of the repository's chain",
		query:   "repository head", out: report.Verified{},
	},
	{
		route: "POST /v1/traces", id: "exportTraces", needs: "the role sender",
		summary: "Takes spans as OTLP/HTTP, to be joined and scanned",
		query:   "repository", in: traces, out: otlp.Response{},
	},
	{
		route: "POST /v1/logs", id: "exportLogs", needs: "the role sender",
		summary: "Takes log records as OTLP/HTTP, and joins those that hold messages with their traces",
		query:   "repository", in: traces, out: otlp.Response{},
	},
	{
		route: "POST /api/v1/conversations", id: "uploadLog", needs: "the role sender",
		summary: "Takes a log in any format that a scan reads, to be scanned",
		query:   "repository name", in: object{"*/*": object{}}, out: team.Receipt{},
	},
	{
		route: "DELETE /api/v1/conversations", id: "eraseScope", needs: "the role admin",
		summary: "Erases a scope's conversations for good",
		query:   "repository scope", out: team.Erased{},
	},
	{
		route: "GET /api/v1/conversations", id: "listConversations", needs: "the role transcripts",
		summary: "Lists conversations, the worst first",
		query:   "repository q rule scope since until after before limit", out: team.ConversationPage{},
	},
	{
		route: "GET /api/v1/conversations/{key}", id: "getTranscript", needs: "the role transcripts",
		summary: "Gives a page of a conversation",
		query:   "repository page", out: team.Transcript{},
	},
	{
		route: "GET /api/v1/trend", id: "getTrend", needs: "the role viewer",
		summary: "Counts the findings in conversations",
		query:   "repository", out: team.Trend{},
	},
	{
		route: "GET /api/v1/problems", id: "getProblems", needs: "the role transcripts",
		summary: "Lists the problems in conversations, and says whether each is better or worse",
		query:   "repository by since until", out: problems.Result{},
	},
	{
		route: "POST /api/v1/problems/{problem}/mute", id: "muteProblem", needs: "the role transcripts",
		summary: "Keeps a problem off the list",
		query:   "repository", out: team.Marked{},
	},
	{
		route: "POST /api/v1/problems/{problem}/fixed", id: "markProblemFixed", needs: "the role transcripts",
		summary: "Marks a problem fixed, so that it is flagged if it returns",
		query:   "repository by", out: team.Marked{},
	},
	{
		route: "POST /api/v1/problems/{problem}/reopen", id: "reopenProblem", needs: "the role transcripts",
		summary: "Takes a problem's mark away",
		query:   "repository", out: team.Marked{},
	},
	{
		route: "GET /api/v1/team", id: "getTeam", needs: "the role admin",
		summary: "Lists the repositories, people and tokens",
		out:     team.Overview{},
	},
	{
		route: "POST /api/v1/team/repositories", id: "editRepository", needs: "the role admin",
		summary: "Adds a repository, or changes its settings",
		in:      team.RepositoryEdit{}, out: roster.Repository{},
	},
	{
		route: "POST /api/v1/team/people", id: "editPerson", needs: "the role admin",
		summary: "Adds a person, or changes their roles",
		in:      team.PersonEdit{}, out: roster.Person{},
	},
	{
		route: "POST /api/v1/team/tokens", id: "issueToken", needs: "the role admin",
		summary: "Makes a token, and gives its secret this once",
		in:      team.TokenRequest{}, out: roster.Token{},
	},
	{
		route: "DELETE /api/v1/team/tokens/{id}", id: "revokeToken", needs: "the role admin",
		summary: "Ends a token and its sessions",
		out:     roster.Token{},
	},
}

var parameterSchemas = map[string]object{
	"state":  {"type": "array", "items": object{"type": "string"}},
	"all":    {"type": "boolean"},
	"before": {"type": "integer"},
	"page":   {"type": "integer"},
	"limit":  {"type": "integer", "minimum": 1, "maximum": 500},
	"period": {"enum": []string{"day", "week", "month", "quarter"}},
}

var parameterDescriptions = map[string]string{
	"id":         "Its id. For a proposal, the digest or its start will do.",
	"key":        "The conversation's key.",
	"problem":    "The problem's id, or four or more of its first characters.",
	"by":         "What to compare: day, week, all, or a field of the logs that names a version.",
	"repository": "Needed if the token reaches more than one.",
	"state":      "Only those in these states.",
	"author":     "Only those by this address, or by one that holds this text.",
	"all":        "Also those that a later content has replaced.",
	"before":     "The last page's `before`, or for conversations its `previous`.",
	"q":          "Whole words of a conversation, together and in order, or parts of a proposal's title, authors or id. Any case.",
	"after":      "The last page's `next`.",
	"limit":      "The length of a page.",
	"page":       "From 1.",
	"stage":      "The stage that the rollout must have reached.",
	"period":     "The length of the periods that are compared.",
	"since":      "A date, a time, or an age such as 30d.",
	"until":      "The same, for the end.",
	"head":       "A head hash from an earlier check, which the chain must hold.",
	"name":       "What to call the log, where a finding names its place.",
	"rule":       "Only those with a finding of this rule.",
	"scope":      "Only those of this scope.",
}

func parameter(name, in string) object {
	schema, known := parameterSchemas[name]
	if !known {
		schema = object{"type": "string"}
	}
	return object{"name": name, "in": in, "required": in == "path", "schema": schema, "description": parameterDescriptions[name]}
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
				properties[name] = c.schema(field.Type)
				if !strings.Contains(options, "omit") {
					required[name] = true
				}
			}
		}
	}
	return object{"type": "object", "properties": properties, "required": append([]string{}, slices.Sorted(maps.Keys(required))...)}
}

var refusalMeanings = map[string]string{
	"400": "The request cannot be read.",
	"401": "The token is missing, unknown, revoked or expired.",
	"403": "The caller lacks the role there.",
	"404": "There is no such thing.",
	"409": "The proposal has moved since it was seen.",
	"413": "The body is too large.",
	"415": "The body's type or encoding is unknown.",
	"422": "The request was understood, and refused.",
	"429": "The caller is over their rate.",
	"503": "The server is busy, or cannot reach its database.",
}

func (c components) refusal(status string, body any) object {
	refusal := object{"description": refusalMeanings[status], "content": c.content(body)}
	if status == "429" || status == "503" {
		retryAfter := object{"required": true, "description": "Seconds to wait.", "schema": object{"type": "integer"}}
		refusal["headers"] = object{"Retry-After": retryAfter}
	}
	return refusal
}

func (c components) describe(o operation) object {
	responses := object{"200": object{"description": "It was done.", "content": c.content(o.out)}}
	entry := object{"operationId": o.id, "summary": o.summary, "responses": responses, "security": []any{}}
	statuses := "400 503"
	if o.needs != "" {
		entry["description"] = "It takes " + o.needs + "."
		entry["security"] = []any{object{"token": []any{}}}
		statuses += " 401 403 404 422 429"
	}
	if o.in != nil {
		entry["requestBody"] = object{"required": true, "content": c.content(o.in)}
		statuses += " 413 415"
	}
	if o.id == "decide" {
		statuses += " 409"
	}
	for status := range strings.FieldsSeq(statuses) {
		responses[status] = object{"$ref": "#/components/responses/" + status}
	}
	if o.id == "exportTraces" || o.id == "exportLogs" { // the protocol has bodies of its own, in the request's encoding
		for status := range strings.FieldsSeq(statuses) {
			responses[status] = c.refusal(status, otlp.Status{})
		}
		for _, response := range responses {
			response.(object)["content"].(object)[protobuf] = object{}
		}
	}
	parameters := []any{}
	for _, match := range regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(o.route, -1) {
		parameters = append(parameters, parameter(match[1], "path"))
	}
	for name := range strings.FieldsSeq(o.query) {
		parameters = append(parameters, parameter(name, "query"))
	}
	entry["parameters"] = parameters
	return entry
}

func TestOpenAPI(t *testing.T) {
	schemas := components{}
	refusals := object{}
	for status := range refusalMeanings {
		refusals[status] = schemas.refusal(status, web.Fault{})
	}
	paths := map[string]object{}
	for _, o := range operations {
		method, route, _ := strings.Cut(o.route, " ")
		if paths[route] == nil {
			paths[route] = object{}
		}
		paths[route][strings.ToLower(method)] = schemas.describe(o)
	}
	const description = "The API of a team's server. A body may be sent as gzip. Answers may gain fields."
	security := object{"token": object{"type": "http", "scheme": "bearer"}}
	encoded, err := json.MarshalIndent(object{
		"openapi":    "3.1.0",
		"paths":      paths,
		"info":       object{"title": "Septet", "version": "1", "description": description},
		"components": object{"schemas": schemas, "responses": refusals, "securitySchemes": security},
	}, "", " ")
	if err != nil {
		t.Fatal(err)
	}
	check(t, "../internal/ui/web/openapi.json", string(encoded)+"\n")
}
