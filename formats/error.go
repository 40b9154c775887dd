package formats

import (
	"errors"
	"fmt"
	"strings"
)

// An Error is a fault in an input, with its place.
type Error struct {
	Source string
	Line   int    // from 1; 0 if the format has no lines
	ID     string // the sentence's id, if known

	// BadSentence is set if the fault is confined to one sentence.
	BadSentence bool

	Err error
}

func (e *Error) Error() string {
	var place strings.Builder
	place.WriteString(e.Source)
	if e.Line > 0 {
		fmt.Fprintf(&place, ":%d", e.Line)
	}
	if e.ID != "" {
		fmt.Fprintf(&place, ": sentence %s", e.ID)
	}
	return fmt.Sprintf("%s: %v", place.String(), e.Err)
}

func (e *Error) Unwrap() error { return e.Err }

// Skippable reports whether err spoils one sentence only, so that reading can
// go on after it.
func Skippable(err error) bool {
	fault, ok := errors.AsType[*Error](err)
	return ok && fault.BadSentence
}
