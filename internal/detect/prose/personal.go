package prose

import (
	"strings"

	"github.com/septet/septet/internal/base/text"
)

// Sensitivity says what a field holds.
type Sensitivity int

// The sensitivities, mildest first.
const (
	NotPersonal Sensitivity = iota
	Personal                // identifies or reaches a person
	Regulated               // a government, health or payment value
)

var (
	personalEndings = text.SetOf(`email email_address phone phone_number mobile mobile_number e164 msisdn telephone
		first_name last_name full_name given_name family_name surname birthdate birth_date date_of_birth dob birthday
		home_address street_address postal_address mailing_address shipping_address billing_address ip_address`)
	regulatedEndings = text.SetOf(`ssn social_security_number passport passport_no passport_number national_id tax_id
		drivers_license driver_license aadhaar
		diagnosis diagnoses medical_record medical_record_number mrn medication medications prescription health_condition medical_history
		card_number credit_card credit_card_number pan cvv cvc iban account_number routing_number`)
	people = text.SetOf("user customer guest patient member employee person contact holder")
	// These make a field about the value, not the value.
	predicates = text.SetOf("has is masked redacted hashed verified num send notify include")
)

// PersonalField judges a field by its name: "user_email" is personal, and
// "email_verified" and "masked_phone" are not.
func PersonalField(name string) Sensitivity {
	words := text.Words(name)
	if len(words) == 0 || predicates.Any(words) {
		return NotPersonal
	}
	endsIn := func(endings text.Set) bool {
		for i := range words {
			if ending := strings.Join(words[i:], "_"); endings[ending] || endings[strings.TrimSuffix(ending, "s")] {
				return true
			}
		}
		return false
	}
	switch last := len(words) - 1; {
	case endsIn(regulatedEndings):
		return Regulated
	case endsIn(personalEndings), last > 0 && people[words[last-1]] && (words[last] == "name" || words[last] == "address"):
		return Personal
	}
	return NotPersonal
}
