package queries

import (
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

// A Match is one binding of a query's nodes.
type Match struct {
	// Sentence has the tree that the nodes are in. For a candidate that is not in
	// the best tree, it is a copy with the likeliest tree that has the candidate.
	Sentence *tree.Sentence
	Nodes    query.Match

	// A candidate has the Probability of being right, and says if it is InBest tree.
	// Any other match has 1 and true.
	Probability float64
	InBest      bool
}

// A Shown node is one of a match that the output tells of.
type Shown struct {
	Name  string
	Place int // in the match
}

// Shown returns the nodes that the query names, or all as n1, n2 and so on if it names none.
func (q *Compiled) Shown() []Shown {
	var named, all []Shown
	for place, name := range q.Names() {
		all = append(all, Shown{"n" + strconv.Itoa(place+1), place})
		if name != "" {
			named = append(named, Shown{name, place})
		}
	}
	if named == nil {
		return all
	}
	return named
}

// Bound returns those of nodes that the match has.
func Bound(nodes []Shown, match query.Match) []Shown {
	return slices.DeleteFunc(slices.Clone(nodes), func(n Shown) bool { return match[n.Place].Node == nil })
}

// Order names the nodes in the order of their head words.
func Order(nodes []Shown, match query.Match) string {
	nodes = Bound(nodes, match)
	slices.SortStableFunc(nodes, func(a, b Shown) int { return match[a.Place].HeadWord() - match[b.Place].HeadWord() })
	var names []string
	for _, n := range nodes {
		names = append(names, n.Name)
	}
	return strings.Join(names, " ")
}

// WordsOf joins a node's words, with an ellipsis for each gap.
func WordsOf(s *tree.Sentence, n *tree.Node) string {
	var forms []string
	positions := n.Positions()
	for i, position := range positions {
		if i > 0 && position > positions[i-1]+1 {
			forms = append(forms, "…")
		}
		forms = append(forms, s.Words[position].Form)
	}
	return strings.Join(forms, " ")
}

// HeadWords is the same for two matches that count as one.
func HeadWords(match query.Match) string {
	var key []byte
	for _, node := range match {
		if node.Node != nil {
			key = strconv.AppendInt(key, int64(node.HeadWord()), 10)
		}
		key = append(key, ' ')
	}
	return string(key)
}
