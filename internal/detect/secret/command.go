package secret

import (
	"slices"
	"strings"

	"github.com/septet/septet/internal/base/text"
)

const (
	// commandReach is how far before a flag its program may stand.
	commandReach     = 400
	shortestPassword = 8
)

var (
	beforeFlagChars = text.CharsOf(" \t\"'`[,")
	flagLetterChars = text.CharsOf("upawUP-")
	programChars    = text.CharsOf(alphanumeric + "-")
)

// passwordFlag takes a password, although its name does not say so.
type passwordFlag struct {
	flag     string
	programs string // separated by commas
	// attached is set if a value after a space is something else.
	attached bool
	// afterUser is what parts a user from the password, if the flag takes both.
	afterUser string
}

var passwordFlags = []passwordFlag{
	{flag: "-p", attached: true, programs: "mysql,mysqldump,mysqladmin,mysqlimport,mysqlsh,mariadb,mariadb-dump"},
	{flag: "-p", programs: "sshpass,mongo,mongosh,mongodump,mongorestore,cqlsh,cypher-shell," +
		"docker login,podman login,az login,oc login,registry login"},
	{flag: "-P", programs: "sqlcmd,bcp,ipmitool"},
	{flag: "-a", programs: "redis-cli,valkey-cli"},
	{flag: "-w", programs: "ldapsearch,ldapadd,ldapmodify"},
	{flag: "-u", afterUser: ":", programs: "curl"},
	{flag: "-U", afterUser: ":", programs: "curl"},
	{flag: "--user", afterUser: ":", programs: "curl"},
	{flag: "--proxy-user", afterUser: ":", programs: "curl"},
	{flag: "-U", afterUser: "%", programs: "smbclient"},
}

// findCommandPasswords reads command lines, and lists of arguments.
func findCommandPasswords(src string) []Match {
	var found []Match
	for at := range occurrences(src, "-") {
		if !beforeFlagChars.At(src, at-1) || !flagLetterChars.At(src, at+1) {
			continue
		}
		for i := range passwordFlags {
			if f := &passwordFlags[i]; f.flag[1] == src[at+1] && strings.HasPrefix(src[at:], f.flag) {
				if m, ok := f.judge(src, at); ok {
					found = append(found, m)
				}
			}
		}
	}
	return found
}

// judge returns the password that the flag at offset at is given, if it looks like a real one.
func (f *passwordFlag) judge(src string, at int) (Match, bool) {
	value := f.valueAt(src, at+len(f.flag))
	// A permission ends in ":*" to allow any further arguments.
	password := strings.TrimSuffix(value.in(src), ":*")
	user := ""
	end := value.start + len(password)
	if f.afterUser != "" {
		user, password, _ = strings.Cut(password, f.afterUser)
		if password == "" && noise(user) >= plainlyRandom { // a key as the user
			password = user
			end = value.start + len(user)
		}
	}
	if len(password) < shortestPassword || password[0] == '-' {
		return Match{}, false
	}
	program := f.programBefore(src, at)
	if program == "" || !strings.ContainsAny(password, letters) {
		return Match{}, false
	}
	start := end - len(password)
	isLocal := text.ContainsAny(around(src, at, end, 80), "localhost", "127.0.0.1", "example.")
	looksReal := isRandomPassword(password) || isStrongPassword(user, password) && !isLocal
	if !looksReal || isHarmless(src, start, end) {
		return Match{}, false
	}
	if program == "curl" {
		return named(start, end, "curl-password", "password in a curl command"), true
	}
	return named(start, end, "command-password", "password given to "+program), true
}

func (f *passwordFlag) valueAt(src string, flagEnd int) literal {
	next := nextItem(src, flagEnd)
	switch apart := next < len(src) || spaceChars.At(src, flagEnd); {
	case apart && f.attached:
		return literal{}
	case next < len(src):
		return literalAt(src, next)
	case strings.HasPrefix(src[flagEnd:], "="):
		return literalAt(src, flagEnd+1)
	}
	return literalAt(src, flagEnd)
}

// programBefore returns the program that the flag at offset at is given to, if it is one of f's.
func (f *passwordFlag) programBefore(src string, at int) string {
	before := src[max(0, at-commandReach):at]
	for program := range strings.SplitSeq(f.programs, ",") {
		for start := range occurrences(before, program) {
			end := start + len(program)
			endsWord := beforeFlagChars.At(before, end) || text.HasAnyPrefix(before[end:], "\n", "\r", ".exe", `\`)
			if !programChars.At(before, start-1) && endsWord && isOneCommand(before[end:]) {
				return program
			}
		}
	}
	return ""
}

// isOneCommand reports whether no other command starts within these arguments.
func isOneCommand(arguments string) bool {
	lines := strings.Split(arguments, "\n")
	for i := 1; i < len(lines); i++ {
		continued := text.HasAnySuffix(strings.TrimSpace(lines[i-1]), `\`, "^", ",", "[")
		if !continued && !text.HasAnyPrefix(strings.TrimSpace(lines[i])+" ", "- ", "args") {
			return false
		}
	}
	// A closing bracket ends a permission, as in "Bash(mysql -e x)", "Bash(ls -p)".
	inside, _, closed := strings.Cut(arguments, ")")
	return (!closed || strings.Contains(inside, "(")) && !text.ContainsAny(arguments, " && ", " || ", " | ") &&
		!slices.Contains(strings.Fields(arguments), "ssh")
}

// isStrongPassword asks more than isChosenPassword, where no host shows that the password is in use.
func isStrongPassword(user, password string) bool {
	return strings.ContainsAny(password[:1], alphanumeric) && isChosenPassword(user, password) &&
		password != text.Lower(password) && password != strings.ToUpper(password) &&
		!strings.ContainsAny(password, "=/:") && !strings.Contains(password, "123") && !spells(password, "pass", "ssw0rd")
}
