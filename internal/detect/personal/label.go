package personal

import (
	"strings"
	"sync"

	"github.com/septet/septet/internal/base/text"
)

// labelWords says what kind of number each word announces. A plus sign joins two words that announce it only together.
var labelWords = sync.OnceValue(func() map[string]Kind {
	kinds := map[string]Kind{}
	for kind, words := range map[Kind]string{
		Card: "card cards cc ccn pan visa mastercard amex cardnumber creditcard tarjeta carte karte kreditkarte cartão cartao",
		Identity: `ssn ssns itin nino nhs medicare passport nationalid taxid taxpayer aadhaar aadhar dni nie nif cpf curp rut bsn pesel
			personnummer nir sécu sociale fiscale steuer steuerid steuernummer identifikationsnummer personalausweis reisepass
			pasaporte passeport passaporte cédula cedula nric emirates
			social+security social+insurance national+insurance national+id national+identity national+identification
			identity+number identity+card id+card tax+id government+id ni+number sin+number my+sin my+social`,
		Phone: `phone phones telephone phonenumber tel mobile cell cellphone whatsapp sms fax text call calling called dial reach reached
			teléfono telefono téléphone telefon telefonnummer telefone celular móvil handy
			my+number her+number his+number their+number contact+number`,
		product: `item items product products sku skus asin upc ean gtin isbn model part article variant serial imei order orders invoice
			tracking shipment parcel ticket booking reservation confirmation transaction pedido commande
			bestellung artikel produto gift+card`,
	} {
		for word := range strings.FieldsSeq(words) {
			kinds[word] = kind
		}
	}
	return kinds
})

var (
	// unspacedLabels are in scripts that set no words apart.
	unspacedLabels = []struct {
		kind  Kind
		words []string
	}{
		{product, strings.Fields("订单 商品 注文")},
		{Identity, strings.Fields("身份证 护照 マイナンバー 個人番号 주민등록")},
		{Card, strings.Fields("卡号 信用卡 银行卡 カード")},
		{Phone, strings.Fields("电话 手机 電話 携帯")},
	}
	// joiningWords may stand between a label and its number.
	joiningWords   = text.SetOf("id ids number numbers no nr num code ref reference is are was and or")
	clauseEndChars = text.CharsOf(",.;!?\n")
	// abbreviations end in a full stop that ends no sentence.
	abbreviations = text.SetOf("no nr num ref tel")
)

// labelBefore returns the kind of number that the words before an offset announce, or "". The nearest
// label in the clause counts. A product's label must stand right before the offset, since it unmasks what follows.
func labelBefore(s string, at int) Kind {
	const reach, mostWords = 96, 3
	before := s[max(0, at-reach):at]
	others := 0   // the words passed so far that are no label
	isID := false // one of them is "id"
	later := ""   // the word after the current one
	for end := len(before); others <= mostWords; {
		start, wordEnd := lastWord(before, end)
		if start == wordEnd {
			break
		}
		word := text.Lower(before[start:wordEnd])
		gap := before[wordEnd:end]
		digitsBetween := strings.ContainsAny(gap, digits)
		if clauseEndChars.At(gap, 0) && !abbreviations[word] || others > 0 && digitsBetween {
			break
		}
		kind := kindOfLabel(before[:start], word, later)
		switch {
		case kind == Phone && (isID || word == "text" && strings.ContainsAny(gap, "\"'`")): // call_id, or a field of JSON
			return ""
		case kind == product && (others > 0 || digitsBetween && !strings.Contains(gap, ",")):
			return ""
		case kind != "":
			return kind
		case !joiningWords[word]:
			others++
		}
		isID = isID || word == "id"
		later = word
		end = start
	}
	return ""
}

// kindOfLabel judges a word between the text before it and the word after it.
func kindOfLabel(before, word, next string) Kind {
	if kind := labelWords()[word+"+"+next]; kind != "" {
		return kind
	}
	if word == "card" {
		start, end := lastWord(before, len(before))
		if kind := labelWords()[text.Lower(before[start:end])+"+card"]; kind != "" {
			return kind
		}
	}
	if word[0] >= 0xe0 { // a character of three bytes or more
		for _, label := range unspacedLabels {
			if text.ContainsAny(word, label.words...) {
				return label.kind
			}
		}
	}
	return labelWords()[word]
}

// lastWord finds the last word that ends by an offset. A capital after a small letter starts one.
func lastWord(s string, end int) (int, int) {
	isLetter := func(i int) bool { return letterChars[s[i]] || s[i] >= 0x80 }
	for end > 0 && (!isLetter(end-1) || end > 1 && s[end-2] == '\\') {
		end--
	}
	start := end
	for start > 0 && isLetter(start-1) && (start < 2 || s[start-2] != '\\') {
		start--
		if start > 0 && s[start] < 'a' && s[start-1] >= 'a' && s[start-1] <= 'z' {
			break
		}
	}
	return start, end
}

// kindAskedFor returns the kind of number that a question asks for, going by the last sentence that names any.
// It is "" if that may be an order's.
func kindAskedFor(question string) (asked Kind) {
	const reach = 300
	question = question[max(0, len(question)-reach):]
	later := ""
	for end := len(question); ; {
		start, wordEnd := lastWord(question, end)
		if start == wordEnd || asked != "" && strings.ContainsAny(question[wordEnd:end], ".!?") {
			return asked
		}
		word := text.Lower(question[start:wordEnd])
		switch kind := kindOfLabel(question[:start], word, later); {
		case kind == product && joiningWords[later]: // "Your SSN, to find the order" asks for no order
			return ""
		case kind != product && kind != "" && asked != Identity:
			asked = kind
		}
		later = word
		end = start
	}
}
