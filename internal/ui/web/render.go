package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/septet/septet/internal/base/text"
)

//go:embed templates static
var files embed.FS

// templates has each page with the frame and the parts that pages share.
type templates map[string]*template.Template

func parseTemplates() templates {
	shared := template.Must(template.New("").Funcs(words()).ParseFS(files, "templates/shared/*.html"))
	pages := templates{}
	names, _ := fs.Glob(files, "templates/*.html") // the pattern is sound
	for _, name := range names {
		pages[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(files, name))
	}
	return pages
}

func (c *call) render(page, title string, data any) error {
	c.Title, c.Data = title, data
	status := http.StatusOK
	if c.Problem != nil {
		status = c.Problem.status
	}
	return c.pages.write(c.w, status, page, "frame", c)
}

// IsDemo reports whether the data is made up.
func (c *call) IsDemo() bool { return c.backend.DemoUser != "" }

func (t templates) write(w http.ResponseWriter, status int, page, start string, data any) error {
	var out bytes.Buffer
	if err := t[page].ExecuteTemplate(&out, start, data); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(spellOut(out.Bytes())) // the reader may have left
	return nil
}

// spellOut shows what would be invisible or reorder the text, anywhere on a page.
// A joiner after a letter or an emoji of another script is spelling, and stays.
func spellOut(page []byte) []byte {
	out := make([]byte, 0, len(page))
	previous := ' '
	for len(page) > 0 {
		r, size := utf8.DecodeRune(page)
		isJoiner := r == '\u200c' || r == '\u200d' || r == '\ufe0f'
		joins := isJoiner && previous > '\u036f' && (text.IsVisible(previous) || previous == '\ufe0f')
		if r >= ' ' && r <= '~' || r == '\n' || r == '\t' || r == '\r' || joins || text.IsVisible(r) {
			out = utf8.AppendRune(out, r)
		} else {
			out = fmt.Appendf(out, "&lt;U+%04X&gt;", r)
		}
		previous = r
		page = page[size:]
	}
	return out
}

// outsideStyle is for a page that may not load the stylesheet.
const outsideStyle = `:root{color-scheme:light dark;padding:0 .75rem;background:light-dark(#f6f6f9,#111218)}*{box-sizing:border-box}` +
	`body{max-width:30rem;margin:12vh auto;padding:.75rem 1.5rem;border:1px solid light-dark(#e1e1ea,#2f3040);border-radius:10px;` +
	`background:light-dark(#fff,#1a1b24);color:light-dark(#1c1c28,#e8e8f0);font:1rem/1.5 Inter,system-ui,sans-serif}` +
	`h1{font-size:1.5rem;line-height:1.25}a{color:light-dark(#5746d4,#a99dff)}label{display:block}small{opacity:.75}` +
	`code{display:inline-block;overflow-wrap:anywhere}` +
	`input,textarea,button{width:100%;margin:.3rem 0;padding:.45rem .7rem;border:1px solid #8d8da0;border-radius:7px;` +
	`background:none;font:inherit}` +
	`button{border:0;background:light-dark(#5746d4,#a99dff);color:light-dark(#fff,#1a1b24);font-weight:550;cursor:pointer}` +
	`[role=alert]{padding:.5rem .8rem;border-left:3px solid light-dark(#bb2232,#ff8b94);background:#8882}`

// refuse answers someone who is not let in. The page shows whatever they had typed, so that none of it is lost.
func (c *call) refuse(status int, title, advice string) { c.renderOutside(status, title, advice, nil) }

// renderOutside writes a page that needs no sign-in, with the form to sign in if one is given.
func (c *call) renderOutside(status int, title, advice string, form *signInForm) {
	sum := sha256.Sum256([]byte(outsideStyle))
	onlyThisStyle := "style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	c.w.Header().Set("Content-Security-Policy", strings.Replace(contentPolicy, "style-src 'self'", onlyThisStyle, 1))
	data := map[string]any{"Title": title, "Advice": advice, "Typed": typedIn(c.r), "SignIn": form, "Style": template.CSS(outsideStyle)}
	if err := c.pages.write(c.w, status, "problem", "outside", data); err != nil {
		http.Error(c.w, title, status)
	}
}

// staticVersion lets a browser keep the stylesheet and the script until one changes.
var staticVersion = sync.OnceValue(func() string {
	style, _ := files.ReadFile("static/septet.css") // both are embedded
	script, _ := files.ReadFile("static/septet.js")
	return fmt.Sprintf("%.4x", sha256.Sum256(append(style, script...)))
})

var staticTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func static(c *call) error {
	name := c.r.PathValue("file")
	content, err := files.ReadFile("static/" + name)
	if err != nil {
		return notFound(c)
	}
	c.w.Header().Set("Cache-Control", "private, max-age=86400")
	c.w.Header().Set("Content-Type", staticTypes[path.Ext(name)])
	http.ServeContent(c.w, c.r, name, time.Time{}, bytes.NewReader(content))
	return nil
}
