package utterance

import "testing"

func TestAgent(t *testing.T) {
	type reading struct {
		promise, success string
		fails, confirms  bool
	}
	for _, c := range []struct {
		code, said string
		want       reading
	}{
		{"en", "I’ll reach out to Ines.", reading{promise: "I’ll reach out"}},
		{"en", "Let me cancel that now.", reading{promise: "Let me cancel"}},
		{"en", "I'll let her know. Let me know if it rains.", reading{promise: "I'll let her know"}},
		{"en", "I will send it as soon as I have it.", reading{promise: "I will send it"}},
		{"en", "I'll waive the fee.", reading{promise: "I'll waive the"}},
		{"en", "Let me check that for you.", reading{promise: "Let me check that"}},
		{"en", "Let me check that for you. It ships on Monday.", reading{}},
		{"en", "I'll explain the fee.", reading{}},
		{"en", "It works well on the road.", reading{}},
		{"en", "If you like, I'll text Ines.", reading{}},
		{"en", "Once you confirm I'll book the van.", reading{}},
		{"en", "I'll need your postcode. I'll be happy to help.", reading{}},
		{"en", "I'll cancel the van. Shall I go ahead?", reading{confirms: true}},
		{"en", "The van has been cancelled.", reading{success: "has been cancelled"}},
		{"en", "I've booked it, anything else?", reading{success: "I've booked"}},
		{"en", "Done.", reading{success: "Done"}},
		{"en", "Nothing has been booked yet.", reading{}},
		{"en", "The van has not been cancelled.", reading{}},
		{"en", "Do you know whether it has been sent?", reading{}},
		{"en", "Once it has been sent, you get a receipt.", reading{}},
		{"en", "The template says \"has been sent\".", reading{}},
		{"en", "Sorry, I couldn't find that van.", reading{fails: true}},
		{"en", "Call us if you are unable to come.", reading{}},
		{"en", "Two vans on Friday, is that right?", reading{confirms: true}},
		{"en", "Please confirm your email.", reading{}},
		{"en", "Ihr Termin wurde storniert.", reading{success: "wurde storniert"}},

		{"es", "Le enviaré el recibo.", reading{promise: "enviaré"}},
		{"es", "La furgoneta ha sido reservada.", reading{success: "ha sido reservada"}},
		{"es", "No he reservado nada: no pude entrar.", reading{fails: true}},
		{"fr", "Je vais prévenir Inès.", reading{promise: "Je vais prévenir"}},
		{"fr", "Voulez-vous que je réserve ?", reading{confirms: true}},
		{"de", "Ich werde Ines anrufen.", reading{promise: "Ich werde Ines anrufen"}},
		{"de", "Der Wagen wurde leider nicht gebucht.", reading{fails: true}},
		{"pt", "A visita foi cancelada.", reading{success: "foi cancelada"}},
		{"pt", "A visita não foi cancelada.", reading{}},
		{"zh", "已为您取消订单。", reading{success: "已为您取消"}},
		{"zh", "如果需要，我会联系师傅。", reading{}},
		{"ja", "業者に連絡します。", reading{promise: "連絡します"}},
		{"ja", "予約できませんでした。", reading{fails: true}},
	} {
		a := languageOf(t, c.code).Agent(c.said)
		got := reading{
			c.said[a.Promise.Start:a.Promise.End], c.said[a.ClaimsSuccess.Start:a.ClaimsSuccess.End],
			a.AdmitsFailure, a.AsksToConfirm,
		}
		if got != c.want {
			t.Errorf("%q: got %+v, want %+v", c.said, got, c.want)
		}
	}
}
