package stages

import (
	"context"

	statscmd "github.com/crossbranch/crossbranch/stages/internal/stats"
)

// StatsOptions say what [Job.Measure] measures and writes.
type StatsOptions = statscmd.Options

// Statistics are what [Job.Measure] finds. Their Print writes them as the stats command does.
type Statistics = statscmd.Result

// Measure returns the swap statistics of treebanks, parses, oracle rows or the
// folders of earlier runs, which it reads once.
func (j *Job) Measure(ctx context.Context, in Input, options StatsOptions) (Statistics, error) {
	return statscmd.Run(ctx, j.newEnv(), in, options)
}

// Stats prints what [Job.Measure] returns.
func (j *Job) Stats(ctx context.Context, in Input, options StatsOptions) error {
	statistics, err := j.Measure(ctx, in, options)
	if err != nil {
		return err
	}
	return statistics.Print(j.newEnv().Stdout, options.JSON)
}
