package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// CheckOptions say how a sheet is drawn.
type CheckOptions struct {
	Size int // the number of rows, if there are so many candidates
	Seed uint64

	// Words is about how many of the corpus's are parsed again. If it is 0, it is 250
	// for each row and at least 50,000. More give a narrower interval.
	Words int

	// Context gives the rows so many sentences on each side, to judge them by.
	Context int

	Reparsing
}

// maxSheetRows is far more than anyone judges, and keeps a slip from filling the memory.
const maxSheetRows = 100_000

// Check draws a sheet of candidates to judge.
func (s *Search) Check(ctx context.Context, e *env.Env, shelf models.Shelf, options CheckOptions) (*Sheet, error) {
	if options.Size < 1 || options.Size > maxSheetRows {
		return nil, usage.Errorf("a sheet has from 1 to %d rows", maxSheetRows)
	}
	wider, err := s.Probable(ctx, e, shelf, options.Reparsing)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{search: s, origin: origin{Query: s.identity(), Asked: s.asked(), Borrowed: wider.ranker.calibration.Borrowed}}
	words := cmp.Or(options.Words, probable.Words(options.Size))
	survey := estimate.NewSurvey[*tree.Sentence](words, options.Seed)
	anyFeature := func(string) bool { return true } // which still spares the columns that are none, such as tree
	sheet.settings, err = s.newScan(e, need{uses: anyFeature, everySentence: true, context: options.Context}).each(ctx, func(f found) error {
		sheet.origin.Corpus.add(f)
		survey.Add(f.Sentence, len(f.Words), len(f.matches) > 0)
		if len(f.matches) == 0 {
			f.Root = nil // it adds no candidate, and is most of a sentence's memory
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	sheet.settings = sheet.settings.With(wider.ranker.settings()).Then(step.Settings{
		"check": strconv.Itoa(options.Size), "check_words": strconv.Itoa(words), "seed": strconv.FormatUint(options.Seed, 10),
	})
	units := survey.Units()
	e.Log.Info().Int("sentences", len(units)).Int64("of", sheet.origin.Corpus.Sentences).Msg("parsing again, for the next-best trees")
	candidates, err := wider.rankAll(ctx, e, units)
	if err != nil {
		return nil, err
	}
	if err := sheet.draw(units, candidates, wider.ranker.calibration, options); err != nil {
		return nil, err
	}
	if len(sheet.Rows) == 0 {
		return nil, errors.New("none of the best trees has a match, so there is nothing to judge")
	}
	return sheet, nil
}

// rankAll returns the candidates of each unit.
func (s *Search) rankAll(ctx context.Context, e *env.Env, units []estimate.Unit[*tree.Sentence]) ([][]queries.Match, error) {
	const batchWords = 500 // each has 32 trees, and a stop should not wait long
	sentences := make([]*tree.Sentence, len(units))
	for i, unit := range units {
		sentences[i] = unit.Item
	}
	batches := pipeline.Through(pipeline.Values(sentences), pipeline.Batch(batchWords, func(s *tree.Sentence) int { return len(s.Words) }))
	ranked := pipeline.Through(batches, pipeline.Parallel(e.Workers, func() (func([]*tree.Sentence) ([][]queries.Match, error), error) {
		rank, err := s.newRanking()
		return func(batch []*tree.Sentence) ([][]queries.Match, error) { return rank(batch), nil }, err
	}))
	return pipeline.Collect(ctx, pipeline.Through(ranked, pipeline.Flatten[[]queries.Match]()))
}

func (sheet *Sheet) draw(sentences []estimate.Unit[*tree.Sentence], matches [][]queries.Match, calibration probable.Calibration, options CheckOptions) error {
	q := sheet.search.query
	finder, err := probable.NewFinder(q, nil)
	if err != nil {
		return err
	}
	units, byPlace := make([]estimate.Unit[[]estimate.Candidate], len(sentences)), map[int64][]queries.Match{}
	for i, sentence := range sentences {
		var candidates []estimate.Candidate
		for _, m := range matches[i] {
			candidates = append(candidates, estimate.Candidate{Probability: m.Probability, InBest: m.InBest, Variant: finder.Variant(m.Sentence, m.Nodes)})
		}
		units[i], byPlace[sentence.Place] = estimate.With(sentence, candidates), matches[i]
	}
	design, cases := estimate.Draw(units, calibration.Unseen(q.Name, units), options.Size, options.Seed)
	sheet.origin.Design, sheet.origin.Seed = design, options.Seed
	for i, c := range cases {
		sheet.Rows = append(sheet.Rows, Row{Number: i + 1, Match: byPlace[c.Place][c.Index], drawn: c})
	}
	return nil
}

// identity is the same for two searches that find the same.
func (s *Search) identity() uint32 {
	return crc32.ChecksumIEEE(fmt.Append(nil, strings.Fields(s.query.String()), s.where))
}

func (s *Search) asked() string {
	if s.query.Name != "" {
		return "@" + s.query.Name
	}
	return fmt.Sprintf("%.200s", strings.Join(strings.Fields(s.query.String()), " "))
}

func (s *Search) writeSheet(ctx context.Context, e *env.Env, out run.Output, shelf models.Shelf, options Options) error {
	if _, err := rowFormat(out, "the rows of a sheet"); err != nil {
		return err
	}
	if _, err := s.matchColumns(out.Columns, slices.Concat(s.corpus.Columns(), corpus.ContextColumns()), candidateColumns...); err != nil {
		return err
	}
	if err := errors.Join(out.Check(e), checkUnjudged(out)); err != nil {
		return err
	}
	sheet, err := s.Check(ctx, e, shelf, CheckOptions{Size: options.Check, Seed: options.Seed, Words: options.CheckWords, Context: options.Context, Reparsing: options.Reparsing})
	if err != nil {
		return err
	}
	if len(sheet.Rows) < options.Check {
		e.Log.Info().Int("rows", len(sheet.Rows)).Msg("the sheet has every candidate that was found")
	}
	if err := WriteSheet(e, out, sheet); err != nil {
		return err
	}
	e.Log.Info().Msg("write yes, no or unsure in the column verdict, from the top down; --count --checked SHEET then corrects the counts")
	return nil
}
