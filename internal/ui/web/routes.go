package web

import (
	"net/http"
	"strings"

	"github.com/septet/septet/internal/conversations/trend"
	"github.com/septet/septet/internal/team"
	"github.com/septet/septet/internal/team/roster"
)

// route says who may ask for what. Nothing else decides that.
type route struct {
	pattern string
	needs   roster.Role
	handle  handler
	// maxBody, in bytes, is set for a body that is more than a form. Only a few such are taken at once.
	maxBody int64
}

// What a route can need, besides a role in the repository.
const (
	// A public route needs no sign-in. One for anyone needs a sign-in, but no role.
	public roster.Role = "public"
	anyone roster.Role = "anyone"
)

// isAPI reports whether a path is for programs.
func isAPI(path string) bool {
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/v1/") || path == "/metrics" || isProbe(path)
}

func isProbe(path string) bool { return path == "/healthz" || path == "/readyz" }

// table lists every page and route. One person's server and a team's share the first few.
func (s *Server) table() (routes []*route) {
	add := func(pattern string, needs roster.Role, handle handler) *route {
		r := &route{pattern: pattern, needs: needs, handle: handle}
		routes = append(routes, r)
		return r
	}
	add("GET /healthz", public, healthy)
	add("/", anyone, notFound)
	add("GET /static/{file}", anyone, static)
	add("GET /{$}", roster.Viewer, withProposals(queuePage))
	add("GET /proposals", roster.Viewer, withProposals(proposalsPage))
	add("GET /proposals/{id}", roster.Viewer, withProposals(proposalPage))
	add("POST /proposals/{id}", roster.Approver, withProposals(orAgain(decide, proposalPage)))
	add("GET /conversations", roster.Transcripts, conversationsPage)
	add("GET /scopes", roster.Transcripts, suggestScopes)
	add("GET /conversations/{key}", roster.Transcripts, transcriptPage)
	add("POST /conversations/{key}/label", roster.Transcripts, orAgain(label, transcriptPage))
	add("GET /problems", roster.Transcripts, problemsPage)
	add("GET /problems/{problem}", roster.Transcripts, oneProblemPage)
	add("POST /problems/{problem}", roster.Transcripts, orAgain(markProblem, oneProblemPage))
	add("GET /conversations/{key}/eval", roster.Transcripts, evalPage)
	add("POST /conversations/{key}/eval", roster.Transcripts, orAgain(once(saveEval), evalPage))
	add("GET /charts", roster.Viewer, withProposals(chartsPage))
	if !s.backend.IsTeam() { // lessons are files in a repository, which a team's server does not have
		add("GET /signin", public, useLink)
		add("POST /conversations/{key}/write", roster.Transcripts, orAgain(once(writeFromTurn), transcriptPage))
		add("GET /lessons", roster.Viewer, lessonsPage)
		add("GET /lessons/file", roster.Viewer, stagedFilePage)
		add("GET /lessons/source", roster.Viewer, stagedSourcePage)
		add("GET /lessons/turn", roster.Transcripts, goToTurn)
		add("GET /lessons/edit", roster.Viewer, editLessonPage)
		add("POST /lessons/edit", roster.Approver, orAgain(once(editLesson), editLessonPage))
		add("GET /lessons/{step}", roster.Viewer, previewPage)
		add("POST /lessons/{step}", roster.Approver, orAgain(once(takeStep), previewPage))
		return routes
	}
	add("GET /signin", public, signInPage)
	add("POST /signin", public, signInWithToken)
	add("GET /signin/start", public, goToProvider)
	add("GET /signin/callback", public, returnFromProvider)
	add("POST /signout", anyone, signOut)

	add("GET /readyz", public, ready)
	add("GET /metrics", anyone, getMetrics)
	add("GET /api/v1/openapi.json", public, getOpenAPI)
	add("GET /api/v1/me", anyone, getMe)
	add("POST /api/v1/reviews", roster.Submitter, postReview).maxBody = 32 << 20
	add("GET /api/v1/proposals", roster.Viewer, withProposals(getProposals))
	add("GET /api/v1/proposals/{id}", roster.Viewer, withProposals(getProposal))
	add("GET /api/v1/proposals/{id}/check", roster.Viewer, withProposals(getCheck))
	add("POST /api/v1/proposals/{id}/decisions", roster.Approver, withProposals(postDecision))
	add("DELETE /api/v1/proposals/{id}/text", roster.Admin, withProposals(eraseProposal))
	add("GET /api/v1/reviewers", roster.Viewer, withProposals(getReviewers))
	add("GET /api/v1/ledger", roster.Viewer, withProposals(getVerification))

	add("POST "+tracesPath, roster.Sender, postTraces).maxBody = team.MaxUpload
	add("POST "+logsPath, roster.Sender, postLogs).maxBody = team.MaxUpload
	add("POST /api/v1/conversations", roster.Sender, postConversations).maxBody = team.MaxUpload
	add("DELETE /api/v1/conversations", roster.Admin, eraseScope)
	add("GET /api/v1/conversations", roster.Transcripts, getConversations)
	add("GET /api/v1/conversations/{key}", roster.Transcripts, getTranscript)
	add("GET /api/v1/trend", roster.Viewer, getTrend)
	add("GET /api/v1/problems", roster.Transcripts, getProblems) // titles and examples quote conversations
	add("POST /api/v1/problems/{problem}/mute", roster.Transcripts, postMark(trend.Muted))
	add("POST /api/v1/problems/{problem}/fixed", roster.Transcripts, postMark(trend.Fixed))
	add("POST /api/v1/problems/{problem}/reopen", roster.Transcripts, postMark(""))

	add("GET /api/v1/team", roster.Admin, getTeam)
	add("POST /api/v1/team/repositories", roster.Admin, administer(team.Administration.EditRepository))
	add("POST /api/v1/team/people", roster.Admin, administer(team.Administration.EditPerson))
	add("POST /api/v1/team/tokens", roster.Admin, administer(team.Administration.IssueToken))
	add("DELETE /api/v1/team/tokens/{id}", roster.Admin, deleteToken)
	return routes
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, r := range s.table() {
		mux.Handle(r.pattern, s.admit(r))
	}
	return mux
}
