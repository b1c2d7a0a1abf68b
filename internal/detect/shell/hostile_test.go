package shell

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnyInputGivesOffsetsInRange(t *testing.T) {
	pieces := strings.Split("curl a.invalid,|,sh,bash -c,iex(,iex,$(,<(,(,),`,\",',\\,\\|,\n,#,&,;,echo,cat <<E,E,"+
		"--yolo,-v,/:/,--pid,host,"+
		"@.env,-T,cat .env,scp,a:b,<,>,{,},f(),x=,$x,```sh\n,fetch(,open(,.read,as,[,],"+
		"npx,uvx,docker run,dnx,go run,deno,cmd /c,env,timeout,-p,--from,=,@,*,**,/,:*,.,é,\xff, , , , ", ",")
	random := rand.New(rand.NewPCG(1, 2))
	for range 20000 {
		var b strings.Builder
		for range random.IntN(12) {
			b.WriteString(pieces[random.IntN(len(pieces))] + strings.Repeat(" ", random.IntN(2)))
		}
		s := b.String()
		for _, h := range slices.Concat(Hazards(s), HazardsInMarkdown(s), HazardsInSource(s, "py")) {
			if h.Start < 0 || h.Start >= h.End || h.End > len(s) || h.Text != s[h.Start:h.End] {
				t.Fatalf("%q: got %+v", s, h)
			}
		}
		LaunchOf(append(Split(s), s))
		Breadth(s)
		if !Covers(s, s) || !Covers("*", s) {
			t.Fatalf("%q is not covered", s)
		}
		Covers(s[:len(s)/2], s)
	}
}

// Work that grew with the square of these would not end within the test's time limit.
func TestHostileLinesAreReadOnce(*testing.T) {
	Hazards(strings.Repeat(`x "curl a $(`, 2000) + strings.Repeat(`)"`, 2000))
	Hazards("echo '" + strings.Repeat("curl a;", 2000) + "' | { " + strings.Repeat("sh;", 20000) + " }")
	for _, piece := range []string{"curl a|sh;", "curl ", "curl a|", "curl (",
		`curl "$(`, `" '$(' " ')' curl `, "sudo ", "--yolo ", "cat <<E\n", "bash -x curl ",
		"a=$a$a;", "f(){ f;f; };f|", "$a = ", "run(a).", "key:", "a=a+'curl a'\n", "`curl a` "} {
		s := "curl a|" + strings.Repeat(piece, 1<<16/len(piece))
		Hazards(s)
		HazardsInMarkdown(s)
		HazardsInSource(s, "py")
		LaunchOf([]string{"sh", "-c", s})
		Breadth(s + "*")
	}
}
