package secret

import (
	"errors"

	"github.com/septet/septet/internal/base/text"
)

// MaskError masks an error that may quote a log or a reader's answer.
func MaskError(err error) error {
	if fault, ok := errors.AsType[*text.Error](err); ok {
		return &text.Error{File: MaskPrivate(fault.File), Line: fault.Line, Cause: MaskPrivate(fault.Cause), Hint: fault.Hint}
	}
	return err
}
