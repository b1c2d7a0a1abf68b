package secret

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// nameKind is what an identifier says about its value.
type nameKind uint8

const (
	ordinaryName nameKind = iota
	tokenName             // a token of no stated kind, which may be a mere identifier
	secretName
)

const providers = ` openai anthropic claude gemini groq mistral deepseek openrouter cohere perplexity tavily serpapi
	azure aws stripe sendgrid twilio github gh gitlab slack discord telegram notion hf huggingface npm pypi vault`

var (
	secretNouns = text.SetOf(`password passwords passwd passphrase secret secrets credential credentials creds authorization
		apikey apikeys apitoken apisecret accesskey secretkey privatekey authkey accesstoken authtoken refreshtoken
		clientsecret pgpassword bearer jwt`)
	// These may follow the noun without changing what it names.
	variants = text.SetOf(`value val string str raw plain plaintext text base base64 b64 hex pem prod production live
		staging dev old new primary secondary backup v`)
	// With one of these anywhere in it, a name is about a secret and holds none.
	negations = text.SetOf(`is has have use uses need needs require requires should allow enable include with without no
		show hide missing num max min hashed encrypted masked redacted public publishable anon
		example sample dummy fake mock placeholder invalid wrong bad`)

	// These stand before "key", "token" or "pass", and decide whether it is a secret.
	secretKeys = text.SetOf(`api secret private priv access auth signing encryption master license licence subscription
		admin service client app application account session hmac consumer deploy role jwt webhook` + providers)
	secretTokens = text.SetOf(`api access auth oauth bearer refresh session secret bot personal admin service id jwt
		security private app deploy` + providers)
	notTokens = text.SetOf(`page next prev previous continuation pagination cursor sync delta skip resume cancel cancellation
		progress idempotency client request task change lock redir redirect csrf xsrf eos bos pad unk sep cls mask stop start end
		special first last current cur per input output prompt completion design color theme key from to base quote reversal`)
	accounts = text.SetOf(`db database user admin root smtp mail email ftp ssh proxy mysql postgres pg redis mongo
		rabbitmq auth login store`)
)

// IsName reports whether an identifier, in any naming style, names a secret
// itself: api_key, authToken and password do; max_tokens, key and password_field do not.
func IsName(identifier string) bool { return kindOfName(identifier) != ordinaryName }

func kindOfName(identifier string) nameKind {
	var parts []string
	for _, word := range text.Words(identifier) {
		word = strings.TrimRight(word, digits)
		if word != "" {
			parts = append(parts, word)
		}
	}
	for len(parts) > 0 && variants[parts[len(parts)-1]] {
		parts = parts[:len(parts)-1]
	}
	if len(parts) == 0 || negations.Any(parts) {
		return ordinaryName
	}
	noun := parts[len(parts)-1]
	qualifier := ""
	if len(parts) > 1 {
		qualifier = parts[len(parts)-2]
	}
	switch {
	case secretNouns[noun],
		(noun == "key" || noun == "keys") && secretKeys[qualifier],
		(noun == "token" || noun == "tokens" || noun == "pat") && secretTokens[qualifier],
		(noun == "pass" || noun == "pwd") && accounts[qualifier]:
		return secretName
	case noun == "token" && !notTokens[qualifier]:
		return tokenName
	}
	return ordinaryName
}
