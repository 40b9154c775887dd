package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	oraclecmd "github.com/crossbranch/crossbranch/stages/internal/oracle"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// Oracle writes a row for each sentence and oracle, or for the paper's three
// oracles if none is given. The format is TSV unless out names another table format.
func (j *Job) Oracle(ctx context.Context, in Input, out Output, oracles []oracle.Oracle) error {
	return oraclecmd.Run(ctx, j.newEnv(), in, run.Output(out), oracles)
}

// OracleStep returns the step of [Job.Oracle], for [RunRows].
func (j *Job) OracleStep(oracles ...oracle.Oracle) Step[stats.Row] {
	return oraclecmd.Step(j.Log, oracles, false)
}
