// Package scan holds what the parsers of the query languages share.
package scan

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
)

// MaxDepth bounds the nesting of a query.
const MaxDepth = 200

// An Error is a fault at a byte of a query.
type Error struct {
	Offset  int
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Scanner steps through a query. Its methods skip white space, and panic with
// an *Error that Catch recovers, so that a grammar reads as one.
type Scanner struct {
	Text   string
	Offset int

	// Comment, if not nil, returns the length of the comment that rest starts with, or 0.
	Comment func(rest string) int

	depth int
}

// Catch is deferred by a parser's entry point.
func Catch(err *error) {
	switch cause := recover().(type) {
	case nil:
	case *Error:
		*err = cause
	default:
		panic(cause)
	}
}

// Rest returns what is left to read.
func (s *Scanner) Rest() string {
	for {
		rest := strings.TrimLeftFunc(s.Text[s.Offset:], unicode.IsSpace)
		s.Offset = len(s.Text) - len(rest)
		if s.Comment == nil || s.Comment(rest) == 0 {
			return rest
		}
		s.Offset += s.Comment(rest)
	}
}

// LineComment returns the length of rest's first line if that starts with mark, or 0.
func LineComment(rest, mark string) int {
	if !strings.HasPrefix(rest, mark) {
		return 0
	}
	line, _, _ := strings.Cut(rest, "\n")
	return len(line)
}

// Here returns the offset of what comes next.
func (s *Scanner) Here() int { return len(s.Text) - len(s.Rest()) }

// Sees reports whether token comes next.
func (s *Scanner) Sees(token string) bool { return strings.HasPrefix(s.Rest(), token) }

// Take reads token if it comes next.
func (s *Scanner) Take(token string) bool {
	seen := s.Sees(token)
	if seen {
		s.Offset += len(token)
	}
	return seen
}

// Peek returns what token matches next.
func (s *Scanner) Peek(token Lazy) string { return token().FindString(s.Rest()) }

// Match is like Peek, and reads the match.
func (s *Scanner) Match(token Lazy) string {
	match := s.Peek(token)
	s.Offset += len(match)
	return match
}

// Need reads token, or fails and says that it expected what.
func (s *Scanner) Need(token, what string) {
	if !s.Take(token) {
		s.Expected(what)
	}
}

var nextToken = Token(`(?s:[\pL\pN_]{1,20}|.)`)

// Expected fails at what comes next.
func (s *Scanner) Expected(what string) {
	found := "the end"
	if token := s.Peek(nextToken); token != "" {
		found = strconv.Quote(token)
	}
	Failf(s.Here(), "expected %s, but found %s", what, found)
}

// Failf ends a parse or a compilation.
func Failf(offset int, format string, args ...any) {
	panic(&Error{Offset: offset, Message: fmt.Sprintf(format, args...)})
}

// Nest notes one more level of nesting, until leave is called.
func (s *Scanner) Nest() (leave func()) {
	s.depth++
	if s.depth > MaxDepth {
		Failf(s.Here(), "the query is nested deeper than the limit of %d levels", MaxDepth)
	}
	return func() { s.depth-- }
}

// A Lazy pattern is compiled when it is first used, so that a command pays only
// for the language that it reads.
type Lazy func() *regexp.Regexp

// Token returns the pattern for what may come next.
func Token(pattern string) Lazy {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:` + pattern + `)`) })
}
