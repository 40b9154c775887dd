package search

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Counts are how often a query matches, by the values of some columns.
type Counts struct {
	// By has the columns as they were asked for, which Where takes too. A query
	// that has variants is always counted by those, last.
	By []string

	// Rows are in the order of the corpus's own columns, and then the most frequent
	// first. A part of the corpus with no match has one too.
	Rows []Count

	Sentences, Words int64 // that were searched

	// Warnings say why the matches may not be those that were meant.
	Warnings []string

	columns  []table.Column // By's
	variant  int            // the place of that column among those, or -1
	settings step.Settings  // how they were made

	ofCandidates bool
	query        uint32      // the search's identity
	found        fingerprint // of which only the checksum is kept up
}

// A Count is one row of Counts.
type Count struct {
	Values []tree.Field // for each of By

	// Sentences are those with a match, and Words all that the row's part of the corpus has.
	Matches, Sentences, Words int64

	// Share is of the matches whose values differ in no more than their variant. It is
	// nil if there are none, or no variants.
	Share *estimate.Interval

	// Expected is the sum of the candidates' probabilities, in a search for those. Matches
	// are then the ones in the best trees.
	Expected float64

	// Corrected is nil unless a sheet has corrected the counts.
	Corrected *Corrected

	rate, share estimate.Proportion
	isBlank     bool // it only says that its part of the corpus has no match
}

// PerMillion is the rate of the matches in words.
func (c Count) PerMillion() float64 { return 1e6 * float64(c.Matches) / float64(max(c.Words, 1)) }

// Count counts the matches by the named columns.
func (s *Search) Count(ctx context.Context, e *env.Env, by []string) (*Counts, error) {
	c, err := s.newCounter(by)
	if err != nil {
		return nil, err
	}
	sc := s.seek(e, need{
		uses: c.uses, everySentence: true, tallies: !c.uses("id") && !c.uses("status"),
		onlyNumbers: !slices.ContainsFunc(c.keys, func(k queries.Column) bool { return !k.OfSentence }),
	})
	settings, err := sc.each(ctx, c.add)
	if err != nil {
		return nil, err
	}
	counts := c.result()
	counts.query, counts.ofCandidates = s.identity(), s.ranker != nil
	for _, warning := range counts.Warnings {
		e.Log.Warn().Msg(warning)
	}
	counts.settings = settings.With(step.Settings{"count": "true", "by": strings.Join(counts.By, ",")})
	counts.Warnings = append(sc.warnings(), counts.Warnings...)
	return counts, nil
}

// A counter adds up what is found, in the order of the corpus.
type counter struct {
	Counts
	keys   []queries.Column
	values []string // scratch

	groups  map[string]*group
	inOrder []*group

	source, docID string                          // of the last sentence
	open          map[*estimate.Tally[*line]]bool // those that its document has reached

	tallied *tree.Sentence // the last sentence, which a run of tallies shares
	latest  *group         // its group
}

// A group is the sentences with the same values for the keys that are columns.
type group struct {
	values []string // by key, with none for those of a match
	words  int64
	lines  map[string]*line

	rates    estimate.Tally[*line]
	families map[string]*family
}

// A family is a group's matches whose values differ in no more than their variant.
type family struct {
	values []string // with no variant
	shares estimate.Tally[*line]
}

// A line counts the matches of a group with the same values for the other keys.
type line struct {
	values             []string
	family             *family // nil if there are no variants
	matches, sentences int64
	expected           float64
	last               int64 // the number of its latest sentence, from 1
}

func joined(values []string) string { return strings.Join(values, "\x00") }

func (s *Search) newCounter(by []string) (c *counter, err error) {
	c = &counter{groups: map[string]*group{}, open: map[*estimate.Tally[*line]]bool{}}
	for _, name := range queries.Rejoin(by) {
		if !slices.Contains(c.By, name) {
			c.By = append(c.By, name)
		}
	}
	if c.keys, err = s.Columns(c.By); err != nil {
		return nil, err
	}
	c.variant = slices.IndexFunc(c.keys, func(k queries.Column) bool { return k.Name == queries.Variant && !k.OfSentence })
	if c.variant < 0 && slices.Contains(s.query.OwnColumns(), queries.Variant) && !slices.Contains(c.By, queries.Variant) {
		return s.newCounter(append(c.By, queries.Variant))
	}
	c.values = make([]string, len(c.keys))
	for _, key := range c.keys {
		c.columns = append(c.columns, table.Column{Name: key.Name, Type: key.Type})
	}
	return c, nil
}

func (c *counter) uses(feature string) bool {
	return slices.ContainsFunc(c.keys, func(k queries.Column) bool { return slices.Contains(k.Uses, feature) })
}

// enter goes on to a sentence, and returns its group.
func (c *counter) enter(f found) *group {
	if f.tally.sentences > 0 && f.Sentence == c.tallied {
		return c.latest
	}
	if f.Source != c.source || f.DocID != c.docID {
		c.endDocument()
		c.source, c.docID = f.Source, f.DocID
	}
	for i, k := range c.keys {
		if c.values[i] = ""; k.OfSentence {
			c.values[i] = k.Value(f.Sentence, nil)
		}
	}
	c.tallied, c.latest = f.Sentence, c.group(c.values)
	c.open[&c.latest.rates] = true
	return c.latest
}

func (c *counter) add(f found) error {
	g, size := c.enter(f), cmp.Or(f.tally, tally{1, len(f.Words), len(f.matches)})
	c.Sentences, c.Words, g.words = c.Sentences+int64(size.sentences), c.Words+int64(size.words), g.words+int64(size.words)
	g.rates.Grow(size.words)
	if f.tally.matches > 0 {
		l := c.line(g, c.values)
		for l.expected += float64(size.matches); f.tally.matches > 0; f.tally.matches-- {
			c.hit(g, l)
		}
	}
	for _, match := range f.matches {
		for i, k := range c.keys {
			if !k.OfSentence {
				c.values[i] = k.Value(match.Sentence, match.Nodes)
			}
		}
		l := c.line(g, c.values)
		if l.expected += match.Probability; match.InBest {
			c.hit(g, l)
		}
	}
	c.found.addMatches(size.words, size.matches)
	return nil
}

func (c *counter) hit(g *group, l *line) {
	if l.matches++; l.last != c.Sentences {
		l.sentences, l.last = l.sentences+1, c.Sentences
	}
	g.rates.Hit(l)
	if l.family != nil {
		l.family.shares.Grow(1)
		l.family.shares.Hit(l)
		c.open[&l.family.shares] = true
	}
}

func (c *counter) endDocument() {
	for tally := range c.open {
		tally.EndDocument()
	}
	clear(c.open)
}

func (c *counter) group(values []string) *group {
	g := c.groups[joined(values)]
	if g == nil {
		g = &group{values: slices.Clone(values), lines: map[string]*line{}, families: map[string]*family{}}
		c.groups[joined(values)], c.inOrder = g, append(c.inOrder, g)
	}
	return g
}

func (c *counter) line(g *group, values []string) *line {
	l := g.lines[joined(values)]
	if l != nil {
		return l
	}
	l = &line{values: slices.Clone(values)}
	g.lines[joined(values)] = l
	if c.variant >= 0 {
		shared := withValue(values, c.variant, "")
		if g.families[joined(shared)] == nil {
			g.families[joined(shared)] = &family{values: shared}
		}
		l.family = g.families[joined(shared)]
	}
	return l
}

func withValue(values []string, place int, value string) []string {
	values = slices.Clone(values)
	values[place] = value
	return values
}

func (c *counter) result() *Counts {
	c.endDocument()
	if len(c.groups) == 0 {
		c.group(make([]string, len(c.keys)))
	}
	var lines []*line
	for _, g := range c.inOrder {
		lines = slices.AppendSeq(lines, maps.Values(g.lines))
	}
	for i := range c.keys {
		if len(lines) > 0 && !slices.ContainsFunc(lines, func(l *line) bool { return l.values[i] != "" }) {
			c.Warnings = append(c.Warnings, "no match has a value for "+c.By[i])
		}
		if i == c.variant {
			c.completeVariants(lines)
		}
	}
	slices.SortStableFunc(c.inOrder, c.compareGroups)
	for _, g := range c.inOrder {
		c.Rows = append(c.Rows, c.rowsOf(g)...)
	}
	return &c.Counts
}

// completeVariants gives each family a line for every variant, since a share of 0
// has an interval too.
func (c *counter) completeVariants(lines []*line) {
	variants := map[string]bool{}
	for _, l := range lines {
		variants[l.values[c.variant]] = true
	}
	for _, g := range c.inOrder {
		for _, f := range g.families {
			for variant := range variants {
				c.line(g, withValue(f.values, c.variant, variant))
			}
		}
	}
}

func (c *counter) rowsOf(g *group) (rows []Count) {
	// The variants of a family stay together.
	family := func(l *line) (matches float64, values []string) {
		if l.family == nil {
			return 0, nil
		}
		return l.family.shares.Proportion(l).Cases, l.family.values
	}
	lines := slices.SortedFunc(maps.Values(g.lines), func(a, b *line) int {
		aMatches, aValues := family(a)
		bMatches, bValues := family(b)
		return cmp.Or(cmp.Compare(bMatches, aMatches), slices.Compare(aValues, bValues), cmp.Compare(b.matches, a.matches), slices.Compare(a.values, b.values))
	})
	if len(lines) == 0 {
		lines = []*line{{values: g.values}}
	}
	for _, l := range lines {
		row := Count{Values: c.fields(l.values), Matches: l.matches, Sentences: l.sentences, Words: g.words, Expected: l.expected, isBlank: len(g.lines) == 0,
			rate: g.rates.Proportion(l)}
		if l.family != nil && l.family.shares.Proportion(l).Cases > 0 {
			row.share = l.family.shares.Proportion(l)
			row.Share = new(row.share.Interval())
		}
		rows = append(rows, row)
	}
	return rows
}

func (c *Counts) fields(values []string) []tree.Field {
	fields := make([]tree.Field, len(values))
	for i, value := range values {
		fields[i] = tree.Field{Name: c.columns[i].Name, Type: c.columns[i].Type, Value: value, Null: value == ""}
	}
	return fields
}

// compareGroups sorts by kept columns, such as years. Sources and ids stay in the
// order of the input.
func (c *counter) compareGroups(a, b *group) int {
	for i, k := range c.keys {
		if k.OfSentence && !k.Kept {
			return 0
		}
		if order := queries.CompareValues(a.values[i], b.values[i]); order != 0 {
			return order
		}
	}
	return 0
}
