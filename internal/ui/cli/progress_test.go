package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgressIsShownLateAndSeldomAndThenErased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := newProgressLine()
		line.terminal = &terminal
		count := line.counting(filesRead)
		for done := range 14 {
			count(done, 20)
			time.Sleep(time.Second / 10)
		}
		line.erase()
		want := eraseLine + "read 10 of 20 files" + eraseLine + "read 12 of 20 files" + eraseLine
		if terminal.String() != want {
			t.Errorf("got %q, want %q", &terminal, want)
		}
	})
}
