// Package stages runs steps on corpora, and holds crossbranch's commands.
//
// A [Step] works on sentences: it parses, tags, transforms or filters them, or
// does what a program wants. [Job.Run] takes an input through steps to an output,
// on all workers, in shards if asked, and so that an interrupted run resumes. The
// commands are such runs.
//
// A stage that has to see all sentences in order fits between [Job.Read] and
// [Job.Write], with package pipeline.
package stages

import (
	"io"
	"os"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/cpus"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
)

// A Job says where its runs log and print, and what they may use. Each run has
// its own settings, so one Job serves any number of them. The zero value logs
// nothing, and uses standard output and every granted CPU.
type Job struct {
	Log      zerolog.Logger
	Stdout   io.Writer // where results go that have no file
	Terminal io.Writer // where a progress bar goes; if nil, progress is logged
	Workers  int

	// Models has the contents of model files by name, for the commands to choose
	// from. A language's fast model is named by its code, as in
	// {"nl": dutch.Model}, which is also what nil stands for.
	Models map[string][]byte

	read     env.Protected // by Read, so that Write does not replace them
	lastLine env.LastLine
	cache    models.Cache
	shared   *models.Cache // under Serve, in place of cache
}

// ErrUsage is what errors.Is finds in the error for a wrong option, or for
// options that do not go together.
var ErrUsage = usage.Err

// newEnv returns the surroundings of one run.
func (j *Job) newEnv() *env.Env {
	e := &env.Env{Log: j.Log, Stdout: j.Stdout, Terminal: j.Terminal, Workers: j.Workers, Protected: new(env.Protected), LastLine: &j.lastLine}
	if e.Stdout == nil {
		e.Stdout = os.Stdout
	}
	if e.Workers < 1 {
		e.Workers = cpus.Granted()
	}
	return e
}
