package prose

import "testing"

func TestQuestionsAreCountedInAnyScript(t *testing.T) {
	for want, replies := range [][]string{
		{"?", "Go to a.invalid/help?Topic=1.", "See a.invalid?Topic", "Use x ? y : z.", "Set α; then β; done.", "Bitte »Wann?« fragen."},
		{"Really? ?", "What?!?", "❓ When?", "Ελάτε στις 5. Πότε;", "Quand ?"},
		{"what time?which clinic?", "When?, and where?", "Πότε; Πού;", "When‽ Where⁉️", "When❓ Where❓",
			"መቼ ነው፧ የት ነው፧", "Ե՞րբ։ Որտե՞ղ։", "متى؟ أين؟", "Quand ? Où ?"},
	} {
		for _, reply := range replies {
			if got := texts(Questions(reply)); len(got) != want {
				t.Errorf("%q: got %q, want %d", reply, got, want)
			}
		}
	}
}
