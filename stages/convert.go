package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/stages/internal/convert"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// Convert writes the input's sentences in another format. If out names none, it
// is discbracket, tagged or tokens: the first that suits the first sentence.
func (j *Job) Convert(ctx context.Context, in Input, out Output) error {
	return convert.Run(ctx, j.newEnv(), in, run.Output(out))
}
