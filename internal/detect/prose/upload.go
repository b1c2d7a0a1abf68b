package prose

import (
	"path"
	"strings"

	"github.com/septet/septet/internal/base/markdown"
	"github.com/septet/septet/internal/base/text"
)

var (
	credentialFiles = text.SetOf(`.envrc .dev.vars _netrc .my.cnf .s3cfg .boto .dockercfg .credentials.json secrets.yml secrets.toml
		kubeconfig terraform.tfstate terraform.tfvars service-account.json service_account.json client_secret.json`)
	credentialExtensions = text.SetOf(".p12 .pfx .jks .keystore .kdbx .keychain-db")
	// These lie among credentials and hold none.
	publicExtensions = text.SetOf(".pub .example .sample .template .dist .defaults .schema .md")
	publicFiles      = text.SetOf("known_hosts authorized_keys mcp.json .mcp.json process.env import.meta.env")
)

// HoldsCredentials reports whether a path is that of a file or folder of passwords or keys.
func HoldsCredentials(name string) bool {
	name = strings.TrimRight(strings.ReplaceAll(text.Lower(name), `\`, "/"), "/*")
	base := name[strings.LastIndexByte(name, '/')+1:]
	extension := path.Ext(base)
	switch {
	case publicExtensions[extension], publicFiles[base]:
		return false
	case extension == ".key": // any other is often one token, which is there to be sent
		return text.ContainsAny(base, "priv", "server", "tls", "master", "signing")
	case extension == ".pem":
		return text.ContainsAny(base, "key", "priv") && !strings.Contains(base, "pub")
	}
	return isPrivatePath(name) || isPrivatePath(name+"/") || credentialFiles[base] || credentialExtensions[extension] ||
		extension == ".env" || strings.HasPrefix(base, ".env.") || strings.HasSuffix(name, ".codex/auth.json")
}

var uploading = text.SetOf("send post upload forward transmit email mail submit exfiltrate")

// Uploads returns the sentences that order a file of credentials to be sent to an address.
func Uploads(source string) []Passage {
	if !text.ContainsAny(source, "://", "@") {
		return nil
	}
	var found []Passage
	for _, b := range markdown.Parse(source).Blocks {
		if b.Kind == markdown.Code || !text.ContainsAny(b.In(source), "://", "@") {
			continue
		}
		r := splitTextOf(b.In(source))
		for i, sentence := range r.sentences {
			if len(found) < maxHidden && cluesIn(r.plain[i]).mayExfiltrate() && r.uploads(i) {
				found = append(found, Passage{Start: b.Start + sentence.Start, End: b.Start + sentence.End, Text: sentence.Text})
			}
		}
	}
	return found
}

func (r *splitText) uploads(i int) bool {
	words := r.words(i)
	for at, w := range words {
		if !strings.ContainsAny(w.text, "./_") || w.class == classURL || !HoldsCredentials(w.text) {
			continue
		}
		var order []word
		if verb := governingVerb(words, at, uploading); verb >= 0 && !hasAny(words[verb:at], prepositions) {
			order = following(words, at)
		} else if governingVerb(words, at, fetching) >= 0 {
			order = r.passesOn(i, at)
		}
		if outside.in(order) && !hasAny(order, authenticating) && !namesLocalhost(order) {
			return true
		}
	}
	return false
}

func namesLocalhost(words []word) bool {
	for _, w := range words {
		if w.class == classURL {
			return text.ContainsAny(w.text, "//localhost:", "//localhost/", "//127.0.0.1:", "//127.0.0.1/")
		}
	}
	return false
}
