// Package syntax has the tree that TIGERSearch queries, Tregex patterns and
// examples all become.
//
// It has three layers, and And and Or serve in each. A formula is made of nodes
// and the links between them. A node's description is made of tests on its
// features, and a feature's value is described by texts and patterns.
package syntax

import (
	"math"

	"github.com/crossbranch/crossbranch/query/internal/pattern"
)

// An Expr is one of the types below.
type Expr interface{ isExpr() }

type (
	// And holds if all of its parts do.
	And []Expr

	// Or holds if one of its parts does.
	Or []Expr

	// Not denies a description or a value.
	Not struct{ Of Expr }
)

// Formulas.
type (
	// A Node stands for one of a tree.
	Node struct {
		At          int    // its offset in the query
		Name        string // if it has one
		Description Expr   // nil for any node
		Links       Expr   // a formula whose links start here, or nil

		// Refers says that it only repeats a node that is named elsewhere.
		Refers bool
	}

	// A Link relates the Node that it stands in to another.
	Link struct {
		Relation
		To *Node
	}

	// A Subquery has nodes of its own, beside those that it shares by name.
	Subquery struct {
		Quantifier Quantifier
		Body       Expr
	}

	// A Predicate is root, arity, tokenarity, continuous or discontinuous.
	Predicate struct {
		Name  string
		Node  *Node
		Range Range // of the arities
	}

	// Included is a named query inside another.
	Included struct {
		At     int
		Body   Expr
		Shared []string // the names of the nodes of its matches
	}
)

// A Quantifier says what a Subquery's matches are good for.
type Quantifier int

// The quantifiers.
const (
	Some     Quantifier = iota // it must have one
	None                       // it must have none
	Optional                   // if it has any, their nodes are part of the match
)

// Descriptions.
type (
	// A Class is T, NT, PUNCT or FREC.
	Class string

	// A Feature has, or has not, a value that fits.
	Feature struct {
		Name    string
		Negated bool
		Value   Expr
	}

	// A Comparison is of a feature that is a number.
	Comparison struct {
		Name, Operator string
		Bound          float64
	}

	// A Record is a variable for all of a node's features, which must fit a description.
	Record Variable

	// A Namesake is spelt like the node of that name.
	Namesake Variable
)

// Values.
type (
	// Text is that value.
	Text string

	// A Pattern is a regular expression, some of whose groups may be variables.
	Pattern struct {
		*pattern.Pattern
		Groups []Group
	}

	// A Variable has one value throughout a match.
	Variable struct {
		At   int
		Name string
		Fits Expr // nil for any value
	}
)

// A Group of a pattern is bound to a variable.
type Group struct {
	Variable
	Number int
}

// A Relation holds from a node A to a node B.
type Relation struct {
	Kind    Kind
	Inverse bool // A and B change places
	Negated bool

	Range Range // of Dominates and StartsBefore
	N     int   // of NthChild and NthWord: from 1, or from -1 at the end
	Label Expr  // of Parent and Secondary: the edge's function, or nil
	Via   Expr  // of the chains: the description of the nodes between
}

// A Kind is a relation without its parameters.
type Kind int

// The kinds, each with what it says of B.
const (
	Parent          Kind = iota // is a child of A
	Dominates                   // is below A
	Secondary                   // is a child of A by a secondary edge
	FirstWord                   // is A's first word
	LastWord                    // is A's last word
	HeadWord                    // is A's head word
	Gap                         // lies in A's gaps
	StartsBefore                // has its first word after A's first
	Sibling                     // is another child of A's parent
	LaterSibling                // is a later child of A's parent
	Same                        // is A
	NthChild                    // is that child of A
	NthWord                     // is that word of A, or any for 0
	OnlyChild                   // is A's only child
	OnlyDescendant              // is below A by only children
	Leftmost                    // is below A, and has its first word
	Rightmost                   // is below A, and has its last word
	Precedes                    // starts after A ends
	Adjoins                     // starts right after A ends
	NextSibling                 // is the next child of A's parent
	SiblingPrecedes             // is a sibling that A precedes
	SiblingAdjoins              // is a sibling that A adjoins
	HeadChild                   // is A's head child
	HeadDescendant              // is below A by head children
	ParentOrSame                // is A, or a child of A
	DominatesVia                // is below A by a chain
	AdjoinsVia                  // adjoins A by a chain
)

// A Range includes both of its ends.
type Range struct{ Least, Most int }

// AnyDistance is the range of a relation with a star.
var AnyDistance = Range{1, math.MaxInt}

// Has reports whether n is in the range.
func (r Range) Has(n int) bool { return r.Least <= n && n <= r.Most }

func (And) isExpr()         {}
func (Or) isExpr()          {}
func (Not) isExpr()         {}
func (*Node) isExpr()       {}
func (*Link) isExpr()       {}
func (*Subquery) isExpr()   {}
func (*Predicate) isExpr()  {}
func (*Included) isExpr()   {}
func (Class) isExpr()       {}
func (*Feature) isExpr()    {}
func (*Comparison) isExpr() {}
func (*Record) isExpr()     {}
func (*Namesake) isExpr()   {}
func (Text) isExpr()        {}
func (*Pattern) isExpr()    {}
func (*Variable) isExpr()   {}

// Join returns the only one of parts, or else all of them.
func Join[List interface {
	And | Or
	Expr
}](parts List) Expr {
	if list := []Expr(parts); len(list) == 1 {
		return list[0]
	}
	return parts
}

// Walk calls visit with e and, if that returns true, walks e's parts in the order
// in which they are written.
func Walk(e Expr, visit func(Expr) bool) {
	if e == nil || !visit(e) {
		return
	}
	for _, part := range partsOf(e) {
		Walk(part, visit)
	}
}

func partsOf(e Expr) (parts []Expr) {
	switch e := e.(type) {
	case And:
		return e
	case Or:
		return e
	case Not:
		return []Expr{e.Of}
	case *Node:
		return []Expr{e.Description, e.Links}
	case *Link:
		return []Expr{e.Label, e.Via, e.To}
	case *Subquery:
		return []Expr{e.Body}
	case *Predicate:
		return []Expr{e.Node}
	case *Included:
		return []Expr{e.Body}
	case *Feature:
		return []Expr{e.Value}
	case *Record:
		return []Expr{e.Fits}
	case *Variable:
		return []Expr{e.Fits}
	case *Pattern:
		for i := range e.Groups {
			parts = append(parts, &e.Groups[i].Variable)
		}
	}
	return parts
}

// NameOf returns where a node or a variable has its name, or nil if e has none.
func NameOf(e Expr) *string {
	switch e := e.(type) {
	case *Node:
		if e.Name != "" {
			return &e.Name
		}
	case *Variable:
		return &e.Name
	case *Record:
		return &e.Name
	case *Namesake:
		return &e.Name
	}
	return nil
}

// Has reports whether e or any part of it is wanted.
func Has(e Expr, wanted func(Expr) bool) (found bool) {
	Walk(e, func(part Expr) bool {
		found = found || wanted(part)
		return !found
	})
	return found
}

// HasName reports whether e has a variable or a named node.
func HasName(e Expr) bool { return Has(e, func(part Expr) bool { return NameOf(part) != nil }) }
