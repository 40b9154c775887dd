package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/stages/internal/corpus"
)

// Index builds or updates the index of the input's trees, which every later search
// of those files uses. It lies beside them, in a folder that can be deleted at no loss.
// A run that was stopped goes on where it was.
func (j *Job) Index(ctx context.Context, in Input) error {
	e := j.newEnv()
	c, err := corpus.Open(ctx, e, in)
	if err != nil {
		return err
	}
	return c.Index(ctx, e)
}

// Index is [Job.Index] for a corpus that is open. Searches may go on meanwhile.
func (c *Corpus) Index(ctx context.Context) error { return c.corpus.Index(ctx, c.job.sharedEnv()) }

// IsIndexed reports whether an index has all of the corpus as it is now.
func (c *Corpus) IsIndexed() bool { return c.corpus.IsIndexed() }
