package search

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Sheet is a sample of a search's candidates, for someone to judge.
type Sheet struct {
	// Rows are in the order in which to judge them: the first so many are a fair sample.
	Rows []Row

	search   *Search
	origin   origin
	settings step.Settings
}

// A Row is a candidate on a sheet. Only its Verdict and its Note may be changed.
type Row struct {
	Number int // from 1
	queries.Match

	Verdict estimate.Verdict
	Note    string

	drawn estimate.Case
	key   string // as its file has it
}

// An origin is what all rows of a sheet have in common.
type origin struct {
	Query  uint32          `json:"query"`
	Corpus fingerprint     `json:"corpus"`
	Seed   uint64          `json:"seed"`
	Design estimate.Design `json:"design"`

	// Asked is the start of the query, for people.
	Asked string `json:"asked"`

	// Borrowed is whether the model had no calibration of its own.
	Borrowed bool `json:"borrowed,omitempty"`
}

func (o origin) otherQuery() error {
	return fmt.Errorf("the sheet was drawn for another query, or another version of it: %s", printable(o.Asked))
}

// A fingerprint tells corpora apart by what a search finds in them, whatever their
// files' names and formats.
type fingerprint struct {
	Sentences int64  `json:"sentences"`
	Words     int64  `json:"words"`
	Matches   int64  `json:"matches"`
	Checksum  uint32 `json:"checksum"` // of the sentences that have a match; 0 if not known
}

func (p *fingerprint) add(f found) {
	p.Sentences, p.Words = p.Sentences+1, p.Words+int64(len(f.Words))
	p.addMatches(len(f.Words), len(f.matches))
}

func (p *fingerprint) addMatches(words, matches int) {
	if matches > 0 {
		const prime = 16777619 // FNV's
		p.Matches += int64(matches)
		p.Checksum = (p.Checksum^uint32(words))*prime + uint32(matches)
	}
}

// Corrected are the estimates that a sheet gives for a Count.
type Corrected struct {
	// Matches is the true number in this very corpus.
	Matches estimate.Interval

	// PerMillion and Share are for texts like these, so their intervals also have the
	// chance of which documents the corpus holds. Share is nil unless there are variants.
	PerMillion estimate.Interval
	Share      *estimate.Interval
}

// Correct returns the counts of the sheet's search, with what its verdicts so far make
// of each. It reads nothing. With no verdict, the error is estimate.ErrNoVerdicts.
func (sheet *Sheet) Correct(raw *Counts) (*Counts, error) {
	if err := sheet.checkCounts(raw); err != nil {
		return nil, err
	}
	cases := make([]estimate.Case, len(sheet.Rows))
	for i, row := range sheet.Rows {
		cases[i] = row.drawn
		cases[i].Verdict = row.Verdict
	}
	estimator, err := estimate.NewEstimator(sheet.origin.Design, cases)
	if err != nil {
		return nil, err
	}
	counts := *raw
	counts.Rows, counts.Warnings = slices.Clone(raw.Rows), slices.Concat(raw.Warnings, sheet.warnings())
	counts.settings = raw.settings.With(step.Settings{"verdicts": strconv.Itoa(sheet.Judged()), "seed": strconv.FormatUint(sheet.origin.Seed, 10)})
	groups, err := sheet.groups(&counts)
	if err != nil {
		return nil, err
	}
	families := map[string][]int{}
	for i, row := range counts.Rows {
		families[counts.familyOf(row)] = append(families[counts.familyOf(row)], i)
	}
	for i, row := range counts.Rows {
		corrected := Corrected{Matches: estimator.Count(groups[i]), PerMillion: estimator.Rate(groups[i], row.rate).Scaled(1e6)}
		if counts.variant >= 0 && !row.Values[counts.variant].Null {
			var others []estimate.Group
			for _, other := range families[counts.familyOf(row)] {
				if other != i {
					others = append(others, groups[other])
				}
			}
			corrected.Share = new(estimator.Share(groups[i], others, row.share))
		}
		counts.Rows[i].Corrected = &corrected
	}
	return &counts, nil
}

func (sheet *Sheet) checkCounts(raw *Counts) error {
	drawn, counted := sheet.origin.Corpus, raw.found
	counted.Sentences, counted.Words, counted.Matches = raw.Sentences, raw.Words, 0
	for _, row := range raw.Rows {
		counted.Matches += row.Matches
	}
	counted.Checksum = cmp.Or(counted.Checksum, drawn.Checksum)
	switch {
	case raw.query != sheet.origin.Query:
		return sheet.origin.otherQuery()
	case drawn != counted:
		return fmt.Errorf("the sheet was drawn from another corpus, or with other options: that had %d matches in %d sentences, and this has %d in %d",
			drawn.Matches, drawn.Sentences, counted.Matches, counted.Sentences)
	}
	return nil
}

func valuesOf(fields []tree.Field, keep func(place int) bool) string {
	var values []string
	for i, field := range fields {
		if keep(i) {
			values = append(values, field.Value)
		}
	}
	return joined(values)
}

func (c *Counts) familyOf(row Count) string {
	return valuesOf(row.Values, func(place int) bool { return place != c.variant })
}

// groups gives each row of counts its cases. It adds a row for values that only a
// right candidate has.
func (sheet *Sheet) groups(counts *Counts) ([]estimate.Group, error) {
	columns, err := sheet.search.Columns(counts.By)
	if err != nil {
		return nil, err
	}
	all, ofSentence := func(int) bool { return true }, func(place int) bool { return columns[place].OfSentence }
	cases := map[string][]int{}
	for i, row := range sheet.Rows {
		var values []tree.Field
		for _, column := range columns {
			values = append(values, column.Field(row.Sentence, row.Nodes))
		}
		cases[valuesOf(values, all)] = append(cases[valuesOf(values, all)], i)
		if err := counts.include(values, ofSentence, row.Verdict == estimate.Yes); err != nil {
			return nil, fmt.Errorf("row %d of the sheet %w", row.Number, err)
		}
	}
	hasVariants := counts.variant >= 0 && counts.By[counts.variant] == queries.Variant
	if !hasVariants && slices.Contains(sheet.search.query.OwnColumns(), queries.Variant) {
		return nil, usage.Errorf("the sheet was drawn by the query's own variants, so --by cannot name others")
	}
	groups := make([]estimate.Group, len(counts.Rows))
	for i, row := range counts.Rows {
		groups[i] = estimate.Group{Raw: float64(row.Matches), Cases: cases[valuesOf(row.Values, all)]}
		if hasVariants {
			groups[i].Variant = row.Values[counts.variant].Value
		}
	}
	return groups, nil
}

// include checks that the corpus has the part that some values are of. If needed, it
// sees to it that they have a row.
func (c *Counts) include(values []tree.Field, ofSentence func(place int) bool, needed bool) error {
	last := -1 // row of that part
	for i, row := range c.Rows {
		if slices.Equal(row.Values, values) {
			return nil
		}
		samePart := true
		for place := range values {
			samePart = samePart && (!ofSentence(place) || row.Values[place] == values[place])
		}
		if samePart {
			last = i
		}
	}
	if last < 0 {
		return fmt.Errorf("is of %q, which the corpus lacks: name its files as they were named for the sheet", strings.ReplaceAll(valuesOf(values, ofSentence), "\x00", ", "))
	}
	row := Count{Values: values, Words: c.Rows[last].Words, rate: estimate.Proportion{Cases: float64(c.Rows[last].Words)}}
	switch {
	case needed && c.Rows[last].isBlank:
		c.Rows[last] = row
	case needed:
		c.Rows = slices.Insert(c.Rows, last+1, row)
	}
	return nil
}

// Judged counts the rows that have a verdict.
func (sheet *Sheet) Judged() int { return len(sheet.Rows) - sheet.count(estimate.Unjudged) }

func (sheet *Sheet) count(verdict estimate.Verdict) (rows int) {
	for _, row := range sheet.Rows {
		if row.Verdict == verdict {
			rows++
		}
	}
	return rows
}

// warnings say what keeps the verdicts from giving all that they could.
func (sheet *Sheet) warnings() (warnings []string) {
	if sheet.origin.Borrowed {
		warnings = append(warnings, "the model was never compared with gold trees, so the allowance for matches that none of its best trees has is a guess")
	}
	if unsure := sheet.count(estimate.Unsure); unsure > 0 {
		warnings = append(warnings, fmt.Sprintf("%d rows are unsure, and the intervals allow for either answer to each", unsure))
	}
	judged, size := sheet.Judged(), sheet.origin.Design.Size
	if judged == size {
		return warnings
	}
	warnings = append(warnings, fmt.Sprintf("%d of the sheet's %d rows are judged, so the intervals are wider", judged, size))
	if how := sheet.unfairness(); how != "" {
		warnings = append(warnings, "the judged rows are no fair sample: "+how+". The estimates may be biased; sort by the column row, and judge from the top")
	}
	return warnings
}

// unfairness says how the judged rows differ from the others, if they are not the first.
func (sheet *Sheet) unfairness() string {
	count, judged := sheet.Judged(), make([]bool, len(sheet.Rows))
	fromTop := true
	for i, row := range sheet.Rows {
		judged[i] = row.Verdict != estimate.Unjudged
		fromTop = fromTop && (!judged[i] || row.Number <= count)
	}
	switch {
	case fromTop:
		return ""
	case len(sheet.Rows) < sheet.origin.Design.Size:
		return "rows have been taken out of the sheet"
	case sheet.count(estimate.No) == 0 || sheet.count(estimate.Yes) == 0:
		return "they all have one answer, as if the other had been left blank"
	}
	for _, trait := range []struct {
		name string
		of   func(Row) float64
	}{
		{"probability", func(r Row) float64 { return r.Probability }},
		{"place in the corpus", func(r Row) float64 { return float64(r.drawn.Place) }},
		{"sentences' length", func(r Row) float64 { return float64(len(r.Sentence.Words)) }},
		{"variant", func(r Row) float64 { return float64(crc32.ChecksumIEEE([]byte(r.drawn.Variant))) }},
	} {
		values := make([]float64, len(sheet.Rows))
		for i, row := range sheet.Rows {
			values[i] = trait.of(row)
		}
		if estimate.Differ(values, judged) {
			return "they differ from the others in their " + trait.name
		}
	}
	return ""
}
