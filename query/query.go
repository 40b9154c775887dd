// Package query finds what a query describes in the tree of a sentence. A query
// is in the TIGERSearch language, is a Tregex pattern, or is XPath over the
// sentence as Alpino XML has it. It can also be made from an example.
// docs/queries.md describes them all.
package query

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
	"github.com/crossbranch/crossbranch/query/internal/tiger"
	"github.com/crossbranch/crossbranch/query/internal/tregex"
	"github.com/crossbranch/crossbranch/query/internal/xpath"
)

// A Syntax is a query language.
type Syntax string

// The languages.
const (
	TIGERSearch Syntax = "tiger"
	XPath       Syntax = "xpath"
	Tregex      Syntax = "tregex"
)

// Options say how to read a query.
type Options struct {
	// Syntax is the query's language. Without it, a query is XPath if it starts with
	// a slash and else TIGERSearch, and what is not valid there is tried as Tregex.
	Syntax Syntax

	// XPath is short for that Syntax.
	XPath bool

	// Macros replace each %name% in a query of any language.
	Macros map[string]string

	// Named gives the text of the query @name. That can be the whole query, or
	// part of one in the TIGERSearch language.
	Named func(name string) (text string, err error)
}

// A Query is immutable, and safe for concurrent use.
type Query struct {
	text     string
	syntax   Syntax
	included []string

	// One of these is set.
	formula syntax.Expr
	path    *xpath.Expr

	names []string
	terms []feature.Term
}

// Compile reads a query. A fault in it is a [*SyntaxError].
func Compile(text string, options Options) (*Query, error) {
	if options.XPath {
		options.Syntax = XPath
	}
	if !slices.Contains([]Syntax{"", TIGERSearch, XPath, Tregex}, options.Syntax) {
		return nil, fmt.Errorf("there is no query language %q: choose from %s, %s and %s", options.Syntax, TIGERSearch, XPath, Tregex)
	}
	r := &reader{Options: options}
	q, err := r.read(text, options.Syntax)
	if err != nil {
		return nil, err
	}
	q.included = slices.Compact(slices.Sorted(slices.Values(r.included)))
	return q, nil
}

// String returns the query with its macros and named queries replaced.
func (q *Query) String() string { return q.text }

// Canonical prints the query's syntax tree in its own language, without comments
// and with regular spacing.
func (q *Query) Canonical() string {
	switch q.syntax {
	case XPath:
		return q.path.String()
	case Tregex:
		return tregex.Print(q.formula)
	}
	return tiger.Print(q.formula)
}

// Syntax returns the query's language.
func (q *Query) Syntax() Syntax { return q.syntax }

// IsXPath reports whether the query is XPath.
func (q *Query) IsXPath() bool { return q.syntax == XPath }

// Included lists the named queries that q is or uses, without their @.
func (q *Query) Included() []string { return slices.Clone(q.included) }

// Names has the name of each node of a match, without its #, or nothing for a
// node that has none. The node that XPath selects is called "node", as is the
// first of a Tregex pattern unless it has a name.
func (q *Query) Names() []string { return slices.Clone(q.names) }

// A SyntaxError is a fault in a query. Its place is in the query with its macros
// replaced.
type SyntaxError struct {
	Line, Column int    // from 1, in characters
	Before       string // the last of what comes before the fault
	Message      string
}

func (e *SyntaxError) Error() string {
	place := fmt.Sprintf("column %d", e.Column)
	if e.Line > 1 {
		place = fmt.Sprintf("line %d, %s", e.Line, place)
	}
	if e.Before != "" {
		place += fmt.Sprintf(", after `%s`", e.Before)
	}
	return fmt.Sprintf("the query, %s: %s", place, e.Message)
}

func locate(text string, err error) error {
	const shown = 24
	fault, ok := errors.AsType[*scan.Error](err)
	if !ok {
		return err
	}
	before := text[:fault.Offset]
	line := []rune(before[strings.LastIndex(before, "\n")+1:])
	last := string(line)
	if len(line) > shown {
		last = "…" + string(line[len(line)-shown:])
	}
	return &SyntaxError{Line: strings.Count(before, "\n") + 1, Column: len(line) + 1, Before: strings.TrimSpace(last), Message: fault.Message}
}
