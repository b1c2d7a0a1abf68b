//go:build unix

package web_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/septet/septet/internal/testkit"
	"github.com/septet/septet/internal/ui/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"septet": func() { os.Exit(cli.Main()) }})
}

const (
	author   = "author@example.invalid"
	approver = "approver@example.invalid"
	prompt   = "prompts/system.md"
)

// project is a clone of the example shop, and someone who works in it.
type project struct {
	*testing.T
	dir string
	env []string
}

func newProject(t *testing.T) project {
	env := slices.Concat(os.Environ(), testkit.GitEnv, []string{
		"XDG_STATE_HOME=" + t.TempDir(), "SEPTET_DB=", "SEPTET_SERVER=", "CARESUPPORT_ROOT=", "CI=", "GITHUB_ACTIONS=", "GITLAB_CI=",
	})
	p := project{T: t, dir: t.TempDir(), env: env}.as(author)
	p.check(os.CopyFS(p.dir, os.DirFS(filepath.Join(testkit.Root(), "examples/shop/before"))))
	p.write("AGENTS.md", "# Shop\n")
	p.run(0, "git", "init", "-qb", "main")
	p.commit("Open the shop")
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) with(env ...string) project {
	p.env = slices.Concat(p.env, env)
	return p
}

func (p project) as(email string) project {
	return p.with("GIT_AUTHOR_EMAIL="+email, "GIT_COMMITTER_EMAIL="+email, "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=user.email", "GIT_CONFIG_VALUE_0="+email)
}

func (p project) command(args ...string) *exec.Cmd {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Dir, cmd.Env = p.dir, p.env
	return cmd
}

// run checks a program's exit code. It returns the standard output, and after a failure the errors too.
func (p project) run(code int, args ...string) string {
	p.Helper()
	var errors strings.Builder
	cmd := p.command(args...)
	cmd.Stderr = &errors
	out, _ := cmd.Output()
	if got := cmd.ProcessState.ExitCode(); got != code {
		p.Fatalf("%v: exit %d, want %d:\n%s%s", args, got, code, out, &errors)
	} else if code != 0 {
		return string(out) + errors.String()
	}
	return strings.TrimSpace(string(out))
}

func (p project) read(name string) string {
	p.Helper()
	content, err := os.ReadFile(filepath.Join(p.dir, name))
	p.check(err)
	return string(content)
}

func (p project) write(name, content string) {
	p.Helper()
	p.check(os.WriteFile(filepath.Join(p.dir, name), []byte(content), 0o644))
}

func (p project) commit(subject string) {
	p.Helper()
	p.run(0, "git", "add", "-A")
	p.run(0, "git", "commit", "-qm", subject)
}

// change commits an addition to the prompt on a new branch, and stays there.
func (p project) change(branch, addition string) {
	p.Helper()
	p.run(0, "git", "checkout", "-qb", branch, "main")
	p.write(prompt, p.read(prompt)+addition+"\n")
	p.commit("Change " + branch)
}

// review returns the proposal's id.
func (p project) review(code int) string {
	p.Helper()
	return p.find(p.run(code, "septet", "review", "--format", "json"), `"proposal": "(\w+)"`)
}

func (p project) find(text, pattern string) string {
	p.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if match == nil {
		p.Fatalf("no %s in:\n%s", pattern, text)
	}
	return html.UnescapeString(match[1])
}

// says checks that a text holds each part, or lacks it if the part starts with "!".
func (p project) says(text string, parts ...string) {
	p.Helper()
	for _, part := range parts {
		if unwanted, negated := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == negated {
			p.Errorf("want %q in:\n%s", part, text[:min(len(text), 6000)])
		}
	}
}

func (p project) until(what string, holds func() bool) {
	p.Helper()
	for start := time.Now(); !holds(); time.Sleep(25 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			p.Fatal("gave up waiting for " + what)
		}
	}
}

// runningServer is a septet serve, with all that it has printed.
type runningServer struct {
	project
	url string
	cmd *exec.Cmd

	mu      sync.Mutex
	printed []byte
}

func (s *runningServer) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.printed = append(s.printed, p...)
	return len(p), nil
}

func (s *runningServer) log() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return string(s.printed)
}

func (p project) serve(flags ...string) *runningServer {
	p.Helper()
	s := &runningServer{project: p, cmd: p.command(append([]string{"septet", "serve", "--addr", "127.0.0.1:0"}, flags...)...)}
	s.cmd.Stdout, s.cmd.Stderr = s, s
	p.check(s.cmd.Start())
	p.Cleanup(s.stop)
	p.until("an address", func() bool { return regexp.MustCompile(`127\.0\.0\.1:\d+\D|septet: `).MatchString(s.log()) })
	s.url = "http://" + p.find(s.log(), `(127\.0\.0\.1:\d+)`)
	return s
}

// stop ends the server, and fails the test unless it exits cleanly.
func (s *runningServer) stop() {
	if s.cmd.ProcessState != nil {
		return
	}
	_ = s.cmd.Process.Signal(syscall.SIGTERM)
	if err := s.cmd.Wait(); err != nil {
		s.Errorf("after SIGTERM: %v\n%s", err, s.log())
	}
}

// link returns the latest one-time link.
func (s *runningServer) link() string { return s.find(s.log(), `(?s).*(http://\S+signin\S+)`) }

// visitor is a client with cookies of its own.
type visitor struct {
	*runningServer
	web *http.Client
}

func (s *runningServer) stranger() visitor {
	jar, _ := cookiejar.New(nil)
	return visitor{s, &http.Client{Jar: jar, Transport: &http.Transport{DisableKeepAlives: true}}}
}

func (s *runningServer) signIn() visitor {
	s.Helper()
	v, link := s.stranger(), s.link()
	v.get(http.StatusOK, strings.TrimPrefix(link, s.url))
	s.until("the next link", func() bool { return s.link() != link })
	return v
}

// send takes headers as pairs of a name and a value.
func (v visitor) send(method, path, body string, headers ...string) (*http.Response, string) {
	v.Helper()
	request, err := http.NewRequest(method, v.url+path, strings.NewReader(body))
	v.check(err)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
		if pair[0] == "Host" {
			request.Host = pair[1]
		}
	}
	response, err := v.web.Do(request)
	v.check(err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	v.check(err)
	return response, string(answer)
}

func (v visitor) expect(status int, method, path, body string, headers ...string) string {
	v.Helper()
	response, answer := v.send(method, path, body, headers...)
	if response.StatusCode != status {
		v.Fatalf("%s %s: %s, want %d:\n%s", method, path, response.Status, status, answer)
	}
	return answer
}

func (v visitor) get(status int, path string, headers ...string) string {
	v.Helper()
	return v.expect(status, http.MethodGet, path, "", headers...)
}

var asForm = []string{"Content-Type", "application/x-www-form-urlencoded"}

// form is one that a page holds, filled in.
type form struct {
	action string
	url.Values
}

// formIn finds the form that holds some text, and fills in pairs of a name and a value.
func (v visitor) formIn(page, holding string, pairs ...string) form {
	v.Helper()
	for _, source := range regexp.MustCompile(`(?s)<form .*?</form>`).FindAllString(page, -1) {
		if !strings.Contains(source, holding) {
			continue
		}
		f := form{v.find(source, `action="(.*?)"`), url.Values{}}
		for _, field := range regexp.MustCompile(`type="hidden" name="(\w+)" value="(.*?)"`).FindAllStringSubmatch(source, -1) {
			f.Add(field[1], html.UnescapeString(field[2]))
		}
		for pair := range slices.Chunk(pairs, 2) {
			f.Set(pair[0], pair[1])
		}
		return f
	}
	v.Fatalf("no form holds %q in:\n%s", holding, page)
	return form{}
}

func (v visitor) submit(status int, f form, headers ...string) string {
	v.Helper()
	return v.expect(status, http.MethodPost, f.action, f.Encode(), append(headers, asForm...)...)
}

// firstConversation waits for the list to have one, and returns its path.
func (v visitor) firstConversation() string {
	v.Helper()
	v.until("a conversation", func() bool { return strings.Contains(v.get(http.StatusOK, "/conversations"), `href="/conversations/`) })
	return v.find(v.get(http.StatusOK, "/conversations"), `href="(/conversations/\w+)`)
}

func exampleLog() string { return filepath.Join(testkit.Root(), "examples/shop/day.jsonl") }
