// Package report turns scores and statistics into the tables that people read.
package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics/stats"
)

// Table2 is the paper's Table 2 for each corpus, with the plain means beside it.
func Table2(corpora []*stats.Corpus) *texttable.Table {
	table := &texttable.Table{
		Title:  "Swaps and jump size in the sentences that need a swap",
		Header: []string{"corpus", "oracle", "swaps", "jump size", "plain swaps", "plain jump size"},
		Names:  2,
		Notes: []string{
			"Swaps and jump size: mean ± standard deviation of the averages of each sentence length.",
			"Plain: the same over sentences.",
		},
	}
	for _, corpus := range corpora {
		summary := corpus.Summary()
		for _, row := range corpus.Rows() {
			if row.Discontinuous == 0 {
				table.Add(summary.Title(), row.Oracle, absent, absent, absent, absent)
				continue
			}
			table.Add(summary.Title(), row.Oracle,
				spread(row.SwapsMean, row.SwapsSD), spread(row.JumpMean, row.JumpSD),
				spread(row.PlainSwapsMean, row.PlainSwapsSD), spread(row.PlainJumpMean, row.PlainJumpSD))
		}
		table.Notes = append(table.Notes, caveats(summary, corpus.Rows())...)
	}
	return table
}

func caveats(s stats.Summary, rows []stats.SummaryRow) []string {
	var notes, leftOut []string
	if s.Origin != stats.Treebank {
		notes = append(notes, fmt.Sprintf("%s holds a parser's trees: its figures include the parser's errors.", s.Corpus))
	}
	for _, status := range slices.Sorted(maps.Keys(s.LeftOut)) {
		leftOut = append(leftOut, fmt.Sprintf("%d %s", s.LeftOut[status], status))
	}
	if leftOut != nil {
		notes = append(notes, fmt.Sprintf("Parses left out of %s for their status: %s.", s.Corpus, strings.Join(leftOut, ", ")))
	}
	for _, row := range rows {
		if row.Sentences != s.Sentences {
			notes = append(notes, fmt.Sprintf("%s has %s rows for only %d of its %d sentences.", s.Corpus, row.Oracle, row.Sentences, s.Sentences))
		}
	}
	return notes
}

// Shapes tells how common gaps are, with a column for each corpus.
func Shapes(corpora []*stats.Corpus) *texttable.Table {
	table := &texttable.Table{Title: "Discontinuity", Header: []string{""}, Names: 1}
	var summaries []stats.Summary
	degrees := map[int32]bool{}
	for _, corpus := range corpora {
		s := corpus.Summary()
		summaries, table.Header = append(summaries, s), append(table.Header, s.Title())
		if s.Shapes == nil {
			continue
		}
		for degree := range s.Shapes.GapDegrees {
			degrees[degree] = true
		}
		if s.Shapes.Sentences < s.Sentences {
			table.Notes = append(table.Notes, fmt.Sprintf("Gap degrees and phrases are known for only %d sentences of %s.", s.Shapes.Sentences, s.Corpus))
		}
	}
	line := func(name string, cell func(stats.Summary) string) {
		cells := []string{name}
		for _, s := range summaries {
			cells = append(cells, cell(s))
		}
		table.Add(cells...)
	}
	shapeLine := func(name string, cell func(*stats.Shapes) string) {
		line(name, func(s stats.Summary) string {
			if s.Shapes == nil {
				return absent
			}
			return cell(s.Shapes)
		})
	}
	line("words", func(s stats.Summary) string { return count(s.Words) })
	line("sentences", func(s stats.Summary) string { return count(s.Sentences) })
	line("discontinuous sentences", func(s stats.Summary) string { return share(s.Discontinuous, s.Sentences) })
	if len(degrees) == 0 {
		return table
	}
	for _, degree := range slices.Sorted(maps.Keys(degrees)) {
		shapeLine(fmt.Sprint("sentences of gap degree ", degree), func(s *stats.Shapes) string { return share(s.GapDegrees[degree], s.Sentences) })
	}
	shapeLine("ill-nested sentences", func(s *stats.Shapes) string { return share(s.IllNested, s.Sentences) })
	shapeLine("phrases", func(s *stats.Shapes) string { return count(s.Phrases) })
	shapeLine("discontinuous phrases", func(s *stats.Shapes) string { return share(s.DiscontinuousPhrases, s.Phrases) })
	return table
}

// The fan-outs from this one up share a column.
const wideFanOut = 4

type labelLine struct {
	label                  string
	phrases, discontinuous int64
	fanOuts                [wideFanOut + 1]int64
	gapDegree              int32
}

// Labels lists the labels that most often have a gap: at most limit of them for
// each corpus, or all for 0. It has no rows if no phrase has a gap.
func Labels(corpora []*stats.Corpus, limit int) *texttable.Table {
	table := &texttable.Table{
		Title:  "Labels with the most discontinuous phrases",
		Header: []string{"corpus", "label", "phrases", "discontinuous", "fan-out 2", "3", "4+", "top gap degree"},
		Names:  2,
	}
	for _, corpus := range corpora {
		title := corpus.Summary().Title()
		for _, l := range first(limit, gappedLabels(corpus)) {
			table.Add(title, l.label, count(l.phrases), share(l.discontinuous, l.phrases),
				count(l.fanOuts[2]), count(l.fanOuts[3]), count(l.fanOuts[wideFanOut]), count(l.gapDegree))
		}
	}
	return table
}

func gappedLabels(corpus *stats.Corpus) []labelLine {
	var lines []labelLine
	for _, row := range corpus.Labels() {
		if len(lines) == 0 || lines[len(lines)-1].label != row.Label {
			lines = append(lines, labelLine{label: row.Label})
		}
		line := &lines[len(lines)-1]
		line.phrases += row.Phrases
		if row.FanOut > 1 {
			line.discontinuous += row.Phrases
			line.fanOuts[min(row.FanOut, wideFanOut)] += row.Phrases
			line.gapDegree = max(line.gapDegree, row.GapDegree)
		}
	}
	lines = slices.DeleteFunc(lines, func(l labelLine) bool { return l.discontinuous == 0 })
	slices.SortStableFunc(lines, func(a, b labelLine) int { return cmp.Compare(b.discontinuous, a.discontinuous) })
	return lines
}

// absent stands for a figure that is not defined, such as a mean of nothing.
const absent = "-"

func count[N int | int32 | int64](n N) string { return strconv.FormatInt(int64(n), 10) }

func decimal(value float64) string { return strconv.FormatFloat(value, 'f', 2, 64) }

func spread(mean, sd float64) string { return decimal(mean) + " ± " + decimal(sd) }

func share(part, whole int64) string {
	return fmt.Sprintf("%d (%.1f%%)", part, 100*float64(part)/float64(max(whole, 1)))
}

func first[T any](limit int, items []T) []T {
	if limit > 0 && len(items) > limit {
		return items[:limit]
	}
	return items
}
