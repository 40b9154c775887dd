package eval

import (
	"io"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
	"github.com/crossbranch/crossbranch/stages/internal/report"
)

// resampled returns the intervals and the tests that were asked for.
func (r Result) resampled() (estimates []report.Estimate, contrasts []report.Contrast) {
	for _, s := range scopes(r.Totals) {
		if interval, ok := r.Intervals[s.name]; ok {
			estimates = append(estimates, report.Estimate{Scope: s.name, F1: s.f1, Interval: interval})
		}
		if difference, ok := r.Differences[s.name]; ok {
			contrasts = append(contrasts, report.Contrast{Scope: s.name, F1: s.f1, OtherF1: s.f1 - difference.F1, Difference: difference})
		}
	}
	return estimates, contrasts
}

func (o Options) queryTexts() (texts []string) {
	for _, choice := range o.Queries {
		texts = append(texts, choice.Text)
	}
	return texts
}

// PrintTables writes the result that options gave, for people.
func PrintTables(w io.Writer, r Result, options Options) error {
	estimates, contrasts := r.resampled()
	var tables []*texttable.Table
	for _, dimension := range options.Breakdowns {
		tables = append(tables, report.Breakdown(r.Breakdown, dimension, options.Top))
	}
	tables = append(tables,
		report.Scores(r.Totals),
		report.Intervals(estimates, options.Samples),
		report.Contrasts(contrasts, options.Against, options.Samples),
		report.Queries(options.queryTexts(), r.Queries),
	)
	for i, text := range options.queryTexts() {
		if len(options.By) > 0 || options.Bootstrap {
			tables = append(tables, groupTable(text, r.QueryGroups[i]))
		}
	}
	return report.Print(w, tables...)
}

type countsJSON struct {
	Matched   int     `json:"matched"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

func newCountsJSON(c metrics.Counts) countsJSON {
	return countsJSON{Matched: c.Matched, Precision: c.Precision(), Recall: c.Recall(), F1: c.F1()}
}

type totalsJSON struct {
	Sentences int `json:"sentences"`
	Gold      int `json:"gold_brackets"`
	Candidate int `json:"candidate_brackets"`
	countsJSON
	Exact     float64  `json:"exact"`
	Tags      float64  `json:"pos"`
	Functions *float64 `json:"function_f1,omitempty"`
	Lemmas    *float64 `json:"lemma,omitempty"`
	Secondary *float64 `json:"secondary_f1,omitempty"`
}

func newTotalsJSON(t metrics.Totals) totalsJSON {
	result := totalsJSON{
		Sentences: t.Sentences, Gold: t.Brackets.Gold, Candidate: t.Brackets.Candidate,
		countsJSON: newCountsJSON(t.Brackets), Exact: t.ExactMatch(), Tags: t.TagAccuracy(),
	}
	if report.HasFunctions(t) {
		result.Functions = new(t.Functions.F1())
	}
	if t.Lemmas.Gold > 0 {
		result.Lemmas = new(t.LemmaAccuracy())
	}
	if t.Secondary.Gold > 0 {
		result.Secondary = new(t.Secondary.F1())
	}
	return result
}

type groupJSON struct {
	Name      string `json:"name"`
	Gold      int    `json:"gold"`
	Candidate int    `json:"candidate"`
	countsJSON
}

type evalJSON struct {
	All        totalsJSON `json:"all"`
	Cutoff     totalsJSON `json:"cutoff"`
	Disc       totalsJSON `json:"disc"`
	DiscCutoff totalsJSON `json:"disc_cutoff"`

	Breakdowns map[metrics.Dimension][]groupJSON `json:"breakdowns,omitempty"`
	Intervals  map[string]metrics.Interval       `json:"intervals,omitempty"`
	Against    map[string]report.Contrast        `json:"against,omitempty"`
	Queries    []queryJSON                       `json:"queries,omitempty"`
}

// PrintJSON writes the result that options gave, for programs.
func PrintJSON(w io.Writer, r Result, options Options) error {
	result := evalJSON{
		All: newTotalsJSON(r.Totals.All), Cutoff: newTotalsJSON(r.Totals.Cutoff),
		Disc: newTotalsJSON(r.Totals.Disc), DiscCutoff: newTotalsJSON(r.Totals.DiscCutoff),
		Breakdowns: map[metrics.Dimension][]groupJSON{}, Intervals: r.Intervals, Against: map[string]report.Contrast{},
	}
	for _, dimension := range options.Breakdowns {
		groups := []groupJSON{}
		for _, g := range r.Breakdown.Groups(dimension) {
			groups = append(groups, groupJSON{Name: g.Name, Gold: g.Gold, Candidate: g.Candidate, countsJSON: newCountsJSON(g.Counts)})
		}
		result.Breakdowns[dimension] = groups
	}
	for i, text := range options.queryTexts() {
		c := r.Queries[i]
		total := groupJSON{Name: text, Gold: c.Gold, Candidate: c.Candidate, countsJSON: newCountsJSON(c)}
		result.Queries = append(result.Queries, newQueryJSON(total, r.QueryGroups[i]))
	}
	_, contrasts := r.resampled()
	for _, contrast := range contrasts {
		result.Against[contrast.Scope] = contrast
	}
	return outline.Write(w, result, true)
}
