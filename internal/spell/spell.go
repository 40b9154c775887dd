// Package spell makes text that any reader can take of names that come from outside.
package spell

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Bytes returns name as valid UTF-8, with any other byte as in caf\xE9. Two such
// names stay apart.
func Bytes(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	var spelled strings.Builder
	for name != "" {
		r, size := utf8.DecodeRuneInString(name)
		if r == utf8.RuneError && size == 1 || r == '\\' {
			fmt.Fprintf(&spelled, `\x%02X`, name[0])
		} else {
			spelled.WriteRune(r)
		}
		name = name[size:]
	}
	return spelled.String()
}

// Controls is Bytes, and also spells what would steer a terminal or spoil XML.
func Controls(text string) string {
	var spelled strings.Builder
	for _, r := range Bytes(text) {
		if unicode.IsControl(r) && r != '\n' && r != '\t' || r == '\ufffe' || r == '\uffff' {
			fmt.Fprintf(&spelled, "#U+%04X#", r)
		} else {
			spelled.WriteRune(r)
		}
	}
	return spelled.String()
}
