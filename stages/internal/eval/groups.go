package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/tree"
)

// A QueryGroup is those matches of a query that have some values. A gold match is
// grouped by its own values and a parser's by its own, so Found and Right may differ.
type QueryGroup struct {
	Values []tree.Field // none for the group of all

	Gold, Found      int // the gold matches, and those of them that the parses have
	Candidate, Right int // the parses' matches, and those of them that gold has

	// Recall and Precision are percentages, and nil where there is nothing to divide.
	Recall, Precision *estimate.Interval
}

// The sides of a group.
const recall, precision = 0, 1

// A breakdown gathers a query's groups.
type breakdown struct {
	columns []queries.Column
	byKey   map[string]*tallies

	last *tree.Sentence    // in gold
	open map[*tallies]bool // those that its document has reached
}

type tallies struct {
	values []tree.Field
	sides  [2]estimate.Tally[bool]
}

// include counts in a match of s, which is gold or its parse.
func (b *breakdown) include(side int, gold, s *tree.Sentence, match query.Match, agrees bool) {
	if b.last == nil {
		b.byKey, b.open = map[string]*tallies{}, map[*tallies]bool{}
	} else if gold.Source != b.last.Source || gold.DocID != b.last.DocID {
		b.endDocument()
	}
	b.last = gold
	groups := [][]tree.Field{nil}
	if len(b.columns) > 0 {
		var values []tree.Field
		for _, column := range b.columns {
			if column.OfSentence { // a parse need not have gold's columns
				values = append(values, column.Field(gold, nil))
			} else {
				values = append(values, column.Field(s, match))
			}
		}
		groups = append(groups, values)
	}
	for _, values := range groups {
		key := fmt.Sprint(values)
		if b.byKey[key] == nil {
			b.byKey[key] = &tallies{values: values}
		}
		t := b.byKey[key]
		t.sides[side].Grow(1)
		t.sides[side].Hit(agrees)
		b.open[t] = true
	}
}

func (b *breakdown) endDocument() {
	for t := range b.open {
		t.sides[recall].EndDocument()
		t.sides[precision].EndDocument()
	}
	clear(b.open)
}

func (b *breakdown) groups() (groups []QueryGroup) {
	b.endDocument()
	percent := func(p estimate.Proportion) *estimate.Interval {
		if p.Cases == 0 {
			return nil
		}
		return new(p.Interval().Scaled(100))
	}
	for _, t := range b.byKey {
		found, right := t.sides[recall].Proportion(true), t.sides[precision].Proportion(true)
		groups = append(groups, QueryGroup{
			Values: t.values, Gold: int(found.Cases), Found: int(found.Hits), Candidate: int(right.Cases), Right: int(right.Hits),
			Recall: percent(found), Precision: percent(right),
		})
	}
	slices.SortFunc(groups, func(a, b QueryGroup) int {
		return slices.CompareFunc(a.Values, b.Values, func(x, y tree.Field) int { return queries.CompareValues(x.Value, y.Value) })
	})
	if len(groups) == 0 {
		return []QueryGroup{{}}
	}
	return groups
}

// groupTable lists a query's groups, with that of all first.
func groupTable(text string, groups []QueryGroup) *texttable.Table {
	table := &texttable.Table{Title: "Matches of " + strings.Join(strings.Fields(text), " ") + ", with 95% intervals"}
	for _, value := range groups[len(groups)-1].Values {
		table.Header = append(table.Header, value.Name)
	}
	if table.Header == nil {
		table.Header = []string{""}
	}
	table.Names = len(table.Header)
	table.Header = append(table.Header, "gold", "found", "recall", "interval", "cand.", "right", "precision", "interval")
	percent := func(i *estimate.Interval) []string {
		if i == nil {
			return []string{"-", "-"}
		}
		return []string{fmt.Sprintf("%.2f", i.Value), fmt.Sprintf("%.1f to %.1f", i.Low, i.High)}
	}
	for _, g := range groups {
		names := make([]string, table.Names)
		names[0] = "all"
		for i, value := range g.Values {
			names[i] = cmp.Or(value.Value, "-")
		}
		table.Add(slices.Concat(names, []string{strconv.Itoa(g.Gold), strconv.Itoa(g.Found)}, percent(g.Recall),
			[]string{strconv.Itoa(g.Candidate), strconv.Itoa(g.Right)}, percent(g.Precision))...)
	}
	return table
}

type queryGroupJSON struct {
	By        map[string]string  `json:"by,omitempty"`
	Gold      int                `json:"gold"`
	Found     int                `json:"found"`
	Candidate int                `json:"candidate"`
	Right     int                `json:"right"`
	Recall    *estimate.Interval `json:"recall"`
	Precision *estimate.Interval `json:"precision"`
}

type queryJSON struct {
	groupJSON
	RecallInterval    *estimate.Interval `json:"recall_interval,omitempty"`
	PrecisionInterval *estimate.Interval `json:"precision_interval,omitempty"`
	Groups            []queryGroupJSON   `json:"groups,omitempty"`
}

func newQueryJSON(total groupJSON, groups []QueryGroup) queryJSON {
	result := queryJSON{groupJSON: total, RecallInterval: groups[0].Recall, PrecisionInterval: groups[0].Precision}
	for _, g := range groups[1:] {
		by := map[string]string{}
		for _, value := range g.Values {
			by[value.Name] = value.Value
		}
		result.Groups = append(result.Groups, queryGroupJSON{by, g.Gold, g.Found, g.Candidate, g.Right, g.Recall, g.Precision})
	}
	return result
}
