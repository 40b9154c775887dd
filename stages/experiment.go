package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/stages/internal/experiment"
)

// ExperimentOptions say which experiment runs, and where.
type ExperimentOptions = experiment.Options

// ExperimentNames lists the built-in experiments.
func ExperimentNames() []string { return experiment.Names() }

// Experiment trains, parses and scores those models of a grid that are in the
// input's shard and not yet finished, and prints the table. Once every model is
// finished it also writes the table. Of in, only the ways of reading apply.
func (j *Job) Experiment(ctx context.Context, in Input, options ExperimentOptions) error {
	return experiment.Do(ctx, j.newEnv(), in, options)
}
