package tregex

import (
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query/internal/scan"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
)

// An operator is a relation's symbol from A to B, and its symbol from B to A.
type operator struct {
	forward, backward string
	relation          syntax.Relation
}

// operators has Tregex's own spelling of a relation before any other.
var operators = []operator{
	{"<", ">", syntax.Relation{Kind: syntax.Parent}},
	{"<<", ">>", syntax.Relation{Kind: syntax.Dominates, Range: syntax.AnyDistance}},
	{"<,", ">,", syntax.Relation{Kind: syntax.NthChild, N: 1}},
	{"<-", ">-", syntax.Relation{Kind: syntax.NthChild, N: -1}},
	{"<`", ">`", syntax.Relation{Kind: syntax.NthChild, N: -1}},
	{"<'", ">'", syntax.Relation{Kind: syntax.NthChild, N: -1}},
	{"<:", ">:", syntax.Relation{Kind: syntax.OnlyChild}},
	{"<<:", ">>:", syntax.Relation{Kind: syntax.OnlyDescendant}},
	{"<<,", ">>,", syntax.Relation{Kind: syntax.Leftmost}},
	{"<<1", ">>1", syntax.Relation{Kind: syntax.Leftmost}},
	{"<<-", ">>-", syntax.Relation{Kind: syntax.Rightmost}},
	{"<<`", ">>`", syntax.Relation{Kind: syntax.Rightmost}},
	{"<<'", ">>'", syntax.Relation{Kind: syntax.Rightmost}},
	{"<<<", ">>>", syntax.Relation{Kind: syntax.NthWord}},
	{"<#", ">#", syntax.Relation{Kind: syntax.HeadChild}},
	{"<<#", ">>#", syntax.Relation{Kind: syntax.HeadDescendant}},
	{"<=", ">=", syntax.Relation{Kind: syntax.ParentOrSame}},
	{"<+", ">+", syntax.Relation{Kind: syntax.DominatesVia}},
	{"..", ",,", syntax.Relation{Kind: syntax.Precedes}},
	{".", ",", syntax.Relation{Kind: syntax.Adjoins}},
	{".+", ",+", syntax.Relation{Kind: syntax.AdjoinsVia}},
	{"$", "$", syntax.Relation{Kind: syntax.Sibling}},
	{"$$", "$$", syntax.Relation{Kind: syntax.Sibling}},
	{"$++", "$--", syntax.Relation{Kind: syntax.LaterSibling}},
	{"$+", "$-", syntax.Relation{Kind: syntax.NextSibling}},
	{"$..", "$,,", syntax.Relation{Kind: syntax.SiblingPrecedes}},
	{"$.", "$,", syntax.Relation{Kind: syntax.SiblingAdjoins}},
	{"==", "==", syntax.Relation{Kind: syntax.Same}},
	{"=", "=", syntax.Relation{Kind: syntax.Same}},
}

var numbered = scan.Token(`(<<<|>>>|<|>)-?\d{1,9}`)

// relation reads the longest symbol that comes next.
func (p *parser) relation() (r syntax.Relation) {
	start := p.Here()
	if written := p.Match(numbered); written != "" {
		digits := strings.TrimLeft(written, "<>")
		r = syntax.Relation{Kind: syntax.NthChild, Inverse: written[0] == '>'}
		if len(written)-len(digits) > 1 {
			r.Kind = syntax.NthWord
		}
		if r.N, _ = strconv.Atoi(digits); r.N == 0 {
			scan.Failf(start, "children and words are counted from 1, or from -1 at the end")
		}
		return r
	}
	rest := p.Rest()
	if strings.HasPrefix(rest, "%") { // for shells that make much of a dollar
		rest = "$" + rest[1:min(3, len(rest))]
	}
	longest := ""
	for _, o := range operators {
		for _, symbol := range []string{o.forward, o.backward} {
			if len(symbol) > len(longest) && strings.HasPrefix(rest, symbol) {
				longest, r = symbol, o.relation
				r.Inverse = symbol != o.forward
			}
		}
	}
	if longest == "" {
		p.Expected("a relation, such as < or ..")
	}
	p.Offset += len(longest)
	if r.Kind == syntax.DominatesVia || r.Kind == syntax.AdjoinsVia {
		p.Need("(", "the nodes of the chain, as in <+(VP)")
		if r.Via = p.description(); syntax.HasName(r.Via) {
			scan.Failf(start, "the nodes of a chain cannot have a variable")
		}
		p.Need(")", ")")
	}
	return r
}

func symbolOf(r syntax.Relation) string {
	for _, o := range operators {
		switch {
		case o.relation.Kind != r.Kind || o.relation.N != r.N:
		case r.Inverse:
			return o.backward
		default:
			return o.forward
		}
	}
	plain := syntax.Relation{Kind: r.Kind, Inverse: r.Inverse}
	if r.Kind == syntax.NthChild {
		plain.Kind = syntax.Parent
	}
	return symbolOf(plain) + strconv.Itoa(r.N)
}
