package stats

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/tree"
)

const (
	// maxGroups keeps a column of ids from filling the memory.
	maxGroups = 1000

	noValue = "(none)"

	// corpusColumn is the one column by which the rows of earlier runs can be grouped.
	corpusColumn = "corpus"
)

// valueOf returns what a sentence has in a column.
func valueOf(s *tree.Sentence, column string) (string, error) {
	var names []string
	for _, field := range s.Fields {
		if field.Name == column && field.Null {
			return noValue, nil
		}
		if field.Name == column {
			return cmp.Or(field.Value, noValue), nil
		}
		names = append(names, field.Name)
	}
	switch column {
	case "source":
		return s.Source, nil
	case "doc_id":
		return cmp.Or(s.DocID, noValue), nil
	}
	return "", corpus.Fault(s, fmt.Errorf("there is no column %q to group by, only %s", column, strings.Join(append(names, "source", "doc_id"), ", ")))
}

// A group is one corpus of the result: the inputs of one name, or those of their
// sentences that have one value.
type group struct {
	input int // the first of that name
	value string
}

// groups add rows to their corpora.
type groups struct {
	by      string
	names   []string // of the inputs
	corpora map[group]*stats.Corpus
	whole   *stats.Corpus // nil if there can be only one corpus
}

func newGroups(inputs []statsInput, by string) *groups {
	g := &groups{by: by, corpora: map[group]*stats.Corpus{}}
	for _, input := range inputs {
		g.names = append(g.names, input.name)
		if by == "" {
			g.corpora[g.key(input.name, "")] = stats.NewCorpus(input.name)
		}
	}
	if len(g.corpora) != 1 {
		g.whole = stats.NewCorpus(everyCorpus)
	}
	return g
}

func (g *groups) key(input, value string) group {
	if g.by == "" {
		value = ""
	}
	return group{slices.Index(g.names, input), value}
}

func (g *groups) name(key group) string {
	switch input := g.names[key.input]; {
	case g.by == "":
		return input
	case slices.ContainsFunc(g.names, func(other string) bool { return other != input }):
		return input + ", " + key.value
	}
	return key.value
}

// add counts in an input's analysis. Its rows come with their values in place of
// a corpus, and get the corpus's name.
func (g *groups) add(input string, a stats.Analysis) error {
	parts := map[group]*stats.Analysis{}
	partOf := func(corpus *string) *stats.Analysis {
		key := g.key(input, *corpus)
		if *corpus = g.name(key); parts[key] == nil {
			parts[key] = new(stats.Analysis)
		}
		return parts[key]
	}
	for i := range a.Rows {
		part := partOf(&a.Rows[i].Corpus)
		part.Rows = append(part.Rows, a.Rows[i])
	}
	for i := range a.Labels {
		part := partOf(&a.Labels[i].Corpus)
		part.Labels = append(part.Labels, a.Labels[i])
	}
	for i := range a.Swaps {
		a.Swaps[i].Corpus = g.name(g.key(input, a.Swaps[i].Corpus))
	}
	for key, part := range parts {
		if g.corpora[key] == nil {
			g.corpora[key] = stats.NewCorpus(g.name(key))
		}
		if err := g.corpora[key].Add(*part); err != nil {
			return err
		}
	}
	if g.by != "" && len(g.corpora) > maxGroups {
		return fmt.Errorf("the column %s has more than the limit of %d values to group by", g.by, maxGroups)
	}
	if g.whole == nil {
		return nil
	}
	return g.whole.Add(a)
}

// result has the corpora in the order of the inputs, and then of the values.
func (g *groups) result() Result {
	keys := slices.SortedFunc(maps.Keys(g.corpora), func(a, b group) int {
		return cmp.Or(a.input-b.input, cmp.Compare(number(a.value), number(b.value)), cmp.Compare(a.value, b.value))
	})
	var result Result
	for _, key := range keys {
		result.Corpora = append(result.Corpora, g.corpora[key])
	}
	if len(keys) == 0 {
		result.Corpora = []*stats.Corpus{g.whole}
	}
	result.Whole = cmp.Or(g.whole, result.Corpora[0])
	return result
}

// number puts values that are no numbers after those that are.
func number(value string) float64 {
	if n, err := strconv.ParseFloat(value, 64); err == nil {
		return n
	}
	return math.Inf(1)
}
