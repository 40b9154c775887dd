package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/syntax"
	"github.com/crossbranch/crossbranch/query/internal/tiger"
	"github.com/crossbranch/crossbranch/tree"
)

// A Likeness says what a word must share with one of an example.
type Likeness string

// The likenesses.
const (
	ByWord  Likeness = "word"
	ByLemma Likeness = "lemma"
	ByTag   Likeness = "tag"
	ByAny   Likeness = "any" // only its place in the tree
)

var likenesses = []Likeness{ByWord, ByLemma, ByTag, ByAny}

// A Mark picks a word of an example.
type Mark struct {
	Position int
	By       Likeness
}

// FromExample returns a query in the TIGERSearch language for the marked words of
// a parsed sentence, and for the phrases that join them. Each of the words is a
// node that is named after it. If ordered, they must come in the example's order,
// and a phrase that has a gap between them must have one.
func FromExample(s *tree.Sentence, marks []Mark, ordered bool) (string, error) {
	switch {
	case s.Root == nil:
		return "", errors.New("the example has no tree")
	case len(marks) == 0:
		return "", errors.New("no word of the example is marked")
	}
	b := exampleBuilder{sentence: s, ordered: ordered, words: map[int]*syntax.Node{}, taken: map[string]bool{}}
	var inOrder []*syntax.Node
	for _, mark := range slices.SortedStableFunc(slices.Values(marks), func(a, b Mark) int { return a.Position - b.Position }) {
		if mark.Position < 0 || mark.Position >= len(s.Words) {
			return "", fmt.Errorf("the example has no word %d", mark.Position+1)
		}
		if b.words[mark.Position] != nil {
			continue
		}
		word := s.Words[mark.Position]
		description, err := describeWord(word, mark.By)
		if err != nil {
			return "", err
		}
		b.words[mark.Position] = &syntax.Node{Name: b.name(word.Form), Description: description}
		inOrder = append(inOrder, b.words[mark.Position])
	}
	top := s.Root
	for below := b.markedChildren(top); len(below) == 1; below = b.markedChildren(top) {
		top = below[0]
	}
	formula := append(syntax.And{b.node(top)}, b.apart...)
	if ordered && len(inOrder) > 1 {
		formula = append(formula, chainOf(before, inOrder...))
	}
	text := tiger.Print(syntax.Join(formula))
	if _, err := Compile(text, Options{Syntax: TIGERSearch}); err != nil {
		return "", errors.New("the marked words make too large a query: mark fewer")
	}
	return text, nil
}

func describeWord(w tree.Word, by Likeness) (syntax.Expr, error) {
	switch {
	case by == ByWord:
		return equals("word", w.Form), nil
	case by == ByLemma && w.Lemma == "":
		return nil, fmt.Errorf("the example has no lemma for %q: match it by word", w.Form)
	case by == ByLemma:
		return equals("lemma", w.Lemma), nil
	case by == ByTag:
		return equals("pos", w.Tag), nil
	case by == ByAny:
		return syntax.Class("T"), nil
	}
	return nil, fmt.Errorf("a word is matched by word, lemma, tag or any, and not by %q", by)
}

func equals(name, value string) syntax.Expr {
	return &syntax.Feature{Name: name, Value: syntax.Text(cmp.Or(value, feature.Missing))}
}

var (
	before  = syntax.Relation{Kind: syntax.StartsBefore, Range: syntax.AnyDistance}
	another = syntax.Relation{Kind: syntax.Same, Negated: true}
)

// chainOf relates each of some named nodes to the next.
func chainOf(relation syntax.Relation, nodes ...*syntax.Node) *syntax.Node {
	first := &syntax.Node{Name: nodes[0].Name}
	if len(nodes) > 1 {
		first.Links = &syntax.Link{Relation: relation, To: chainOf(relation, nodes[1:]...)}
	}
	return first
}

type exampleBuilder struct {
	sentence *tree.Sentence
	ordered  bool
	words    map[int]*syntax.Node // by position
	taken    map[string]bool
	apart    []syntax.Expr // what keeps one node from standing for two
}

// name makes one from a word or a label.
func (b *exampleBuilder) name(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
	return freeName(cmp.Or(text, "mark"), b.taken)
}

func (b *exampleBuilder) markedChildren(n *tree.Node) []*tree.Node {
	return slices.DeleteFunc(slices.Clone(n.Children), func(child *tree.Node) bool {
		return !slices.ContainsFunc(child.Positions(), func(position int) bool { return b.words[position] != nil })
	})
}

func (b *exampleBuilder) node(n *tree.Node) *syntax.Node {
	if n.IsWord() {
		return b.words[n.Position]
	}
	var links syntax.And
	children := b.markedChildren(n)
	nodes := make([]*syntax.Node, len(children))
	for i, child := range children {
		nodes[i] = b.node(child)
		link := &syntax.Link{Relation: syntax.Relation{Kind: syntax.Parent}, To: nodes[i]}
		if child.Function != "" {
			link.Label = syntax.Text(child.Function)
		}
		links = append(links, link)
	}
	b.keepApart(children, nodes)
	description := equals("cat", n.Label)
	if b.ordered && b.isInterrupted(n) && !slices.ContainsFunc(children, b.isInterrupted) {
		description = syntax.And{description, hasGap}
	}
	return &syntax.Node{Description: description, Links: syntax.Join(links)}
}

var hasGap = &syntax.Comparison{Name: "wordgaps", Operator: ">"}

// isInterrupted reports whether n has a gap, of more than punctuation, between marked words.
func (b *exampleBuilder) isInterrupted(n *tree.Node) bool {
	own := n.Positions()
	marked := slices.DeleteFunc(slices.Clone(own), func(position int) bool {
		return b.words[position] == nil || b.sentence.Words[position].IsPunctuation()
	})
	if len(marked) == 0 {
		return false
	}
	for position := marked[0]; position < marked[len(marked)-1]; position++ {
		if !slices.Contains(own, position) && !b.sentence.Words[position].IsPunctuation() {
			return true
		}
	}
	return false
}

// keepApart sees that siblings which one node could stand for are different nodes.
// Words that are described alike go in order, or each order would be a match.
func (b *exampleBuilder) keepApart(children []*tree.Node, nodes []*syntax.Node) {
	for i, child := range children {
		for j := i - 1; j >= 0; j-- {
			other := children[j]
			isApart := other.Function != child.Function && other.Function != "" && child.Function != ""
			if isApart || other.Label != child.Label || other.IsWord() != child.IsWord() || child.IsWord() && b.ordered {
				continue
			}
			for _, k := range []int{j, i} {
				if nodes[k].Name == "" {
					nodes[k].Name = b.name(child.Label)
				}
			}
			if child.IsWord() && other.Function == child.Function && tiger.Print(nodes[j].Description) == tiger.Print(nodes[i].Description) {
				b.apart = append(b.apart, chainOf(before, nodes[j], nodes[i]))
			} else if !child.IsWord() || mayBeOne(nodes[j], nodes[i]) {
				b.apart = append(b.apart, chainOf(another, nodes[j], nodes[i]))
			}
		}
	}
}

// mayBeOne reports whether one word can fit the descriptions of two.
func mayBeOne(a, b *syntax.Node) bool {
	x, isFeature := a.Description.(*syntax.Feature)
	y, isAlso := b.Description.(*syntax.Feature)
	return !isFeature || !isAlso || x.Name != y.Name || x.Value == y.Value
}
