package stages

import (
	"cmp"
	"context"
	"strings"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Step makes results of sentences: other sentences, or the rows of a table. It has a
// name, the settings that shape its results, and a constructor of workers.
type Step[Result any] = step.Step[Result]

// A Worker makes the results of a batch, in order. It may change the batch and
// its sentences, and since it belongs to one goroutine it may keep state.
type Worker[Result any] = step.Worker[Result]

// A SentenceStep gives sentences, so another step can follow it.
type SentenceStep = Step[*tree.Sentence]

// Run takes the input through the steps and stores the sentences that come out,
// in order. The format is discbracket unless out names another. If out is a
// folder, the same call resumes a run that has stopped.
func (j *Job) Run(ctx context.Context, in Input, out Output, steps ...SentenceStep) error {
	format, err := run.Output(out).Format(discbracket.Format)
	if err != nil {
		return err
	}
	return do(ctx, j.newEnv(), in, run.Run[*tree.Sentence]{Step: step.Chain(steps...), Output: run.Output(out), Layout: run.Sentences(format)})
}

func do[T any](ctx context.Context, e *env.Env, in Input, r run.Run[T]) (err error) {
	if r.Corpus, err = run.Open(ctx, e, in, r.Output); err != nil {
		return err
	}
	return r.Do(ctx, e)
}

// RunRows is like [Job.Run] for a step that gives rows, which are structs tagged
// as for table.RowWriter. The format is TSV unless out names another.
func RunRows[Row any](ctx context.Context, j *Job, in Input, out Output, rows Step[Row]) error {
	lastName := rows.Name[strings.LastIndex(rows.Name, ",")+1:]
	layout, err := run.Rows[Row](run.Output(out), cmp.Or(lastName, "rows"))
	if err != nil {
		return err
	}
	return do(ctx, j.newEnv(), in, run.Run[Row]{Step: rows, Output: run.Output(out), Layout: layout})
}
