package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/train"
)

// Training says what [Job.Train] makes of a treebank.
type Training = train.Options

// Train keeps the best model so far at out.Path, and resumes an earlier run of
// the same job.
func (j *Job) Train(ctx context.Context, in Input, training Training, out Output) error {
	return train.Run(ctx, j.newEnv(), in, training, run.Output(out), j.models())
}
