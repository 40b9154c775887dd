package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/stages/internal/draw"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// Drawing says which trees [Job.Draw] draws, and how.
type Drawing = draw.Options

// Draw draws the input's trees as "text", "svg", "pdf", "png" or "tikz". A folder
// gets a file for each.
func (j *Job) Draw(ctx context.Context, in Input, drawing Drawing, out Output) error {
	return draw.Run(ctx, j.newEnv(), in, drawing, run.Output(out))
}
