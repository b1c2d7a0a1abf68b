package secret

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

func TestFindsKeysByWhereTheyStand(t *testing.T) {
	for _, frame := range []string{
		"args:\n  - --api-key\n  - %s\n", "- \"--token\" # prod\r\n- '%s'", "args: [--api-key, %s]", "run -token %s",
		"args = [\n  \"--api-key\", # prod\n  \"%s\",\n]", `"args":["--key","%s"]`, "run --key=%s",
		"https://ferry.invalid/mcp?key=%s", "https://ferry.invalid/a?v=1&amp;auth=%s&b=2", "https://ferry.invalid/api/mcp/s/%s/mcp",
		"https://mcp.ferry.invalid/%s", "See https://ferry.invalid/%s/sse.",
		`{"mcpServers": {"a": {"url": "https://ferry.invalid/%s"}}}`,
		"api_key: >-\n  %s\nnext: 1", "api_key: | # prod\r\n  %s\r\n", "api_key:\n  %s", "api_key = '''\n%s\n'''",
		`"Cookie":"session=%s"`, `curl -H "Cookie: theme=dark; connect.sid=%s; a=b"`, `curl --cookie 'PHPSESSID=%s'`,
		`"api_key": {"type": "string", "x": {"a": 1}, "default": "%s"}`, `{"name": "api_key", "default": "%s"}`,
		"api_key:\n  enum:\n    - a\n\n  default: %s", "- name: password\n  default: %s",
		"[properties.api_key]\ntype = 'string'\ndefault = '%s'",
		"- **API key**: `%s`", "**API key:** **%s**", "The API key for the staging server is %s.", "| Access key | `%s` |",
		"Use the token `%s` here.", "Password (staging): `%s`", "Set `API_KEY` to `%s`.",
	} {
		for _, value := range []string{alnum(32), hexOf(32)} {
			only(t, "notes.md", fmt.Sprintf(frame, value), value)
		}
	}
	only(t, "", `["@smithery/cli", "run", "ferry", "--key", "`+uuid()+`"]`, uuid())
}

func TestFindsPasswordsInCommands(t *testing.T) {
	for _, frame := range []string{
		`"Bash(mysql -u root -p%s:*)"`, `mysqldump -p'%s' app`, `"Bash(sshpass -p '%s' ssh:*)"`, "/usr/bin/sshpass -p%s ssh -p 22 a",
		`"Bash(curl -u ferry:%s:*)"`, "curl -s \\\n  --user='ferry:%s' a", "curl -uferry:%s a", "redis-cli -h db -a %s ping",
		`{"command": "mysql", "args": ["-u", "root", "-p%s"]}`, "command: sshpass\nargs:\n  - -p\n  - %s\n", "docker login -u a -p %s",
	} {
		for _, value := range []string{alnum(16), "Winter" + "2031"} {
			only(t, "", fmt.Sprintf(frame, value), value)
		}
	}
	only(t, "", "curl -u "+alnum(32)+": https://ferry.invalid", alnum(32))
	only(t, "", "The staging password is `"+alnum(14)+"`.", alnum(14))
}

func TestEscapesHideNothing(t *testing.T) {
	key := "ghp" + "_" + alnum(36)
	escaped := func(format string) (s string) {
		for _, c := range key {
			s += fmt.Sprintf(format, c)
		}
		return s
	}
	for _, c := range []struct{ frame, value string }{
		{`["a\/b", "%s"]`, strings.Replace(key, "_", `\u005f`, 1)},
		{`["%s\u0022"]`, escaped(`\u%04X`)},
		{`["{\"k\": \"%s\"}"]`, escaped(`\\u%04x`)},
		{`["postgres:\/\/app:%s@db.ferry.invalid\/x"]`, alnum(16)},
		{`["https://ferry.invalid/?a=1\u0026key=%s\u0026b=2"]`, hexOf(32)},
		{`{"api\u005fkey": "%s"}`, alnum(20) + `\/`},
		{`a: "%s"`, escaped(`\x%02x`)},
		{`a: "%s"`, escaped(`\U%08x`)},
	} {
		src := fmt.Sprintf(c.frame, c.value)
		only(t, "", src, c.value)
		masked := []byte(Mask(src))
		if src[0] == 'a' && yaml.Unmarshal(masked, new(any)) != nil || src[0] != 'a' && !json.Valid(masked) {
			t.Errorf("%s does not parse", masked)
		}
	}
}

func TestEveryLineOfAWrappedValueIsMasked(t *testing.T) {
	src := "api_key: |\n  " + alnum(20) + "\n  " + hexOf(8) + "\nnext:\n  a\n"
	if got := checkMask(t, src); got != "api_key: |\n  MASKEDxxxxxxxxxxxxxx\n  MASKEDxx\nnext:\n  a\n" {
		t.Errorf("got %q", got)
	}
}

func TestLookalikesInTheSamePlacesAreLeftAlone(t *testing.T) {
	id := alnum(32)
	for _, src := range []string{
		"- --api-key\n- ${FERRY_KEY}", "- --token\n- --id=" + id, "- password\n- " + id, "run --key " + uuid(),
		"aws s3api get-object --bucket a --key " + id, "https://docs.google.com/ccc?key=" + id, "https://ferry.invalid/?sort_key=" + id,
		"https://ferry.invalid/a/mcp/commit/" + hexOf(40), "https://ferry.invalid/a/b/tree/" + hexOf(40) + "/src/mcp",
		"https://mcp.ferry.invalid/" + uuid() + "/sse", "https://ferry.invalid/projects/" + id + "/mcp",
		"https://ferry.invalid/share/" + id,
		"mysql -p " + id, "mysql -p$MYSQL_PWD2", "docker run --name mysql -p13306:3306", "mysql -h localhost -pWinter2031",
		"mongo && mkdir -p " + id, "mongo\nmkdir -p " + id, `"Bash(mongo a)", "Bash(mkdir -p ` + id + `)"`, "curl -u admin:Admin123 a",
		"api_key:\n  " + id + ": 1", "password: |\n  " + id + " is the id", "Cookie: _ga=" + id,
		`"api_key": {"type": "string"}, "id": {"default": "` + id + `"}`, "api_key:\n  type: string\nid:\n  default: " + id,
		"The public key is `" + id + "`", "The cache key: " + id, "The secret was " + hexOf(40), "An example API key: " + id,
		"The private key is PKCS#8/X.509v3", "Create the secret `db-7f9c8b6d5x`.",
	} {
		if found := Find("notes.md", src); len(found) > 0 {
			t.Errorf("in %s: got %+v", src, found)
		}
	}
}

func TestEveryCueIsFound(t *testing.T) {
	for i, c := range cues {
		if at, got := nextCue("- "+strings.ToUpper(c.word), 0); at != 2 || got != i {
			t.Errorf("%s: got %+v at %d", c.word, got, at)
		}
	}
}
