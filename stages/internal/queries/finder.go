package queries

import (
	"fmt"
	"sync/atomic"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/tree"
)

// A Finder runs a query for the workers of one run, and keeps what they have to report.
type Finder struct {
	Query *query.Query

	log              zerolog.Logger
	matches, stopped atomic.Int64
}

// maxNamed is how many sentences past the limit are logged one by one.
const maxNamed = 20

// NewFinder returns a Finder that reports to log.
func NewFinder(log zerolog.Logger, q *query.Query) *Finder { return &Finder{Query: q, log: log} }

// NewWorker returns a function for one goroutine that finds a sentence's matches.
// Where the query explodes it says so, finds none, and reports that it is not whole.
func (f *Finder) NewWorker() func(*tree.Sentence) (matches []query.Match, whole bool, err error) {
	matcher := f.Query.NewMatcher()
	return func(s *tree.Sentence) ([]query.Match, bool, error) {
		if s.Root == nil {
			return nil, false, corpus.Fault(s, corpus.ErrNoTree)
		}
		matches, err := matcher.Find(s)
		if err != nil && f.stopped.Add(1) <= maxNamed {
			f.log.Warn().Msgf("not searched: %v", corpus.Fault(s, err))
		}
		f.AddMatches(len(matches))
		return matches, err == nil, nil
	}
}

// AddMatches counts some that were found by other means.
func (f *Finder) AddMatches(count int) {
	if count > 0 {
		f.matches.Add(int64(count))
	}
}

// Matches counts those found so far.
func (f *Finder) Matches() int64 { return f.matches.Load() }

// Warnings tell of the sentences that were left out.
func (f *Finder) Warnings() []string {
	if stopped := f.stopped.Load(); stopped > 0 {
		return []string{fmt.Sprintf("left out, as the query went past its limit there: sentences=%d", stopped)}
	}
	return nil
}
