package report

import (
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics"
)

// Scores is the summary of an evaluation, with the lines that disco-dop prints.
func Scores(e *metrics.Evaluation) *texttable.Table {
	cutoff := fmt.Sprint("≤", e.Params.Cutoff)
	table := &texttable.Table{
		Title:  fmt.Sprintf("Summary (%s)", e.Params.Name),
		Header: []string{"", cutoff, "all", "disc. " + cutoff, "disc. all"},
		Names:  1,
	}
	if labels := e.Params.Labels; len(labels) > 0 {
		table.Title += ", only " + strings.Join(labels, ", ")
	}
	columns := []metrics.Totals{e.Cutoff, e.All, e.DiscCutoff, e.Disc}
	if e.Params.DiscOnly {
		table.Header, columns = append(table.Header[:1], table.Header[3:]...), columns[2:]
	}
	line := func(name string, cell func(metrics.Totals) string) {
		cells := []string{name + ":"}
		for _, totals := range columns {
			cells = append(cells, cell(totals))
		}
		table.Add(cells...)
	}
	kind := "labeled"
	if !e.Params.Labelled {
		kind = "unlabeled"
	}
	line("number of sentences", func(t metrics.Totals) string { return count(t.Sentences) })
	line("longest sentence", func(t metrics.Totals) string { return count(t.Longest) })
	line("gold brackets", func(t metrics.Totals) string { return count(t.Brackets.Gold) })
	line("cand. brackets", func(t metrics.Totals) string { return count(t.Brackets.Candidate) })
	line("matched brackets", func(t metrics.Totals) string { return count(t.Brackets.Matched) })
	line(kind+" recall", func(t metrics.Totals) string { return recall(t.Brackets) })
	line(kind+" precision", func(t metrics.Totals) string { return precision(t.Brackets) })
	line(kind+" f-measure", func(t metrics.Totals) string { return f1(t.Brackets) })
	line("exact match", func(t metrics.Totals) string { return scoreOf(t.Sentences, t.ExactMatch()) })
	if HasFunctions(e.All) {
		line("function tags", func(t metrics.Totals) string { return f1(t.Functions) })
	}
	line("pos accuracy", func(t metrics.Totals) string { return scoreOf(t.Words, t.TagAccuracy()) })
	if e.All.Lemmas.Gold > 0 {
		line("lemma accuracy", func(t metrics.Totals) string { return recall(t.Lemmas) })
	}
	if e.All.Secondary.Gold > 0 {
		line("secondary edges", func(t metrics.Totals) string { return f1(t.Secondary) })
	}
	return table
}

// HasFunctions reports whether both sides have functions, so that their score
// means something.
func HasFunctions(t metrics.Totals) bool { return t.Functions.Gold > 0 && t.Functions.Candidate > 0 }

// Breakdown lists the groups along a dimension. Of labels, functions and tags it
// shows the limit most frequent, or all for 0.
func Breakdown(b *metrics.Breakdown, dimension metrics.Dimension, limit int) *texttable.Table {
	table := &texttable.Table{
		Title:  "By " + string(dimension),
		Header: []string{string(dimension), "gold", "cand.", "matched", "recall", "precision", "f-measure"},
		Names:  1,
	}
	groups := b.Groups(dimension)
	shown := groups
	if dimension == metrics.ByLabel || dimension == metrics.ByFunction || dimension == metrics.ByTag {
		shown = first(limit, groups)
	}
	if len(shown) < len(groups) {
		table.Title += fmt.Sprintf(" (the %d most frequent of %d)", len(shown), len(groups))
	}
	for _, g := range shown {
		table.Add(g.Name, count(g.Gold), count(g.Candidate), count(g.Matched), recall(g.Counts), precision(g.Counts), f1(g.Counts))
	}
	return table
}

// Queries lists how well the parses give each query's matches.
func Queries(queries []string, counts []metrics.Counts) *texttable.Table {
	table := &texttable.Table{
		Title:  "Matches of queries, compared by their nodes' head words",
		Header: []string{"query", "gold", "cand.", "matched", "recall", "precision", "f-measure"},
		Names:  1,
	}
	for i, c := range counts {
		table.Add(strings.Join(strings.Fields(queries[i]), " "), count(c.Gold), count(c.Candidate), count(c.Matched), recall(c), precision(c), f1(c))
	}
	return table
}

// An Estimate is an F1 with its uncertainty.
type Estimate struct {
	Scope    string // all or disc
	F1       float64
	Interval metrics.Interval
}

// Intervals lists confidence intervals.
func Intervals(estimates []Estimate, samples int) *texttable.Table {
	table := &texttable.Table{
		Title:  fmt.Sprintf("Confidence intervals (bootstrap over sentences, %d samples)", samples),
		Header: []string{"brackets", "f-measure", "95% interval"},
		Names:  1,
	}
	for _, e := range estimates {
		table.Add(e.Scope, decimal(e.F1), interval(e.Interval))
	}
	return table
}

// A Contrast is the outcome of a paired test.
type Contrast struct {
	Scope   string  `json:"-"` // all or disc
	F1      float64 `json:"f1"`
	OtherF1 float64 `json:"other_f1"`
	metrics.Difference
}

// Contrasts lists paired tests against the parses in a file.
func Contrasts(contrasts []Contrast, other string, samples int) *texttable.Table {
	table := &texttable.Table{
		Title:  fmt.Sprintf("Against %s (paired randomisation test, two-sided, %d samples)", other, samples),
		Header: []string{"brackets", "f-measure", "other", "difference", "95% interval", "p"},
		Names:  1,
	}
	for _, c := range contrasts {
		table.Add(c.Scope, decimal(c.F1), decimal(c.OtherF1), fmt.Sprintf("%+.2f", c.Difference.F1), interval(c.Interval), fmt.Sprintf("%.2g", c.P))
	}
	return table
}

func interval(i metrics.Interval) string { return decimal(i.Low) + " to " + decimal(i.High) }

func precision(c metrics.Counts) string { return scoreOf(c.Candidate, c.Precision()) }
func recall(c metrics.Counts) string    { return scoreOf(c.Gold, c.Recall()) }
func f1(c metrics.Counts) string        { return scoreOf(c.Gold+c.Candidate, c.F1()) }

func scoreOf(items int, score float64) string {
	if items == 0 {
		return absent
	}
	return decimal(score)
}
