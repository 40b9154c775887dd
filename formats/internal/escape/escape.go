package escape

import (
	"fmt"
	"iter"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Missing stands for an unknown tag, lemma or function.
const Missing = "--"

// A Scheme is the characters that a format cannot hold in a token.
type Scheme struct {
	special  [utf8.RuneSelf]bool
	brackets bool
}

// New returns a scheme that escapes blanks and the given ASCII characters.
func New(characters string) *Scheme {
	scheme := &Scheme{brackets: strings.Contains(characters, "(")}
	for c := range rune(utf8.RuneSelf) {
		scheme.special[c] = IsBlank(c) || c == '#' || strings.ContainsRune(characters, c)
	}
	return scheme
}

// IsBlank reports whether r shows nothing: a space, a control character or a
// zero-width space.
func IsBlank(r rune) bool {
	return unicode.IsSpace(r) || unicode.IsControl(r) || r == '\u200B' || r == '\uFEFF'
}

// Append appends token to dst, escaped.
func (s *Scheme) Append(dst []byte, token string) []byte {
	done := 0
	for i, r := range token {
		if r < utf8.RuneSelf && !s.special[r] || r >= utf8.RuneSelf && !IsBlank(r) {
			continue
		}
		if r == '#' && !s.opensEscape(token[i+1:]) {
			continue
		}
		dst = append(dst, token[done:i]...)
		switch r {
		case '(':
			dst = append(dst, "#LRB#"...)
		case ')':
			dst = append(dst, "#RRB#"...)
		default:
			dst = AppendRune(dst, r)
		}
		done = i + utf8.RuneLen(r)
	}
	return append(dst, token[done:]...)
}

// opensEscape does not ask for the closing #, which the escape of the next
// character could supply.
func (s *Scheme) opensEscape(rest string) bool {
	return strings.HasPrefix(rest, "U+") ||
		s.brackets && (strings.HasPrefix(rest, "LRB") || strings.HasPrefix(rest, "RRB"))
}

// AppendValue is like Append, but writes Missing for an empty value.
func (s *Scheme) AppendValue(dst []byte, value string) []byte {
	if value == "" {
		return append(dst, Missing...)
	}
	return s.Append(dst, value)
}

// AppendRune appends the escape of r to dst.
func AppendRune(dst []byte, r rune) []byte { return fmt.Appendf(dst, "#U+%04X#", r) }

// AppendLine appends free text to dst, escaped only so far as to keep it on
// one line and keep the blanks at its ends.
func (s *Scheme) AppendLine(dst []byte, text string) []byte {
	for i := 0; ; {
		space := strings.IndexByte(text[i:], ' ')
		if space < 0 {
			return s.Append(dst, text[i:])
		}
		dst = s.Append(dst, text[i:i+space])
		if i += space + 1; i == 1 || i == len(text) {
			dst = AppendRune(dst, ' ')
		} else {
			dst = append(dst, ' ')
		}
	}
}

// Undo reverses Append and AppendLine.
func (s *Scheme) Undo(token string) string {
	if strings.IndexByte(token, '#') < 0 {
		return token
	}
	plain := make([]byte, 0, len(token))
	for token != "" {
		if r, size := s.leadingEscape(token); size > 0 {
			plain, token = utf8.AppendRune(plain, r), token[size:]
		} else {
			plain, token = append(plain, token[0]), token[1:]
		}
	}
	return string(plain)
}

// UndoValue reverses AppendValue.
func (s *Scheme) UndoValue(token string) string {
	if token == Missing {
		return ""
	}
	return s.Undo(token)
}

func (s *Scheme) leadingEscape(text string) (r rune, size int) {
	const width = len("#U+0020#")
	switch {
	case s.brackets && strings.HasPrefix(text, "#LRB#"):
		return '(', len("#LRB#")
	case s.brackets && strings.HasPrefix(text, "#RRB#"):
		return ')', len("#RRB#")
	case len(text) >= width && strings.HasPrefix(text, "#U+") && text[width-1] == '#':
		if code, err := strconv.ParseUint(text[3:width-1], 16, 16); err == nil {
			return rune(code), width
		}
	}
	return 0, 0
}

// Tokens yields the stretches of line between spaces that are not blank.
func Tokens(line string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for token := range strings.FieldsSeq(line) {
			if strings.TrimLeftFunc(token, IsBlank) != "" && !yield(token) {
				return
			}
		}
	}
}

// Controls escapes the control characters of text, which a terminal would obey.
func Controls(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var escaped []byte
	for _, r := range text {
		if unicode.IsControl(r) {
			escaped = AppendRune(escaped, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return string(escaped)
}
