// Package pattern runs the regular expressions of queries. They have Go's syntax,
// but \w and \b know the letters of all scripts, and the work that they do is
// counted. Package regexp offers neither.
package pattern

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
)

// A Pattern is immutable, and safe for concurrent use.
type Pattern struct {
	Source string

	// Prefix starts every text that it matches.
	Prefix string

	widened  string
	program  *syntax.Prog
	anchored bool
}

// Compile reads a pattern for whole texts, or for any part of one.
func Compile(source string, whole bool) (*Pattern, error) {
	// As it is written first, so that an error quotes the user's own text.
	if _, err := syntax.Parse(source, syntax.Perl); err != nil {
		return nil, err
	}
	p := &Pattern{Source: source, widened: widen(source)}
	parsed, err := syntax.Parse(p.widened, syntax.Perl)
	if err != nil {
		return nil, err
	}
	parts := []*syntax.Regexp{parsed}
	if parsed.Op == syntax.OpConcat {
		parts = parsed.Sub
	}
	if whole {
		parts = slices.Concat([]*syntax.Regexp{{Op: syntax.OpBeginText}}, parts, []*syntax.Regexp{{Op: syntax.OpEndText}})
	}
	p.anchored = parts[0].Op == syntax.OpBeginText
	if p.anchored && len(parts) > 1 && parts[1].Op == syntax.OpLiteral && parts[1].Flags&syntax.FoldCase == 0 {
		// The replacement character also matches a byte that is no UTF-8.
		p.Prefix, _, _ = strings.Cut(string(parts[1].Rune), "\ufffd")
	}
	p.program, err = syntax.Compile((&syntax.Regexp{Op: syntax.OpConcat, Sub: parts}).Simplify())
	return p, err
}

// Size is the most steps that p takes for one character.
func (p *Pattern) Size() int { return len(p.program.Inst) }

// WithGroups returns a pattern for parts of a text in the form that tells where
// it has matched.
func (p *Pattern) WithGroups() (*regexp.Regexp, error) {
	for _, instruction := range p.program.Inst {
		if instruction.Op == syntax.InstEmptyWidth && syntax.EmptyOp(instruction.Arg)&boundaries != 0 {
			return nil, errors.New(`\b and \B work only in a pattern that tests a text, and not in one that takes it apart`)
		}
	}
	return regexp.Compile(p.widened)
}

// wordClass starts and ends with a class, so that a hyphen beside it makes no range.
const wordClass = `\pL_\pM\pN`

// widen rewrites \w and \W in a valid pattern.
func widen(source string) string {
	var out strings.Builder
	for inClass := false; source != ""; {
		token := nextToken(source, inClass)
		source = source[len(token):]
		switch {
		case token == `\w` && inClass:
			token = wordClass
		case token == `\w`:
			token = "[" + wordClass + "]"
		case token == `\W` && inClass:
			token = otherRanges()
		case token == `\W`:
			token = "[^" + wordClass + "]"
		case token[0] == '[':
			inClass = true
		case token == "]":
			inClass = false
		}
		out.WriteString(token)
	}
	return out.String()
}

// nextToken returns an escape, a quotation, a named class, the start of a class
// or one byte.
func nextToken(source string, inClass bool) string {
	switch {
	case strings.HasPrefix(source, `\Q`):
		return strings.SplitAfterN(source, `\E`, 2)[0]
	case source[0] == '\\':
		return source[:min(2, len(source))]
	case inClass && strings.HasPrefix(source, "[:") && strings.Contains(source[2:], ":]"):
		return source[:strings.Index(source[2:], ":]")+4]
	case !inClass && source[0] == '[':
		rest := strings.TrimPrefix(strings.TrimPrefix(source[1:], "^"), "]")
		return source[:len(source)-len(rest)]
	}
	return source[:1]
}

// otherRanges spells out what is not in wordClass.
func otherRanges() string {
	class, _ := syntax.Parse("[^"+wordClass+"]", syntax.Perl)
	var out strings.Builder
	for pair := range slices.Chunk(class.Rune, 2) {
		fmt.Fprintf(&out, `\x{%x}-\x{%x}`, pair[0], pair[1])
	}
	return out.String()
}
