package query

import (
	"fmt"
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/tree"
)

// Uses reports whether the query's matches depend on a feature: "word", "lemma",
// "pos", "morph", "func", "confidence", "head", "secondary" for those edges, or
// "comment".
func (q *Query) Uses(name string) bool {
	// In XPath a secondary edge is a node, and a comment an element, that any step may meet.
	if q.IsXPath() && (name == "secondary" || name == "comment") {
		return true
	}
	return slices.ContainsFunc(q.terms, func(t feature.Term) bool { return slices.Contains(feature.Sources(t.Feature), name) })
}

// A Feature is a property of the nodes of matches. It serves one goroutine.
type Feature struct {
	name    string
	feature *feature.Feature
	tree    flat.Tree
	loaded  *tree.Sentence
}

// NewFeature returns a feature by the name that the TIGERSearch language has for it.
func NewFeature(name string) (*Feature, error) {
	f := feature.New(name)
	if f == nil {
		return nil, fmt.Errorf("there is no feature %s: %s", name, feature.Choices)
	}
	return &Feature{name: name, feature: f}, nil
}

// Value returns the feature of a node of s, or nothing if it is not known. A phrase
// gives its head word's value for a feature of words, and a word its tag for cat.
func (f *Feature) Value(s *tree.Sentence, node Node) string {
	switch {
	case node.Node == nil:
		return ""
	case f.name == "func":
		return node.Function
	case f.name == "cat" && node.IsWord():
		return s.Words[node.Position].Tag
	}
	if s != f.loaded {
		f.tree.Load(s)
		f.loaded = s
	}
	n := slices.Index(f.tree.Origins, node.Node)
	if !f.feature.OfPhrases {
		n = f.tree.Head(n)
	}
	if f.feature.Text != nil {
		return f.feature.Text(&f.tree, n)
	}
	if value, _ := f.feature.Value(&f.tree, n); value != feature.Missing {
		return value
	}
	return ""
}

// Type says how to read the feature's values.
func (f *Feature) Type() tree.FieldType {
	switch {
	case f.feature.Text != nil:
		return tree.StringField
	case f.name == "confidence":
		return tree.FloatField
	}
	return tree.IntField
}

// Uses lists what the values depend on, by the names that [Query.Uses] takes.
func (f *Feature) Uses() []string {
	switch {
	case f.name == "cat":
		return []string{"pos"}
	case !f.feature.OfPhrases:
		return append(feature.Sources(f.name), "head")
	}
	return feature.Sources(f.name)
}
