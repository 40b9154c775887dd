package stats

import (
	"io"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/stages/internal/outline"
	"github.com/crossbranch/crossbranch/stages/internal/report"
)

// shownLabels is how many labels of each corpus are printed. The folder has all.
const shownLabels = 10

// Print writes the result as tables, or as JSON.
func (r Result) Print(w io.Writer, asJSON bool) error {
	if !asJSON {
		tables := []*texttable.Table{report.Table2(r.Corpora), report.Excess(r.Corpora), report.Shapes(r.Corpora), report.Labels(r.Corpora, shownLabels)}
		if len(r.Corpora) > 1 {
			tables = append(tables, report.Comparison(r.Corpora))
		}
		return report.Print(w, tables...)
	}
	result := struct {
		stats.Summary
		Corpora   []stats.Summary     `json:"corpora,omitempty"`
		Intervals []stats.IntervalRow `json:"intervals,omitempty"`
	}{Summary: r.Whole.Summary()}
	if r.Corpora[0] != r.Whole {
		result.Intervals = stats.Intervals(r.Corpora)
		for _, corpus := range r.Corpora {
			result.Corpora = append(result.Corpora, corpus.Summary())
		}
	}
	return outline.Write(w, result, true)
}
