// Package probable finds a query's candidates among the best trees of a sentence,
// and gives each the probability that it is right.
package probable

import (
	"math"
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/tree"
)

// trees is how many of a sentence's best are searched, and the beam that finds them.
const trees = 32

// temperature flattens the trees' probabilities, of which a parser is too sure.
const temperature = 2

// ParserOptions are those with which sentences are parsed again.
func ParserOptions() parser.Options { return parser.Options{Beam: trees, KBest: trees, LabelAll: true} }

// A Candidate is a match in the corpus's tree or in one of the best. Its Probability
// is not yet set.
type Candidate struct {
	queries.Match

	Key     string // the same for the matches that count as one
	Support float64
}

// Evidence is what speaks for the candidate.
func (c Candidate) Evidence() Evidence { return Evidence{c.Support, c.InBest, len(c.Sentence.Words)} }

// A Finder finds candidates. It serves one goroutine.
type Finder struct {
	matcher *query.Matcher
	heads   *tree.HeadRules // nil to keep the trees' own
	variant *queries.Column // nil unless the query has variants
}

// NewFinder returns a Finder that marks heads by the given rules, unless they are nil.
func NewFinder(q *queries.Compiled, heads *tree.HeadRules) (*Finder, error) {
	f := &Finder{matcher: q.NewMatcher(), heads: heads}
	if !slices.Contains(q.OwnColumns(), queries.Variant) {
		return f, nil
	}
	variant, err := q.Column(queries.Variant, nil)
	f.variant = &variant
	return f, err
}

// Reparse returns the best trees of each sentence, and leaves the sentences alone.
func Reparse(p *parser.Parser, batch []*tree.Sentence) [][]tree.Alternative {
	copies := make([]*tree.Sentence, len(batch))
	for i, s := range batch {
		copies[i] = &tree.Sentence{Words: slices.Clone(s.Words)}
	}
	p.Parse(copies)
	best := make([][]tree.Alternative, len(batch))
	for i, s := range copies {
		if s.Parse.Status != tree.StatusFailed {
			best[i] = s.Parse.Alternatives
		}
	}
	return best
}

// Find returns the matches in s, and then those that only its best trees have. Matches
// count as one if their nodes have the same head words, and they are of one variant.
func (f *Finder) Find(s *tree.Sentence, best []tree.Alternative) []Candidate {
	candidates := f.Matches(s)
	places := map[string]int{}
	for i := range candidates {
		candidates[i].InBest, places[candidates[i].Key] = true, i
	}
	total := 0.0
	for _, alternative := range best {
		weight := math.Exp((alternative.LogProb - best[0].LogProb) / temperature)
		total += weight
		other := *s
		other.Root, other.Parse = alternative.Root, &tree.Parse{LogProb: alternative.LogProb, Status: tree.StatusOK}
		if s.Parse != nil {
			other.Parse.Status = s.Parse.Status
		}
		for _, match := range f.Matches(&other) {
			if _, known := places[match.Key]; !known {
				places[match.Key], candidates = len(candidates), append(candidates, match)
			}
			candidates[places[match.Key]].Support += weight
		}
	}
	for i := range candidates {
		if total > 0 {
			candidates[i].Support /= total
		}
	}
	return candidates
}

// Matches marks the heads of one tree, and returns its matches with their keys.
func (f *Finder) Matches(s *tree.Sentence) (matches []Candidate) {
	if f.heads != nil {
		f.heads.Mark(s)
	}
	bindings, err := f.matcher.Find(s)
	if err != nil { // past the limit, which a plain search reports
		return nil
	}
	seen := map[string]int{} // a tree can have two matches that are alike
	for _, nodes := range bindings {
		key := queries.HeadWords(nodes) + f.Variant(s, nodes)
		seen[key]++
		matches = append(matches, Candidate{Match: queries.Match{Sentence: s, Nodes: nodes}, Key: key + "#" + strconv.Itoa(seen[key])})
	}
	return matches
}

// Variant is that of a match, or empty if the query has none.
func (f *Finder) Variant(s *tree.Sentence, nodes query.Match) string {
	if f.variant == nil {
		return ""
	}
	return f.variant.Value(s, nodes)
}
