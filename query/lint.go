package query

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query/internal/feature"
	"github.com/crossbranch/crossbranch/query/internal/xpath"
	"github.com/crossbranch/crossbranch/tree"
)

// A Lint watches a corpus for the labels, functions and tags that a query names,
// since a query with one that never occurs finds nothing and looks right.
type Lint struct {
	unseen  []watched
	certain []string                   // warnings that no corpus can lift
	seen    map[string]map[string]bool // values by feature
	tree    flat.Tree
	trees   int
}

type watched struct {
	feature.Term
	fits func(value string) bool
}

// maxSeen bounds the values of a feature that are kept to suggest from.
const maxSeen = 2000

// NewLint returns a Lint for q, for use by one goroutine.
func (q *Query) NewLint() *Lint {
	l := &Lint{seen: map[string]map[string]bool{}}
	for _, term := range q.terms {
		if warning := certainWarning(term); warning != "" {
			l.certain = append(l.certain, warning)
		}
		if term.Feature == "lemma" || term.Feature == "morph" {
			term = feature.Term{Feature: term.Feature} // any word may be absent, and that is an answer
		}
		if isWatched(term) && !slices.ContainsFunc(l.unseen, func(w watched) bool { return w.Term == term }) {
			l.unseen = append(l.unseen, watch(term))
			l.seen[term.Feature] = map[string]bool{}
		}
	}
	return l
}

// nouns name the features that are watched, besides the parts of the morphology.
var nouns = map[string]string{
	"cat": "label", "@cat": "@cat", "pos": "tag", "@pt": "@pt", "@pos": "@pos", "func": "function",
	"secondary": "secondary edge", "lemma": "lemma", "morph": "morphology", "confidence": "confidence",
	"metadata": "column for <meta>", feature.Name: "label or tag", feature.Category: "label or tag",
}

func isWatched(term feature.Term) bool {
	if term.Feature != feature.Name && term.Feature != feature.Category {
		return nouns[term.Feature] != "" || feature.IsPart(term.Feature)
	}
	// In Tregex, only the letter case tells a label from a word.
	text := term.Value
	if term.Pattern != nil {
		text = term.Pattern.Source
	}
	return len(text) > 1 && strings.ContainsFunc(text, unicode.IsUpper) && !strings.ContainsFunc(text, unicode.IsLower) && !strings.Contains(text, "[")
}

func watch(term feature.Term) watched {
	if term.Pattern == nil {
		return watched{term, func(value string) bool { return term.Value == "" || term.Value == value }}
	}
	runner := term.Pattern.NewRunner()
	return watched{term, func(value string) bool { return runner.Guess(value) != flat.No }}
}

func certainWarning(term feature.Term) string {
	switch {
	case term.Feature == "attribute" && term.Value == "root":
		return "a search sees no attribute root; use @lemma"
	case term.Feature == "attribute" || term.Feature == "element":
		return fmt.Sprintf("a search sees no %s %s", term.Feature, term.Value)
	case term.Feature == xpath.Order:
		return term.Value + " goes by the order of first words, with empty nodes last, and a treebank's own files may have another; " +
			"compare @begin to count the same in both"
	}
	return ""
}

// Done reports whether all has been seen, so that no further sentence matters.
func (l *Lint) Done() bool { return len(l.unseen) == 0 && l.trees > 0 }

// Add looks at a sentence. It costs nothing once all is seen.
func (l *Lint) Add(s *tree.Sentence) {
	if l.Done() || s.Root == nil {
		return
	}
	l.tree.Load(s)
	l.AddFlat(&l.tree)
}

// AddFlat is Add as the searches of package stages use it. Its argument's type is internal.
func (l *Lint) AddFlat(t *flat.Tree) {
	l.trees++
	for name, values := range l.seen {
		if !slices.ContainsFunc(l.unseen, func(w watched) bool { return w.Feature == name }) {
			continue
		}
		see := func(value string) {
			l.unseen = slices.DeleteFunc(l.unseen, func(w watched) bool { return w.Feature == name && w.fits(value) })
		}
		eachValue(t, name, func(value string) {
			if value == "" || value == feature.Missing || values[value] {
				return
			}
			if see(value); len(values) < maxSeen {
				values[value] = true
			}
		})
		for i := 0; i < len(t.Words) && (name == feature.Name || name == feature.Category); i++ {
			see(feature.Spell(t.Words[i].Form))
		}
	}
}

func eachValue(t *flat.Tree, name string, see func(string)) {
	switch name {
	case "@cat", "@pt", "@pos":
		xpath.Values(t, name, see)
	case "metadata":
		for _, field := range t.Fields {
			see(field.Name)
		}
	case "secondary", "func": // XPath's @rel is on both kinds of edge
		for _, edge := range t.Edges {
			see(edge.Function)
		}
	}
	if f := feature.Any(name); f != nil {
		for n := range t.Nodes {
			value, _ := f.Value(t, n)
			see(value)
		}
	}
}

// Warnings say what the query names and no sentence so far has had.
func (l *Lint) Warnings() []string {
	if l.trees == 0 {
		return nil
	}
	warnings := slices.Clone(l.certain)
	for _, term := range l.unseen {
		if warning := warningOf(term.Term, l.seen[term.Feature]); !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	return warnings
}

func warningOf(term feature.Term, values map[string]bool) string {
	switch noun := cmp.Or(nouns[term.Feature], term.Feature); {
	case term.Feature == "@pos" && len(values) == 0:
		return "no word has @pos: the tags are in @pt"
	case len(values) == 0:
		return fmt.Sprintf("the query needs a %s, and the corpus has none", noun)
	case term.Pattern != nil && term.Feature == "cat":
		return fmt.Sprintf("no label in the corpus matches /%s/; a function, such as the SBJ of NP-SBJ, is in func", term.Pattern.Source)
	case term.Pattern != nil:
		return fmt.Sprintf("no %s in the corpus matches /%s/", noun, term.Pattern.Source)
	default:
		return fmt.Sprintf("the corpus never has the %s %q; the nearest that it has is %q", noun, term.Value, nearest(term.Value, values))
	}
}

func nearest(wanted string, values map[string]bool) string {
	distance := func(value string) int {
		return editDistance([]rune(strings.ToLower(wanted)), []rune(strings.ToLower(value)))
	}
	return slices.MinFunc(slices.Sorted(maps.Keys(values)), func(a, b string) int { return distance(a) - distance(b) })
}

// editDistance counts insertions and deletions, which keeps VROOT near to ROOT.
func editDistance(a, b []rune) int {
	common := make([]int, len(b)+1) // the longest common subsequence with each start of b
	for _, r := range a {
		diagonal := 0
		for j := range b {
			above := common[j+1]
			if r == b[j] {
				common[j+1] = diagonal + 1
			} else {
				common[j+1] = max(above, common[j])
			}
			diagonal = above
		}
	}
	return len(a) + len(b) - 2*common[len(b)]
}
