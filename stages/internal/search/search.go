// Package search finds, counts and samples a query's matches in a corpus, and is the
// search command, which writes them.
package search

import (
	"context"
	"slices"
	"strconv"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Search is a query on a corpus. It is immutable, and each of its methods goes
// through the corpus anew.
type Search struct {
	corpus *corpus.Corpus
	query  *queries.Compiled
	where  []condition
	ranker *ranker // nil unless it is for candidates
}

// A condition keeps the matches that have a value in a column.
type condition struct{ column, value string }

// New compiles a query for a corpus.
func New(e *env.Env, c *corpus.Corpus, choice queries.Choice) (*Search, error) {
	q, err := queries.Compile(e, choice, c)
	if err != nil {
		return nil, err
	}
	s := &Search{corpus: c, query: q}
	_, err = s.Columns(q.OwnColumns())
	return s, err
}

// Query returns what is looked for.
func (s *Search) Query() *queries.Compiled { return s.query }

// Columns returns the columns of those names, for one goroutine.
func (s *Search) Columns(names []string) ([]queries.Column, error) {
	return s.query.Columns(names, s.corpus.Columns())
}

// Where returns the search for those matches that have a value in a column.
func (s *Search) Where(column, value string) (*Search, error) {
	if _, err := s.query.Column(column, s.corpus.Columns()); err != nil {
		return nil, err
	}
	narrower := *s
	narrower.where = append(slices.Clip(s.where), condition{column, value})
	return &narrower, nil
}

// Each calls take with each match in turn, until that returns an error.
func (s *Search) Each(ctx context.Context, e *env.Env, take func(queries.Match) error) error {
	_, err := s.seek(e, need{}).each(ctx, func(f found) error {
		for _, match := range f.matches {
			if err := take(match); err != nil {
				return err
			}
		}
		return nil
	})
	return err
}

// Sample draws size matches, each as likely as any other, in the order of the corpus.
func (s *Search) Sample(ctx context.Context, e *env.Env, size int, seed uint64) ([]queries.Match, error) {
	matches, _, err := sample(ctx, s.seek(e, need{}), size, seed)
	return matches, err
}

func sample(ctx context.Context, sc seeker, size int, seed uint64) ([]queries.Match, step.Settings, error) {
	reservoir := estimate.NewReservoir[queries.Match](size, seed)
	settings, err := sc.each(ctx, func(f found) error {
		for _, match := range f.matches {
			reservoir.Add(match)
		}
		return nil
	})
	return reservoir.Items(), settings.Then(step.Settings{"sample": strconv.Itoa(size), "seed": strconv.FormatUint(seed, 10)}), err
}

// Step keeps the sentences in which q has a match.
func Step(log zerolog.Logger, q *query.Query) step.Sentences {
	finder := queries.NewFinder(log, q)
	return step.Sentences{Name: "search", Settings: queries.Settings(q), NewWorker: func() (step.Worker[*tree.Sentence], error) {
		find := finder.NewWorker()
		return step.Start(step.Each("", nil, func(s *tree.Sentence) (bool, error) {
			matches, _, err := find(s)
			return len(matches) > 0, err
		}))
	}}
}
