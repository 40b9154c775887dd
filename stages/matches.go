package stages

import (
	"context"
	"iter"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/search"
	"github.com/crossbranch/crossbranch/tree"
)

// A Search is a query on a corpus. It is safe for concurrent use. Each method that
// takes a context goes through the corpus anew, and stops when that is done.
type Search struct {
	job    *Job
	search *search.Search
}

type (
	// A Match is a Sentence and the Nodes in its tree that a query has bound.
	Match = queries.Match

	// Counts are how often a query matches: a Count in Rows for each value of By.
	Counts = search.Counts

	// A Count has some Values, and their Matches, Sentences, Words and Share.
	Count = search.Count
)

// Search compiles a query for the corpus. A fault in its text is a *query.SyntaxError.
func (c *Corpus) Search(q Query) (*Search, error) {
	s, err := search.New(c.job.sharedEnv(), c.corpus, q)
	if err != nil {
		return nil, err
	}
	return &Search{job: c.job, search: s}, nil
}

// String returns the query's text, with its names and macros replaced.
func (s *Search) String() string { return s.search.Query().String() }

// Syntax returns the query's language, as it was named or recognised.
func (s *Search) Syntax() query.Syntax { return s.search.Query().Syntax() }

// Names has what columns call each of a match's Nodes. It is empty for a node that
// the query leaves unnamed, unless it names none.
func (s *Search) Names() []string {
	names := make([]string, len(s.search.Query().Names()))
	for _, node := range s.search.Query().Shown() {
		names[node.Place] = node.Name
	}
	return names
}

// Columns names those that a named query brings, such as "variant".
func (s *Search) Columns() []string { return s.search.Query().OwnColumns() }

// Values returns what a match has in some columns, named as [Search.Count] takes them.
func (s *Search) Values(match Match, columns ...string) ([]tree.Field, error) {
	chosen, err := s.search.Columns(columns)
	var values []tree.Field
	for _, column := range chosen {
		values = append(values, column.Field(match.Sentence, match.Nodes))
	}
	return values, err
}

// Where returns the search for those matches that have a value in a column, such as
// those of one row of Counts.
func (s *Search) Where(column, value string) (*Search, error) {
	narrower, err := s.search.Where(column, value)
	if err != nil {
		return nil, err
	}
	return &Search{job: s.job, search: narrower}, nil
}

// Matches yields them in order as they are found, up to the first error.
func (s *Search) Matches(ctx context.Context) iter.Seq2[Match, error] {
	return yielding(func(take func(Match) error) error { return s.search.Each(ctx, s.job.sharedEnv(), take) })
}

// Count counts the matches by some columns: the corpus's, the query's own, "order",
// features of nodes such as "v.lemma", or relations such as "distance(host,clause)".
func (s *Search) Count(ctx context.Context, by ...string) (*Counts, error) {
	return s.search.Count(ctx, s.job.sharedEnv(), by)
}

// Sample draws size matches, each as likely as any other, in the order of the corpus.
func (s *Search) Sample(ctx context.Context, size int, seed uint64) ([]Match, error) {
	return s.search.Sample(ctx, s.job.sharedEnv(), size, seed)
}

// WriteMatches stores a search's matches as [Job.Search] does. The options say only what
// is written: they have no query, and ask for no candidates.
func (j *Job) WriteMatches(ctx context.Context, s *Search, out Output, options SearchOptions) error {
	e := j.newEnv()
	e.Protected = &s.job.read
	return s.search.Write(ctx, e, run.Output(out), options)
}

// WriteCounts stores counts as a table, or prints them if out names no format.
func (j *Job) WriteCounts(counts *Counts, out Output) error {
	return search.WriteCounts(j.sharedEnv(), run.Output(out), counts)
}
