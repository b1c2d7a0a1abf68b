package secret

import (
	"net/url"
	"path"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// longestURL bounds the work on a line of URLs that run into each other.
const longestURL = 2048

var (
	userInfoChars = text.CharsOf(alphanumeric + "_-.+=~!@$%^&*:{}<>[]()")
	hostChars     = text.CharsOf(alphanumeric + "_-.:@${}")
	pathChars     = text.CharsOf(alphanumeric + "_-.+=~%/@${}")
	queryChars    = text.CharsOf(alphanumeric + "_-.+=~%/@${}&;,")
	segmentChars  = text.CharsOf(alphanumeric + "_-+=%")
)

var (
	urlSettings    = text.SetOf("url serverUrl httpUrl server_url")
	beforeResource = text.SetOf("id d commit blob tree raw genie")
)

// findInURLs finds passwords before a host, and keys in a path or a query.
func findInURLs(file, src string) []Match {
	var found []Match
	for at := range occurrences(src, "://") {
		start := at + len("://")
		found = appendURLPassword(found, src, start)

		near := src[:min(len(src), start+longestURL)]
		hostEnd := hostChars.Skip(near, start)
		pathEnd := pathChars.Skip(near, hostEnd)
		host, route := src[start:hostEnd], src[hostEnd:pathEnd]
		mayHoldKey := len(route) > shortestURLKey && noise(route) >= plainlyRandom
		if mayHoldKey && (isMCPEndpoint(host, route) || isServerSetting(file, src, at)) {
			found = appendPathKeys(found, src, hostEnd, pathEnd)
		}
		if strings.HasPrefix(near[pathEnd:], "?") {
			found = appendQueryKeys(found, src, host, pathEnd+1, queryChars.Skip(near, pathEnd+1))
		}
	}
	return found
}

// appendURLPassword finds the password in scheme://user:password@host.
func appendURLPassword(found []Match, src string, start int) []Match {
	authority := src[start:userInfoChars.Skip(src, start)]
	colon, sign := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || sign < colon {
		return found
	}
	user, password, host := authority[:colon], authority[colon+1:sign], authority[sign+1:]
	if unescaped, err := url.PathUnescape(password); err == nil {
		password = unescaped
	}
	if !isRandomPassword(password) && (!isChosenPassword(user, password) || !isRealHost(host[:nameChars.Skip(host, 0)])) {
		return found
	}
	return append(found, Match{
		Start: start + colon + 1, End: start + sign, Rule: "url-password", Name: "password in a URL", Evidence: Format,
	})
}

// isRealHost rules out this machine, a container's neighbours, and the names that manuals use.
func isRealHost(host string) bool {
	host = text.Lower(host)
	return strings.Contains(host, ".") && !isPlaceholder(host) &&
		!text.HasAnyPrefix(host, "127.", "0.", "host.", "my", "foo.", "test.") && !text.HasAnySuffix(host, ".test", ".localhost")
}

// isMCPEndpoint tells the address of a server from a link to a page about one.
func isMCPEndpoint(host, route string) bool {
	return text.HasAnyPrefix(host, "mcp.", "mcp-") && !text.HasAnySuffix(host, "mcp.so") || strings.Contains(host, ".mcp.") ||
		text.HasAnySuffix(strings.TrimRight(route, "/."), "/mcp", "/sse") || strings.HasPrefix(route, "/api/mcp/")
}

// isServerSetting reports whether the URL whose scheme ends at offset at is the
// "url" of an entry in a list of MCP servers.
func isServerSetting(file, src string, at int) bool {
	setting := nameBefore(src, labelGapChars.SkipBack(src, letterChars.SkipBack(src, at, longestName), longestName))
	return urlSettings[setting] &&
		(text.HasAnySuffix(path.Base(file), "mcp.json", "mcp.yaml", "mcp.yml", "mcp_config.json") ||
			text.ContainsAny(src[max(0, at-commandReach):at], "mcpServers", "mcp_servers"))
}

func appendPathKeys(found []Match, src string, start, end int) []Match {
	previous := ""
	for segment := range strings.SplitSeq(strings.TrimRight(src[start:end], "."), "/") {
		if segmentChars.All(segment) && isURLKey(src, start, start+len(segment)) && !isResourceID(previous, segment) {
			found = append(found, named(start, start+len(segment), "url-key", "key in an MCP server's URL"))
		}
		previous = segment
		start += len(segment) + 1
	}
	return found
}

// isResourceID reports whether a random segment of a path only says which thing is meant.
func isResourceID(previous, segment string) bool {
	const sha1Length, sha256Length, uuidLength = 40, 64, 36
	if previous == "key" || IsName(previous) {
		return false
	}
	inCollection := len(previous) > 3 && strings.HasSuffix(previous, "s") // as in /projects/ID
	return inCollection || beforeResource[previous] ||
		isUUID(segment[max(0, len(segment)-uuidLength):]) ||
		hexChars.All(segment) && len(segment) != 32 && (len(segment) < 32 || len(segment) == sha1Length || len(segment) == sha256Length)
}

// appendQueryKeys reads the parameters whose names mean a secret only in a URL.
func appendQueryKeys(found []Match, src, host string, start, end int) []Match {
	query := src[start:end]
	for parameter := range strings.SplitSeq(query, "&") {
		name, value, _ := strings.Cut(parameter, "=")
		at := start + len(name) + 1
		start += len(parameter) + 1
		value = strings.TrimRight(value, ".,;")
		name = strings.TrimPrefix(name, "amp;")
		if isKeyParameter(name, host, query) && !isUUID(value) && isURLKey(src, at, at+len(value)) {
			found = append(found, named(at, at+len(value), "url-key", "value of "+name+" in a URL"))
		}
	}
	return found
}

func isKeyParameter(name, host, query string) bool {
	switch text.Lower(name) {
	case "key":
		return !text.HasAnyPrefix(host, "docs.google.", "spreadsheets.google.") // there it names a document
	case "auth":
		return true
	case "code":
		return strings.HasSuffix(host, ".azurewebsites.net")
	case "sig":
		return strings.Contains(query, "sv=") // Azure's shared access signature
	}
	return false
}

const shortestURLKey = 20

func isURLKey(src string, start, end int) bool {
	if end-start < shortestURLKey {
		return false
	}
	value := src[start:end]
	return noise(value) >= plainlyRandom && isRandomPassword(value) && !isHarmless(src, start, end)
}
