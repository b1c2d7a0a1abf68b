package web

import (
	"net/http"
	"strings"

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
	// public needs no sign-in, and anyone only that.
	public roster.Role = "public"
	anyone roster.Role = "anyone"
)

// isAPI reports whether a path is for programs.
func isAPI(path string) bool {
	return strings.HasPrefix(path, "/api/") || strings.HasPrefix(path, "/v1/") || path == "/metrics" || isProbe(path)
}

func isProbe(path string) bool { return path == "/healthz" || path == "/readyz" }

func (s *Server) table() []route {
	routes := []route{
		{pattern: "GET /healthz", needs: public, handle: healthy},
		{pattern: "/", needs: anyone, handle: notFound},
		{pattern: "GET /static/{file}", needs: anyone, handle: static},
		{pattern: "GET /{$}", needs: roster.Viewer, handle: withProposals(queuePage)},
		{pattern: "GET /proposals", needs: roster.Viewer, handle: withProposals(proposalsPage)},
		{pattern: "GET /proposals/{id}", needs: roster.Viewer, handle: withProposals(proposalPage)},
		{pattern: "POST /proposals/{id}", needs: roster.Approver, handle: withProposals(orAgain(decide, proposalPage))},
		{pattern: "GET /conversations", needs: roster.Transcripts, handle: conversationsPage},
		{pattern: "GET /conversations/{key}", needs: roster.Transcripts, handle: transcriptPage},
		{pattern: "POST /conversations/{key}/label", needs: roster.Transcripts, handle: orAgain(label, transcriptPage)},
		{pattern: "GET /charts", needs: roster.Viewer, handle: withProposals(chartsPage)},
	}
	if !s.backend.IsTeam() { // lessons are files in a repository, which a team's server does not have
		return append(routes, []route{
			{pattern: "GET /signin", needs: public, handle: useLink},
			{pattern: "POST /conversations/{key}/write", needs: roster.Transcripts, handle: orAgain(once(writeFromTurn), transcriptPage)},
			{pattern: "GET /lessons", needs: roster.Viewer, handle: lessonsPage},
			{pattern: "GET /lessons/file", needs: roster.Viewer, handle: stagedFilePage},
			{pattern: "GET /lessons/{step}", needs: roster.Viewer, handle: previewPage},
			{pattern: "POST /lessons/{step}", needs: roster.Approver, handle: orAgain(once(takeStep), previewPage)},
		}...)
	}
	return append(routes, []route{
		{pattern: "GET /signin", needs: public, handle: signInPage},
		{pattern: "POST /signin", needs: public, handle: signInWithToken},
		{pattern: "GET /signin/start", needs: public, handle: goToProvider},
		{pattern: "GET /signin/callback", needs: public, handle: returnFromProvider},
		{pattern: "POST /signout", needs: anyone, handle: signOut},

		{pattern: "GET /readyz", needs: public, handle: ready},
		{pattern: "GET /metrics", needs: anyone, handle: getMetrics},
		{pattern: "GET /api/v1/openapi.json", needs: public, handle: getOpenAPI},
		{pattern: "GET /api/v1/me", needs: anyone, handle: getMe},
		{pattern: "POST /api/v1/reviews", needs: roster.Submitter, handle: postReview, maxBody: 32 << 20},
		{pattern: "GET /api/v1/proposals", needs: roster.Viewer, handle: withProposals(getProposals)},
		{pattern: "GET /api/v1/proposals/{id}", needs: roster.Viewer, handle: withProposals(getProposal)},
		{pattern: "GET /api/v1/proposals/{id}/check", needs: roster.Viewer, handle: withProposals(getCheck)},
		{pattern: "POST /api/v1/proposals/{id}/decisions", needs: roster.Approver, handle: withProposals(postDecision)},
		{pattern: "DELETE /api/v1/proposals/{id}/text", needs: roster.Admin, handle: withProposals(eraseProposal)},
		{pattern: "GET /api/v1/reviewers", needs: roster.Viewer, handle: withProposals(getReviewers)},
		{pattern: "GET /api/v1/ledger", needs: roster.Viewer, handle: withProposals(getVerification)},

		{pattern: "POST " + tracesPath, needs: roster.Sender, handle: postTraces, maxBody: team.MaxUpload},
		{pattern: "POST /api/v1/conversations", needs: roster.Sender, handle: postConversations, maxBody: team.MaxUpload},
		{pattern: "DELETE /api/v1/conversations", needs: roster.Admin, handle: eraseScope},
		{pattern: "GET /api/v1/conversations", needs: roster.Transcripts, handle: getConversations},
		{pattern: "GET /api/v1/conversations/{key}", needs: roster.Transcripts, handle: getTranscript},
		{pattern: "GET /api/v1/trend", needs: roster.Viewer, handle: getTrend},

		{pattern: "GET /api/v1/team", needs: roster.Admin, handle: getTeam},
		{pattern: "POST /api/v1/team/repositories", needs: roster.Admin, handle: postRepository},
		{pattern: "POST /api/v1/team/people", needs: roster.Admin, handle: postPerson},
		{pattern: "POST /api/v1/team/tokens", needs: roster.Admin, handle: postToken},
		{pattern: "DELETE /api/v1/team/tokens/{id}", needs: roster.Admin, handle: deleteToken},
	}...)
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, r := range s.table() {
		mux.Handle(r.pattern, s.admit(r))
	}
	return mux
}
