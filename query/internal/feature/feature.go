// Package feature gives the properties of nodes by the names that queries use.
package feature

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/postag"
)

// Missing is the value of a feature that a node could have and has not, as in
// TIGER-XML.
const Missing = "--"

// A Feature is a property of words, of phrases or of both. It serves one goroutine.
type Feature struct {
	OfWords, OfPhrases bool

	// One of these is set.
	Text   func(t *flat.Tree, n int) string
	Number func(t *flat.Tree, n int) (value float64, known bool)

	// Derive, if not nil, gives Text from a word's value in Column.
	Derive func(string) string
	Column flat.Column
}

// Value returns the feature as text, and whether a node of n's kind has it.
func (f *Feature) Value(t *flat.Tree, n int) (string, bool) {
	if !f.Applies(t.Nodes[n].IsWord) {
		return "", false
	}
	if f.Text != nil {
		return cmp.Or(f.Text(t, n), Missing), true
	}
	if number, known := f.Number(t, n); known {
		return strconv.FormatFloat(number, 'f', -1, 32), true
	}
	return Missing, true
}

// Applies reports whether words have the feature, or else whether phrases do.
func (f *Feature) Applies(isWord bool) bool { return isWord && f.OfWords || !isWord && f.OfPhrases }

// Choices ends the message for a name that is no feature.
const Choices = "the features are word, lemma, pos, morph, cat, func, length, gaps, gaplength, wordgaps, wordgaplength, confidence, " +
	"and the parts of the morphology, such as wvorm or Case"

// New returns the feature of that name, or nil.
func New(name string) *Feature {
	label := func(t *flat.Tree, n int) string { return t.Nodes[n].Label }
	switch name {
	case "cat":
		return &Feature{OfPhrases: true, Text: label}
	case "pos":
		return &Feature{OfWords: true, Text: label}
	case "func":
		return &Feature{OfWords: true, OfPhrases: true, Text: func(t *flat.Tree, n int) string { return t.Nodes[n].Function }}
	case "word":
		return ofWord(flat.Form, same)
	case "lemma":
		return ofWord(flat.Lemma, same)
	case "morph":
		return ofWord(flat.Morph, same)
	case "length":
		return count(func(t *flat.Tree, n int) int { return t.Nodes[n].Length })
	case "gaps", "wordgaps":
		return count(func(t *flat.Tree, n int) int { gaps, _ := t.Gaps(n, name == "gaps"); return gaps })
	case "gaplength", "wordgaplength":
		return count(func(t *flat.Tree, n int) int { _, length := t.Gaps(n, name == "gaplength"); return length })
	case "confidence":
		return &Feature{OfPhrases: true, Number: func(t *flat.Tree, n int) (float64, bool) {
			return float64(t.Nodes[n].Confidence), t.Nodes[n].Confidence > 0
		}}
	}
	if !IsPart(name) {
		return nil
	}
	return ofWord(flat.Morph, Remember(func(morph string) string { return part(morph, name) }))
}

func same(text string) string { return text }

func ofWord(column flat.Column, derive func(string) string) *Feature {
	text := func(t *flat.Tree, n int) string { return derive(*column.Of(&t.Words[t.Nodes[n].First])) }
	return &Feature{OfWords: true, Text: text, Derive: derive, Column: column}
}

func count(of func(t *flat.Tree, n int) int) *Feature {
	return &Feature{OfWords: true, OfPhrases: true, Number: func(t *flat.Tree, n int) (float64, bool) { return float64(of(t, n)), true }}
}

// DutchParts are the names that Alpino XML has for the parts of a CGN tag.
var DutchParts = postag.Attributes()

// IsPart reports whether name is that of a part of a word's morphology.
func IsPart(name string) bool {
	return slices.Contains(DutchParts, name) || slices.Contains(UniversalParts, name)
}

// Sources names the features that another is made from.
func Sources(name string) []string {
	switch {
	case name == "@pt", name == "@pos":
		return []string{"pos"}
	case name == "punctuation", name == "wordgaps", name == "wordgaplength":
		return []string{"pos", "word"}
	case name == Name:
		return []string{"pos", "word", "func"}
	case name == Category:
		return []string{"pos", "word"}
	case IsPart(name):
		return []string{"morph"}
	}
	return []string{strings.TrimPrefix(name, Optional)}
}

// Remember returns compute with a memory, for one goroutine.
func Remember[K comparable](compute func(K) string) func(K) string {
	const most = 4096 // for a corpus whose tags never repeat
	var known map[K]string
	return func(key K) string {
		value, ok := known[key]
		if !ok {
			if known == nil || len(known) == most {
				known = map[K]string{}
			}
			value = compute(key)
			known[key] = value
		}
		return value
	}
}
