package stages

import (
	"context"
	"io"

	"github.com/crossbranch/crossbranch/stages/internal/serve"
)

// Serve answers requests, as docs/serve.md describes them, on the job's standard
// output. It gives each one's arguments and standard input to handle, with a job
// whose results, log and progress go into the answer. Those jobs share their
// models, so each loads once. A request may change the working directory.
func (j *Job) Serve(ctx context.Context, requests io.Reader, handle func(ctx context.Context, job *Job, args []string, stdin io.Reader) error) error {
	return serve.Run(ctx, requests, j.newEnv().Stdout, func(ctx context.Context, call serve.Call) error {
		job := &Job{Log: call.Log, Stdout: call.Stdout, Terminal: call.Terminal, Workers: j.Workers, Models: j.Models, shared: j.loaded()}
		return handle(ctx, job, call.Args, call.Stdin)
	})
}
