package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Read returns a source of the input's sentences, in order and transformed,
// which is to be run once. A missing file or a wrong option is reported now.
func (j *Job) Read(in Input) (pipeline.Source[*tree.Sentence], error) {
	reader, err := corpus.Read(context.Background(), j.sharedEnv(), in, corpus.Use{})
	if err != nil {
		return nil, err
	}
	return pipeline.Through(reader.Sentences(), step.Mark[*tree.Sentence](reader.Metadata)), nil
}

// Stage returns a stage that does the steps on the job's workers, and passes the
// sentences on in the order that they came.
func (j *Job) Stage(steps ...SentenceStep) pipeline.Stage[*tree.Sentence, *tree.Sentence] {
	all := step.Chain(steps...)
	mark := step.Mark[*tree.Sentence](func() step.Settings { return all.Settings })
	return pipeline.Chain(step.Stage(all, j.newEnv().Workers), mark)
}

// Write stores the sentences of source in a file or on standard output, where
// the format is discbracket unless out names another. A table records the
// settings of each [Job.Read] and [Job.Stage] that source is made of.
func (j *Job) Write(ctx context.Context, source pipeline.Source[*tree.Sentence], out Output) error {
	ctx, trail := step.NewTrail(ctx)
	return run.WriteSentences(ctx, j.sharedEnv(), source, run.Output(out), trail.Settings)
}

// sharedEnv is for calls that have only the Job in common, so that none writes over
// what another reads.
func (j *Job) sharedEnv() *env.Env {
	e := j.newEnv()
	e.Protected = &j.read
	return e
}
