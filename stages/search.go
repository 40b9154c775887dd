package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/search"
)

// Query says what to look for in trees. docs/queries.md has the languages.
type Query = queries.Choice

// SearchOptions say what [Job.Search] looks for, and what it writes.
type SearchOptions = search.Options

// Search finds a query's matches in the input's trees. A table gets a row for each
// match, a format of trees each matching sentence, and an output that names no
// format a concordance.
func (j *Job) Search(ctx context.Context, in Input, out Output, options SearchOptions) error {
	return search.Run(ctx, j.newEnv(), in, run.Output(out), options, j.shelf())
}

// SearchStep returns the step that keeps the sentences in which q has a match.
func (j *Job) SearchStep(q *query.Query) SentenceStep { return search.Step(j.Log, q) }

// ListQueries prints the named queries, or the text of the one that q names.
func (j *Job) ListQueries(q Query) error { return queries.List(j.newEnv().Stdout, q) }

// A NamedQuery has a name, a description, and a text for each scheme.
type NamedQuery = queries.Named

// NamedQueries returns the built-in queries and those of q.Named, by name.
func NamedQueries(q Query) ([]NamedQuery, error) { return queries.All(q) }
