package cli

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// progressLine keeps one line of standard error up to date, once a run has taken a while. It writes only to a terminal.
type progressLine struct {
	terminal io.Writer // nil if there is none

	mu      sync.Mutex
	next    time.Time // when it may be written again
	isShown bool
}

const eraseLine = "\r\x1b[K"

func newProgressLine() *progressLine {
	p := &progressLine{next: time.Now().Add(time.Second)}
	if isTerminal(os.Stderr) {
		p.terminal = os.Stderr
	}
	return p
}

// show replaces the line, at most five times a second. It is safe for concurrent use.
func (p *progressLine) show(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.terminal == nil || time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(time.Second / 5)
	p.isShown = true
	fmt.Fprint(p.terminal, eraseLine, line)
}

// counting returns a function that shows how far some work has come. The format takes its two numbers.
func (p *progressLine) counting(format string) func(done, total int) {
	return func(done, total int) { p.show(fmt.Sprintf(format, done, total)) }
}

// erase must be called before anything else is written.
func (p *progressLine) erase() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.isShown {
		fmt.Fprint(p.terminal, eraseLine)
		p.isShown = false
	}
}

const filesRead = "read %d of %d files"
