// Package team is what septet serve keeps running, for one person or for a team. It knows nothing of HTTP.
//
// Start at [Open], which gives a [Server]. Alone, its [Mirror] follows the person's logs. After [Server.OpenToTeam] it
// holds many repositories, scans what is sent to it, deletes what is too old, and calls webhooks.
//
// Each request has a [Session], one person at one repository. Its use cases are [Session.WithProposals], [Session.Submit],
// [Session.Upload], [Session.Export], [Session.EraseScope] and those of [StoredConversations].
// [Administration] manages repositories, people and tokens, and [SendLogs] is the sending end of an upload.
package team
