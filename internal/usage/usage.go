// Package usage marks the errors that come from how a command was called, so
// that they get an exit status of their own.
package usage

import (
	"errors"
	"fmt"
)

type mistake struct{ error }

func (m mistake) Unwrap() error { return m.error }

// Errorf is like fmt.Errorf, for a wrong option or combination of options.
func Errorf(format string, args ...any) error { return mistake{fmt.Errorf(format, args...)} }

// Is reports whether err comes from Errorf.
func Is(err error) bool {
	_, ok := errors.AsType[mistake](err)
	return ok
}
