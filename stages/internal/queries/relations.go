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
	"noun":    {1, tree.StringField, lemmaOfNoun},
	"placement": {2, tree.StringField, func(s *tree.Sentence, n []*tree.Node) string {
		if crossed(s, n[0], n[1]) > 0 {
			return "extraposed"
		}
		return "in-situ"
	}},
}

// relationOf takes what stands before a relation's parentheses, and what after them.
func relationOf(name, after string) (relation, error) {
	r, known := relations[name]
	feature, hasFeature := strings.CutPrefix(after, ".")
	switch {
	case !known:
		return r, fmt.Errorf("the relations are distance, %s", strings.Join(slices.Sorted(maps.Keys(relations)), ", "))
	case name == "noun" && hasFeature:
		return featureOfNoun(feature)
	case after != "":
		return r, fmt.Errorf("%q cannot follow %s(…)", after, name)
	}
	return r, nil
}

func relationColumn(name, rest string, shown []Shown) (Column, error) {
	arguments, after, _ := strings.Cut(rest, ")")
	r, err := relationOf(strings.TrimSpace(name), after)
	if err != nil {
		return Column{}, err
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
	uses := []string{"head", "word", "pos", "func", "lemma"}
	if after != "" {
		uses = append(uses, "morph")
	}
	return Column{Type: r.kind, Uses: uses, Value: value}, nil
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

// nounOf is a host's head word. TIGER's prepositional phrases are flat, so there it is
// the noun after the preposition.
func nounOf(s *tree.Sentence, host *tree.Node) *tree.Node {
	head := host.HeadWord()
	if child := host.HeadChild(); child != nil && child.Function == "AC" {
		kernel := slices.DeleteFunc(slices.Clone(host.Children), func(n *tree.Node) bool { return n.Function != "NK" })
		if len(kernel) > 0 {
			head = HeadsOf("negra").HeadWord(&tree.Node{Children: kernel}, s.Words)
		}
	}
	for node := range host.Preorder() {
		if node.IsWord() && node.Position == head {
			return node
		}
	}
	return host
}

func lemmaOfNoun(s *tree.Sentence, nodes []*tree.Node) string {
	noun := s.Words[nounOf(s, nodes[0]).HeadWord()]
	return cmp.Or(noun.Lemma, noun.Form)
}

// featureOfNoun is the relation of noun(host).Case.
func featureOfNoun(name string) (relation, error) {
	feature, err := query.NewFeature(name)
	if err != nil {
		return relation{}, err
	}
	return relation{1, feature.Type(), func(s *tree.Sentence, nodes []*tree.Node) string {
		noun := nounOf(s, nodes[0])
		return feature.Value(s, query.Node{Node: noun, Function: noun.Function})
	}}, nil
}
