package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/eval"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// EvalOptions say what [Job.Evaluate] finds beyond the totals, and how [Job.Eval] prints it.
type EvalOptions = eval.Options

// An Evaluation is what [Job.Evaluate] finds.
type Evaluation = eval.Result

// A QueryGroup is the matches of a query that have some values, with their recall and precision.
type QueryGroup = eval.QueryGroup

// Evaluate scores parses against the gold trees of the same sentences, in the
// same order.
func (j *Job) Evaluate(ctx context.Context, gold, parses Input, options EvalOptions) (Evaluation, error) {
	return eval.Run(ctx, j.newEnv(), gold, parses, options)
}

// Eval prints what [Job.Evaluate] returns.
func (j *Job) Eval(ctx context.Context, gold, parses Input, options EvalOptions) error {
	scores := run.Output(options.Scores)
	rowsOnStdout := scores.IsStdout() && (scores.Path != "" || scores.To != "")
	if rowsOnStdout && options.JSON {
		return usage.Errorf("standard output cannot take both --json and the sentences' scores: name a file for -o")
	}
	evaluation, err := j.Evaluate(ctx, gold, parses, options)
	if err != nil || rowsOnStdout {
		return err
	}
	if options.JSON {
		return eval.PrintJSON(j.newEnv().Stdout, evaluation, options)
	}
	return eval.PrintTables(j.newEnv().Stdout, evaluation, options)
}
