package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// A Value is something to know of a match, to count by or to make a column of.
// It serves one goroutine.
type Value struct {
	of   func(*tree.Sentence, Match) string
	kind tree.FieldType
	uses []string
}

// ErrNoNode is the error for a value that is not about one of the query's nodes.
var ErrNoNode = errors.New("the query has no such node")

// synonyms are the table's words for what the query language calls otherwise.
var synonyms = map[string]string{"label": "cat", "function": "func", "head": "word", "tag": "pos"}

// NewValue returns a value of q's matches by its name:
//
//   - host.Case, or any other feature of a node;
//   - host.words, with an ellipsis for each gap;
//   - distance(host,clause), the number of words between their two head words that
//     belong to neither node and are no punctuation.
//
// The nodes of a query that names none are n1, n2 and so on.
func (q *Query) NewValue(name string) (*Value, error) {
	if arguments, ok := strings.CutPrefix(name, "distance("); ok {
		first, second, _ := strings.Cut(strings.TrimSuffix(arguments, ")"), ",")
		return q.newDistance(first, second)
	}
	node, name, _ := strings.Cut(name, ".")
	place, err := q.placeOf(node)
	if err != nil {
		return nil, err
	}
	if name == "words" {
		return &Value{of: func(s *tree.Sentence, m Match) string { return wordsOf(s, m[place].Node) }, uses: []string{"word"}}, nil
	}
	f, err := NewFeature(cmp.Or(synonyms[name], name))
	if err != nil {
		return nil, err
	}
	return &Value{func(s *tree.Sentence, m Match) string { return f.Value(s, m[place]) }, f.Type(), f.Uses()}, nil
}

// Of returns the value of a match in s, or nothing if it is not known.
func (v *Value) Of(s *tree.Sentence, m Match) string { return v.of(s, m) }

// Type says how to read the values.
func (v *Value) Type() tree.FieldType { return v.kind }

// Uses lists what the values depend on, by the names that [Query.Uses] takes.
func (v *Value) Uses() []string { return slices.Clone(v.uses) }

func (q *Query) placeOf(node string) (int, error) {
	node = strings.TrimPrefix(strings.TrimSpace(node), "#")
	hasNames := slices.ContainsFunc(q.names, func(name string) bool { return name != "" })
	for place, name := range q.names {
		if !hasNames {
			name = "n" + strconv.Itoa(place+1)
		}
		if name == node && name != "" {
			return place, nil
		}
	}
	return 0, fmt.Errorf("%s: %w", node, ErrNoNode)
}

func (q *Query) newDistance(first, second string) (*Value, error) {
	a, errA := q.placeOf(first)
	b, errB := q.placeOf(second)
	if err := cmp.Or(errA, errB); err != nil {
		return nil, err
	}
	of := func(s *tree.Sentence, m Match) string {
		if m[a].Node == nil || m[b].Node == nil {
			return ""
		}
		own, distance := slices.Concat(m[a].Positions(), m[b].Positions()), 0
		x, y := m[a].HeadWord(), m[b].HeadWord()
		for position := min(x, y); position < max(x, y); position++ {
			if !slices.Contains(own, position) && !s.Words[position].IsPunctuation() {
				distance++
			}
		}
		return strconv.Itoa(distance)
	}
	return &Value{of, tree.IntField, []string{"head", "word", "pos"}}, nil
}

func wordsOf(s *tree.Sentence, n *tree.Node) string {
	if n == nil {
		return ""
	}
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
