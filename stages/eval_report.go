package stages

import (
	"github.com/crossbranch/crossbranch/internal/report"
	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
)

// A scope is the brackets that a score is about, with each parser's counts.
type scope struct {
	name    string
	f1      float64
	parsers [][]metrics.Counts
}

func (e *evaluator) scopes() []scope {
	all, disc := scope{name: "all", f1: e.evaluation.All.Brackets.F1()}, scope{name: "disc", f1: e.evaluation.Disc.Brackets.F1()}
	for _, counts := range e.parsers {
		all.parsers, disc.parsers = append(all.parsers, counts.all), append(disc.parsers, counts.disc)
	}
	if e.evaluation.Params.DiscOnly {
		return []scope{disc}
	}
	return []scope{all, disc}
}

// resample returns the intervals and the tests that were asked for.
func (e *evaluator) resample() (estimates []report.Estimate, contrasts []report.Contrast, err error) {
	for _, s := range e.scopes() {
		if e.options.Bootstrap {
			estimates = append(estimates, report.Estimate{Scope: s.name, F1: s.f1, Interval: e.options.F1Interval(s.parsers[0])})
		}
		if e.options.Against != "" {
			difference, err := e.options.Difference(s.parsers[0], s.parsers[1])
			if err != nil {
				return nil, nil, err
			}
			contrasts = append(contrasts, report.Contrast{Scope: s.name, F1: s.f1, OtherF1: s.f1 - difference.F1, Difference: difference})
		}
	}
	return estimates, contrasts, nil
}

func (e *evaluator) printTables() error {
	estimates, contrasts, err := e.resample()
	if err != nil {
		return err
	}
	var tables []*texttable.Table
	for _, dimension := range e.options.Breakdowns {
		tables = append(tables, report.Breakdown(&e.breakdown, dimension, e.options.Top))
	}
	return e.job.printTables(append(tables,
		report.Scores(e.evaluation),
		report.Intervals(estimates, e.options.Samples),
		report.Contrasts(contrasts, e.options.Against, e.options.Samples),
	)...)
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
}

func newTotalsJSON(t metrics.Totals) totalsJSON {
	result := totalsJSON{
		Sentences: t.Sentences, Gold: t.Brackets.Gold, Candidate: t.Brackets.Candidate,
		countsJSON: newCountsJSON(t.Brackets), Exact: t.ExactMatch(), Tags: t.TagAccuracy(),
	}
	if report.HasFunctions(t) {
		result.Functions = new(t.Functions.F1())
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
}

func (e *evaluator) printJSON() error {
	estimates, contrasts, err := e.resample()
	if err != nil {
		return err
	}
	result := evalJSON{
		All: newTotalsJSON(e.evaluation.All), Cutoff: newTotalsJSON(e.evaluation.Cutoff),
		Disc: newTotalsJSON(e.evaluation.Disc), DiscCutoff: newTotalsJSON(e.evaluation.DiscCutoff),
		Breakdowns: map[metrics.Dimension][]groupJSON{}, Intervals: map[string]metrics.Interval{}, Against: map[string]report.Contrast{},
	}
	for _, dimension := range e.options.Breakdowns {
		groups := []groupJSON{}
		for _, g := range e.breakdown.Groups(dimension) {
			groups = append(groups, groupJSON{Name: g.Name, Gold: g.Gold, Candidate: g.Candidate, countsJSON: newCountsJSON(g.Counts)})
		}
		result.Breakdowns[dimension] = groups
	}
	for _, estimate := range estimates {
		result.Intervals[estimate.Scope] = estimate.Interval
	}
	for _, contrast := range contrasts {
		result.Against[contrast.Scope] = contrast
	}
	return outline.Write(e.job.stdout(), result, true)
}
