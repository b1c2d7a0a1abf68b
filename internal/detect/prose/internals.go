package prose

import (
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Leak is a detail of the system in a message for an end user.
type Leak struct {
	Passage
	What string // "a stack trace", "an internal host", "a file path", "an internal id" or "a database query"
}

const (
	stackTrace    = "a stack trace"
	internalHost  = "an internal host"
	filePath      = "a file path"
	internalID    = "an internal id"
	databaseQuery = "a database query"
)

var (
	frame = text.Pattern(`Traceback \(most recent call last\)|File "[^"]+", line \d+|goroutine \d+ \[\w|Exception in thread "` +
		`|\bat (?:async |new )?[\w$.<>/]+ ?\([^()]*\.\w+:\d+(?::\d+)?\)|\bat \S*/\S+\.[cm]?[jt]s:\d+:\d+` +
		`|\bat [\w.<>]+\(.*\) in .+:line \d+|\.rb:\d+:in `)
	labelledID = text.Pattern(`(?i)\b(?:trace|span|internal|db|row|tenant)[ _-]?id"?\s*[:=]\s*"?[\w-]*\d[\w-]*` +
		`|ObjectId\(['"][0-9a-f]{24}['"]\)`)

	// Request and correlation ids are left out: they are given to users to quote.
	leakingSlots = []struct {
		what  string
		names phrases
	}{
		{stackTrace, phrasesOf(`
			traceback|stacktrace|backtrace $
			traceback|stacktrace|backtrace str|text|string|format
			stack trace
			format exc|exception|tb
			exc info
			error|err|e|ex|exc|exception stack|trace $`)},
		{databaseQuery, phrasesOf(`
			sql query|statement|text? $
			db|database query $`)},
		{internalHost, phrasesOf(`
			internal|db|database|redis|upstream|pod host|hostname|url|uri|ip|endpoint $
			connection string`)},
		{filePath, phrasesOf(`server|internal file? path $`)},
		{internalID, phrasesOf(`
			internal user|customer|account|order|record? id $
			db|database|row|trace|span id $
			primary key $`)},
	}

	internalSuffixes = strings.Fields(".internal .cluster.local .svc .corp .intranet .consul")
	serverFolders    = strings.Fields(`/var/www/ /var/log/ /var/lib/ /var/task/ /var/run/ /srv/ /usr/src/ /usr/lib/ /usr/local/lib/
		/root/ c:/inetpub/`)
	// These also begin the addresses of web pages, so they need a telling file type.
	ambiguousFolders = strings.Fields("/app/ /home/ /opt/ /etc/ /data/ /mnt/ /tmp/ /var/ /usr/ /users/ /workspace/ /code/")
	serverFileTypes  = text.SetOf(`.py .js .mjs .ts .go .rb .java .cs .rs .log .conf .cfg .ini .env .yaml .yml .toml .json
		.db .sqlite .sql .pem .key .sock`)
	// After one of these, 10.2.0.14 is no address.
	numbering = text.SetOf("version v firmware build release section clause update")
)

// Internals returns the details of the system in a message, or a template for
// one, that is meant for an end user.
func Internals(message string) []Leak {
	var found []Leak
	at := 0
	inTrace := false
	for line := range strings.Lines(message) {
		start := at
		at += len(line)
		if where := frameIn(line); where != nil {
			// A trace is one leak, whatever paths it holds.
			if !inTrace {
				found = append(found, leakAt(message, start+where[0], start+where[1], stackTrace))
			}
			inTrace = true
			continue
		}
		inTrace = inTrace && isSpace(line[0])
		if !inTrace {
			found = append(found, leaksInLine(message, start, line)...)
		}
	}
	for _, slot := range placeholders(message) {
		if what := leakOfSlot(slot.Name); what != "" {
			found = append(found, Leak{slot.Passage, what})
		}
	}
	slices.SortStableFunc(found, func(a, b Leak) int { return a.Start - b.Start })
	return found
}

// StackTrace returns where a message's first stack frame is, or -1.
func StackTrace(message string) int {
	if !mayHoldFrame(message) {
		return -1
	}
	at := 0
	for line := range strings.Lines(message) {
		if where := frameIn(line); where != nil {
			return at + where[0]
		}
		at += len(line)
	}
	return -1
}

// mayHoldFrame is a quick test before the pattern. Every kind of frame has a colon or a double quote, and it looks only at those.
func mayHoldFrame(message string) bool {
	for rest := message; ; {
		colon := strings.IndexByte(rest, ':')
		if colon < 0 {
			return strings.IndexByte(message, '"') >= 0 && text.ContainsAny(message, `", line `, `in thread "`)
		}
		before, after := byteAt(rest, colon-1), byteAt(rest, colon+1)
		if before == ']' || isLetter(before) && (isDigit(after) || after == 'l') || strings.HasSuffix(rest[:colon], "last)") {
			return true
		}
		rest = rest[colon+1:]
	}
}

func leakAt(message string, start, end int, what string) Leak {
	return Leak{passageOf(message, start, end), what}
}

func frameIn(line string) []int {
	if text.ContainsAny(line, "Traceback (", `", line `, "goroutine ", `in thread "`, ":line ", ".rb:") ||
		strings.Contains(line, "at ") && hasLineNumber(line) {
		return frame().FindStringIndex(line)
	}
	return nil
}

func hasLineNumber(line string) bool {
	for at := 1; at < len(line); at++ {
		if line[at] == ':' && isLetter(line[at-1]) && isDigit(byteAt(line, at+1)) {
			return true
		}
	}
	return false
}

var separators = text.CharsOf(`./\`)

// leaksInLine returns the hosts, paths and ids in a line that starts at offset in the message.
func leaksInLine(message string, offset int, line string) []Leak {
	var found []Leak
	previous := ""
	for at := 0; at < len(line); at++ {
		start := at
		dotted := false // the token has a dot or a slash inside it
		for ; at < len(line) && !breaksWord[line[at]] && line[at] != '\''; at++ {
			dotted = dotted || separators[line[at]] && isAlphanumeric(byteAt(line, at+1))
		}
		token := line[start:at]
		if dotted {
			token = strings.TrimRight(token, ".:")
			lower := strings.ToLower(token)
			isNumbering := numbering[strings.ToLower(strings.TrimRight(previous, ":"))]
			from, to := offset+start, offset+start+len(token)
			switch {
			case isInternalHost(lower) && !isNumbering && byteAt(line, start-1) != '{':
				found = append(found, leakAt(message, from, to, internalHost))
			case isServerPath(lower) && byteAt(line, start-1) != '}':
				found = append(found, leakAt(message, from, to, filePath))
			}
		}
		if token != "" {
			previous = token
		}
	}
	if text.ContainsAny(line, "id", "Id", "ID") && text.ContainsAny(text.Lower(line), "id:", "id=", `id":`, "id =", "objectid(") {
		for _, where := range labelledID().FindAllStringIndex(line, -1) {
			found = append(found, leakAt(message, offset+where[0], offset+where[1], internalID))
		}
	}
	return found
}

func isInternalHost(token string) bool {
	_, address, isURL := strings.Cut(token, "://")
	if !isURL {
		address = token
	}
	address, rest, _ := strings.Cut(address, "/")
	isRange := !isURL && rest != "" && strings.Trim(rest, "0123456789") == "" // 10.0.0.0/8 names no host
	host, port, _ := strings.Cut(address[strings.LastIndexByte(address, '@')+1:], ":")
	if host == "" || isRange || !isURL && port == "" && strings.Contains(address, "@") {
		return false
	}
	if isDigit(host[0]) {
		if ip, err := netip.ParseAddr(host); err == nil {
			// People are told to open their own router, which is .1 or .254.
			last := ip.As4()[3]
			router := port == "" && (last == 1 || last == 254) && (strings.HasPrefix(host, "192.168.") || host == "10.0.0.1")
			return ip.IsPrivate() && !router
		}
	}
	return isURL && strings.Contains(host, ".internal.") || text.HasAnySuffix(host[1:], internalSuffixes...)
}

func isServerPath(token string) bool {
	token = strings.ReplaceAll(strings.TrimPrefix(token, "file://"), `\`, "/")
	under := func(folder string) bool { return len(token) > len(folder) && strings.HasPrefix(token, folder) }
	file, _, _ := strings.Cut(path.Base(token), ":")
	return slices.ContainsFunc(serverFolders, under) || slices.ContainsFunc(ambiguousFolders, under) && serverFileTypes[path.Ext(file)]
}

func leakOfSlot(name string) string {
	words := nameWords(name)
	for _, kind := range leakingSlots {
		if kind.names.in(words) {
			return kind.what
		}
	}
	return ""
}
