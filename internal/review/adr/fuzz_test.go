package adr_test

import (
	"strings"
	"testing"

	"github.com/septet/septet/internal/review/adr"
)

func FuzzParse(f *testing.F) {
	f.Add("---\nstatus: accepted\n---\n- Status: accepted\n- Defers: 7c41e9a0b3d2\n- Expires: 2031-03-31\n```\n- Defers: a\n```\n")
	f.Fuzz(func(t *testing.T, source string) {
		for _, deferral := range adr.Parse(source).Defers {
			if deferral.Line < 1 || deferral.Line > strings.Count(source, "\n")+1 {
				t.Errorf("%+v is outside the record", deferral)
			}
		}
	})
}
