package report

import (
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
)

// Excess tells how far each oracle is from the fewest swaps. It has no rows
// unless the minimal oracle has measured the same sentences.
func Excess(corpora []*stats.Corpus) *texttable.Table {
	table := &texttable.Table{Title: "Swaps beyond the minimum", Header: []string{"corpus", "oracle", "swaps", "excess"}, Names: 2}
	for _, corpus := range corpora {
		title := corpus.Summary().Title()
		for _, row := range corpus.Rows() {
			if row.Excess != nil {
				table.Add(title, row.Oracle, count(row.Swaps), fmt.Sprintf("%.1f%%", *row.Excess))
			}
			if row.Oracle == oracle.Minimal.String() && row.Unproved > 0 {
				table.Notes = append(table.Notes, fmt.Sprintf("The minimum is not proved for %d of the %d discontinuous sentences of %s.",
					row.Unproved, row.Discontinuous, title))
			}
		}
	}
	return table
}

// Comparison lists the rates of corpora with their intervals.
func Comparison(corpora []*stats.Corpus) *texttable.Table {
	table := &texttable.Table{
		Title:  "Rates with 95% intervals",
		Header: []string{"measure", "corpus", "value", "interval", "difference", "interval"},
		Names:  2,
		Notes:  []string{"Differences are from the first corpus."},
	}
	titles := map[string]string{}
	for _, corpus := range corpora {
		summary := corpus.Summary()
		titles[summary.Corpus] = summary.Title()
	}
	for _, row := range stats.Intervals(corpora) {
		measure, difference := measureNames.Replace(row.Measure), absent
		if row.Oracle != "" {
			measure += ", " + row.Oracle
		}
		if row.Difference != nil {
			difference = fmt.Sprintf("%+.2f", *row.Difference)
		}
		table.Add(measure, titles[row.Corpus], decimal(row.Value), limits(row.Low, row.High), difference, limits(row.DifferenceLow, row.DifferenceHigh))
	}
	return table
}

var measureNames = strings.NewReplacer("discontinuous", "disc.", "_percent", " (%)", "_", " ")

func limits(low, high *float64) string {
	if low == nil {
		return absent
	}
	return decimal(*low) + " to " + decimal(*high)
}
