package queries

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

// A relation is a column that is computed from whole nodes.
type relation struct {
	nodes int
	kind  tree.FieldType
	value func(s *tree.Sentence, nodes []*tree.Node) string
}

var relations = map[string]relation{
	"crossed": {2, tree.IntField, func(s *tree.Sentence, n []*tree.Node) string { return strconv.Itoa(crossed(s, n[0], n[1])) }},
	"noun":    {1, tree.StringField, func(s *tree.Sentence, n []*tree.Node) string { return nounOf(s, n[0]) }},
	"placement": {2, tree.StringField, func(s *tree.Sentence, n []*tree.Node) string {
		if crossed(s, n[0], n[1]) > 0 {
			return "extraposed"
		}
		return "in-situ"
	}},
}

func relationColumn(name, arguments string, shown []Shown) (Column, error) {
	r, ok := relations[strings.TrimSpace(name)]
	if !ok {
		return Column{}, fmt.Errorf("the relations are distance, %s", strings.Join(slices.Sorted(maps.Keys(relations)), ", "))
	}
	var places []int
	for argument := range strings.SplitSeq(arguments, ",") {
		argument = strings.Trim(argument, "# ")
		i := slices.IndexFunc(shown, func(n Shown) bool { return n.Name == argument })
		if i < 0 {
			return Column{}, fmt.Errorf("the query has no node %q", argument)
		}
		places = append(places, shown[i].Place)
	}
	if len(places) != r.nodes {
		return Column{}, fmt.Errorf("%s takes %d of the query's nodes", name, r.nodes)
	}
	value := func(s *tree.Sentence, m query.Match) string {
		nodes := make([]*tree.Node, len(places))
		for i, place := range places {
			if nodes[i] = m[place].Node; nodes[i] == nil {
				return ""
			}
		}
		return r.value(s, nodes)
	}
	return Column{Type: r.kind, Uses: []string{"head", "word", "pos", "func", "lemma"}, Value: value}, nil
}

// between returns the positions of the words, punctuation apart, from a's head word
// to the nearer end of b.
func between(s *tree.Sentence, a, b *tree.Node) (positions []int) {
	from, to := a.HeadWord(), b.First()
	if to < from {
		from, to = b.Last(), from
	}
	for position := from + 1; position < to; position++ {
		if !s.Words[position].IsPunctuation() {
			positions = append(positions, position)
		}
	}
	return positions
}

// crossed counts those of the words between that do not belong to the host.
func crossed(s *tree.Sentence, host, phrase *tree.Node) int {
	own := host.Positions()
	return len(slices.DeleteFunc(between(s, host, phrase), func(position int) bool { return slices.Contains(own, position) }))
}

// nounOf is the lemma, or else the form, of a host's head word. TIGER's prepositional
// phrases are flat, so there it is that of the noun after the preposition.
func nounOf(s *tree.Sentence, host *tree.Node) string {
	head := host.HeadWord()
	if child := host.HeadChild(); child != nil && child.Function == "AC" {
		kernel := slices.DeleteFunc(slices.Clone(host.Children), func(n *tree.Node) bool { return n.Function != "NK" })
		if len(kernel) > 0 {
			head = HeadsOf("negra").HeadWord(&tree.Node{Children: kernel}, s.Words)
		}
	}
	return cmp.Or(s.Words[head].Lemma, s.Words[head].Form)
}
