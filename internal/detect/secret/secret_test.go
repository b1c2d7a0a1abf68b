package secret

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"
)

// madeUp returns n characters that only look like a key. Every value in these
// tests is drawn like this when they run, so that the source holds none.
func madeUp(seed uint64, alphabet string, n int) string {
	random := rand.New(rand.NewPCG(seed, 7))
	out := make([]byte, n)
	for i := range out {
		out[i] = alphabet[random.IntN(len(alphabet))]
	}
	return string(out)
}

const hexDigits = "0123456789abcdef"

func alnum(n int) string { return madeUp(1, alphanumeric, n) }
func hexOf(n int) string { return madeUp(2, hexDigits, n) }

func uuid() string {
	h := hexOf(32)
	return strings.Join([]string{h[:8], h[8:12], h[12:16], h[16:20], h[20:]}, "-")
}

func webToken(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(claims)) + "." + alnum(43)
}

// only returns the one match in src, after checking that it covers value and nothing else.
func only(t *testing.T, file, src, value string) Match {
	t.Helper()
	found := Find(file, src)
	if len(found) != 1 || src[found[0].Start:found[0].End] != value {
		t.Errorf("in %q: got %+v, want only %q", src, found, value)
		return Match{}
	}
	return found[0]
}

func providerKeys() map[string]string {
	return map[string]string{
		"GitHub personal access token":              "ghp" + "_" + alnum(36),
		"GitHub fine grained personal access token": "github" + "_pat_" + alnum(22) + "_" + alnum(59),
		"GitLab personal access token":              "glpat" + "-" + alnum(26),
		"Anthropic API key":                         "sk-ant" + "-api03-" + alnum(93) + "AA",
		"OpenAI API key":                            "sk" + "-" + alnum(20) + "T3Blb" + "kFJ" + alnum(20),
		"AWS access token":                          "AK" + "IA" + madeUp(3, capitals+"234567", 16),
		"Google Cloud API key":                      "AI" + "za" + alnum(35),
		"Slack bot token":                           "xo" + "xb-" + madeUp(4, digits, 12) + "-" + madeUp(5, digits, 12) + "-" + alnum(24),
		"Stripe access token":                       "sk" + "_live_" + alnum(24),
		"Twilio API key":                            "S" + "K" + hexOf(32),
		"Hugging Face access token":                 "hf" + "_" + madeUp(6, alphanumeric[10:], 34),
		"JSON web token":                            webToken(`{"sub":"ferry","role":"service"}`),
	}
}

func TestFindsProviderKeysWhereverTheyStand(t *testing.T) {
	for name, key := range providerKeys() {
		for _, frame := range []string{
			"%s", "Use %s.", `{"a":"%s"}`, `"one\n%s\ntwo"`, "API_KEY=%s\n", "<k>%s</k>", "f(%s, 1)",
			"https://ferry.invalid/?k=%s&b=1", `"{\"k\":\"%s\"}"`, "Authorization: Bearer %s",
		} {
			if m := only(t, "notes.md", fmt.Sprintf(frame, key), key); m.Name != name || m.Evidence != Format {
				t.Errorf("%s in %q: got %+v", name, frame, m)
			}
		}
	}
}

func TestFindsValuesByTheirNames(t *testing.T) {
	for _, frame := range []string{
		`API_KEY=%s`, `export DB_PASSWORD='%s'`, `"clientSecret": "%s",`, "auth_token: %s # prod", `apiKey := "%s"`,
		`api_key: str = "%s"`, `var apiKey string = "%s"`, `'secret' => '%s'`, `headers["X-Api-Key"] = "%s"`,
		`curl -H "X-Api-Key: %s"`, `run --api-key %s --fast`, `["--token", "%s"]`, `"--password=%s"`,
		`https://ferry.invalid/mcp?api_key=%s&v=2`, `os.getenv("API_KEY", "%s")`, `os.getenv("API_KEY") or "%s"`,
		`process.env.API_KEY ?? "%s"`, "- name: API_KEY\n  value: %s", `{"name": "API_KEY", "value": "%s"}`,
		`<add key="ClearTextPassword" value="%s" />`, `<password>%s</password>`, `"{\"password\":\"%s\"}"`,
		"const API_KEY =\n  '%s';", "**Password:** %s", "SECRET_KEY_BASE=%s", `"Authorization": "Bearer %s"`,
		"Authorization: token %s", "curl -u ferry:%s https://ferry.invalid",
	} {
		for _, value := range []string{alnum(20), hexOf(32), "ferry-live-" + alnum(24)} {
			if m := only(t, "config.txt", fmt.Sprintf(frame, value), value); m.Evidence != Named {
				t.Errorf("%q: got %+v", frame, m)
			}
		}
	}
}

func TestFindsOtherShapes(t *testing.T) {
	for _, c := range []struct{ frame, value, name string }{
		{`{"env": {"STOCK_DB_PASSWORD": "%s"}}`, alnum(20), "value of STOCK_DB_PASSWORD"},
		{`password = "%s"`, "#" + alnum(6) + "!&" + hexOf(6), "value of password"},
		{`api_key = "%s"`, uuid(), "value of api_key"},
		{`"secret": "%s"`, alnum(20) + `\/` + hexOf(19), "value of secret"},
		{"# token=%s", alnum(40), "value of token"},
		{`ALGOLIA_KEY = "%s"`, hexOf(32), "Algolia API key"},
		{`"postgres://app:%s@localhost/db"`, alnum(16), "password in a URL"},
		{`"redis://:%s@db.ferry.invalid:6379"`, "Winter" + "2031", "password in a URL"},
		{`"Basic %s"`, base64.StdEncoding.EncodeToString([]byte("app:" + alnum(16))), "Basic authorization password"},
		{`"https://hooks.slack.com/%s"`, "services/T" + alnum(9) + "/B" + alnum(9) + "/" + alnum(24), "Slack webhook URL"},
	} {
		if m := only(t, "agent.py", fmt.Sprintf(c.frame, c.value), c.value); m.Name != c.name {
			t.Errorf("%q: named %q, want %q", c.frame, m.Name, c.name)
		}
	}
}

func TestReferencesAndPlaceholdersAreNotSecrets(t *testing.T) {
	for _, value := range []string{
		"${FERRY_PASSWORD:-}", "$FERRY_K8S_V2", "${{ secrets.K8S_X509 }}", "${input:ferry-key}", "{{x509v3Jwk}}", "{k8sJwtV2x509}",
		"<your-key>", "op://vault/" + alnum(26) + "/key", "env:K8S_B64_V2_X509", "os.environ['K8S']", "%K8S_B64_X509%", "$(cat k8s.jwk)",
		"PUT_YOUR_TOKEN_HERE", "YOUR_" + alnum(20), "FERRY_PROD_TOKEN_EU2_V7", "changeme", "dummy-" + alnum(20),
		"sk-" + strings.Repeat("x", 40),
		"ghp" + "_" + strings.Repeat("X", 36), "AK" + "IA" + "IOSFODNN7" + "EXAMPLE", "sk" + "_test_" + documentedKeys[0] + alnum(8),
		"pk" + "_live_" + alnum(24), alnum(20) + "...", "/run/secrets/" + hexOf(16), "./keys/" + hexOf(16), "sha256:" + hexOf(64),
		"$2b$12$" + alnum(53), "arn:aws:kms:eu-west-1:" + hexOf(32), "correct-horse-battery-staple", "getOAuth2AccessToken",
		"claude-3-5-sonnet-20241022", "^[A-Za-z0-9_]{32}$", webToken(`{"role":"anon","ref":"ferry"}`), webToken(`{"name":"John Doe"}`),
	} {
		for _, frame := range []string{`"api_key": "%s"`, "PASSWORD=%s", `"Bearer %s"`} {
			if src := fmt.Sprintf(frame, value); len(Find("config.txt", src)) > 0 {
				t.Errorf("found a secret in %s", src)
			}
		}
	}
}

func TestOrdinaryTextHoldsNoSecrets(t *testing.T) {
	image := madeUp(9, alphanumeric+"+/", 64)
	for _, src := range []string{
		`__all__ = ["JWT", "PyJWKClient"]`, `token = x509.ParsePKCS8PrivateKey(der)`, `secret = k8sV1b64Jwk`, `password: cfg.K8sV1.B64Jwk,`,
		`key = "` + alnum(32) + `"`, `cache_key = "` + hexOf(40) + `"`, `next_page_token = "` + alnum(40) + `"`,
		`token = "` + uuid() + `"`, `token = "0x` + hexOf(40) + `"`, `password_hash = "` + hexOf(64) + `"`,
		`public_key = "` + alnum(44) + `"`, `client_id = "` + alnum(32) + `"`, `linear_issue_id = "` + hexOf(32) + `"`,
		`DISCORD_CLIENT_ID = "` + madeUp(4, digits, 18) + `"`, `uses: sourcegraph/setup@` + hexOf(40),
		`apiKey: "AI` + `za` + alnum(35) + `", authDomain: "ferry.invalid"`,
		image + "\nEA" + "AA" + alnum(60) + "\n" + image, image + "/AK" + "IA" + madeUp(3, capitals, 16) + "/" + image,
		"postgres://postgres:postgres@db/app", "postgres://user:password123@db.ferry.invalid", "mysql://root:Winter2031@localhost",
		"https://user:${PASS}@ferry.invalid", "https://x:%s@ferry.invalid", "http://localhost:8080/@me", "ssh://git@ferry.invalid:22",
		"Basic " + base64.StdEncoding.EncodeToString([]byte("user:password")), "Basic internationalization", "docker run -u 1000:1000",
		"-----BEGIN " + "PRIVATE KEY-----\n...\n-----END PRIVATE KEY-----", "-----BEGIN CERTIFICATE-----\n" + image + "\n" + image,
		`if line == "-----BEGIN ` + `PRIVATE KEY-----": return parsePrivateKeyFromTheRemainingLines(lines)`,
	} {
		if found := Find("agent.py", src); len(found) > 0 {
			t.Errorf("in %s: got %+v", src, found)
		}
	}
}

// Telling keys from words is a matter of odds, so this pins how often it works.
func TestFewRandomKeysAreMissed(t *testing.T) {
	const trials = 2000
	for _, c := range []struct {
		prefix, alphabet string
		length, percent  int
	}{
		{"ghp" + "_", alphanumeric, 36, 100}, {"AK" + "IA", capitals + "234567", 16, 99}, {"glpat" + "-", alphanumeric, 20, 99},
		{"API_KEY=", alphanumeric, 32, 99}, {"API_KEY=", hexDigits, 32, 99}, {"API_KEY=", alphanumeric + "+/", 40, 99},
		{"PASSWORD=", alphanumeric, 20, 97}, {"PASSWORD=", alphanumeric, 12, 75},
	} {
		found := 0
		for seed := range uint64(trials) {
			found += len(Find(".env", c.prefix+madeUp(seed, c.alphabet, c.length)))
		}
		t.Logf("%s and %d of %d characters: %d of %d", c.prefix, c.length, len(c.alphabet), found, trials)
		if found*100 < c.percent*trials {
			t.Errorf("%s and %d characters: found under %d%%", c.prefix, c.length, c.percent)
		}
	}
}

func TestIsName(t *testing.T) {
	for name := range strings.FieldsSeq(`api_key password authToken client_secret X-Api-Key token OPENAI_KEY db_pass
		AWS_SECRET_ACCESS_KEY credentials Authorization privateKey GITHUB_PAT API_KEY_2 self.apikey refresh_tokens`) {
		if !IsName(name) {
			t.Errorf("%s should be a secret's name", name)
		}
	}
	for name := range strings.FieldsSeq(`max_tokens token_count key password_field tokens tokenizer next_page_token eos_token
		sort_key public_key has_password hashed_password secret_name token_env api_key_id first_pass PWD author _`) {
		if IsName(name) {
			t.Errorf("%s should not be a secret's name", name)
		}
	}
}

func TestEveryRuleCompiles(t *testing.T) {
	rules := map[*rule]bool{}
	for _, slot := range keywords() {
		for _, k := range slot {
			rules[k.rule] = true
		}
	}
	for r := range rules {
		r.pattern()
		for _, list := range r.Allowlists {
			list.allows("")
		}
	}
	if len(rules) < 190 {
		t.Errorf("only %d rules were loaded", len(rules))
	}
}

func TestFindIsSafeForConcurrentUse(t *testing.T) {
	var group sync.WaitGroup
	for _, key := range providerKeys() {
		group.Go(func() { only(t, "", key, key) })
	}
	group.Wait()
}
