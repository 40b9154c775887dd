package feature

import (
	"errors"

	"github.com/crossbranch/crossbranch/query/internal/pattern"
)

// A Term is something that a query expects of a corpus.
type Term struct {
	Feature string // as the TIGERSearch language calls it

	// With neither of these, any value will do.
	Value   string
	Pattern *pattern.Pattern
}

// Optional stands before the feature of a Term that a corpus may well lack.
const Optional = "optional:"

// Tregex describes a node by one of these two, which no query can spell.
const (
	Name     = "tregex:name"     // as a Penn file has it: NP-SBJ, a tag or a word
	Category = "tregex:category" // the same without its functions
)

// Terms are those of a query, each once and in their order.
type Terms struct {
	List []Term
	has  map[Term]bool
}

// Add records a term.
func (t *Terms) Add(term Term) {
	if t.has == nil {
		t.has = map[Term]bool{}
	}
	if !t.has[term] {
		t.has[term], t.List = true, append(t.List, term)
	}
}

// Note records that a feature is used.
func (t *Terms) Note(feature string) { t.Add(Term{Feature: feature}) }

// Limits on the work that one sentence may cause.
const (
	MaxSteps   = 10_000_000
	MaxMatches = 10_000
)

// ErrLimit is the error of a search that went past a limit.
var ErrLimit = errors.New("the query takes more than 10 million steps, or has more than 10,000 matches")
