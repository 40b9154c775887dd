package stages

import (
	"context"
	"iter"
	"maps"
	"slices"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/search"
	"github.com/crossbranch/crossbranch/tree"
)

// A Corpus is an input that has been listed and sampled once, and knows what it is.
// It holds no file open, and is safe for concurrent use. Its files must stay as
// they are: after a change, reading ends in formats.ErrChanged.
type Corpus struct {
	job    *Job
	corpus *corpus.Corpus
}

// Open lists the input's files and looks at their start. A corpus that comes from a
// pipe can be gone through only once, and before ctx is done.
func (j *Job) Open(ctx context.Context, in Input) (*Corpus, error) {
	c, err := corpus.Open(ctx, j.sharedEnv(), in)
	if err != nil {
		return nil, err
	}
	c.Provenance()
	return &Corpus{job: j, corpus: c}, context.Cause(ctx)
}

// Files are the paths of those that are read, in order.
func (c *Corpus) Files() (paths []string) {
	for _, file := range c.corpus.Files() {
		paths = append(paths, file.Path)
	}
	return paths
}

// Language is the code that the input names, else the one that the corpus was parsed
// with, else that of its start. It is empty if none is known.
func (c *Corpus) Language() string { return c.corpus.Language() }

// Scheme is "alpino", "negra" or "penn", by the corpus's tags, or else empty.
func (c *Corpus) Scheme() string { return c.corpus.Scheme() }

// Heads names the rules by which the heads of its sentences are marked.
func (c *Corpus) Heads() string { return c.corpus.Heads() }

// HasTrees reports whether its first sentences have any.
func (c *Corpus) HasTrees() bool {
	return slices.ContainsFunc(c.corpus.Start(), func(s *tree.Sentence) bool { return s.Root != nil })
}

// Columns name and type what the corpus says of its documents.
func (c *Corpus) Columns() []tree.Field { return c.corpus.Columns() }

// Provenance says how the trees were made, with keys such as "model" and "model_hash".
// Only Parquet and Arrow hold it. Where files differ, a value lists each of theirs.
func (c *Corpus) Provenance() map[string]string { return maps.Clone(c.corpus.Provenance()) }

// Model returns the model that parsed the corpus, by its provenance. If that one is not
// to be had, it logs so and returns the nearest of [Job.Models].
func (c *Corpus) Model() (*parser.Model, error) {
	model, doubt, err := search.Maker(c.corpus, c.job.shelf())
	if doubt != "" {
		c.job.Log.Warn().Msg(doubt)
	}
	return model, err
}

// ModelFor returns the model with which the corpus is parsed again, ready to parse. It
// refuses one that does not know the corpus's tags.
func (c *Corpus) ModelFor(ctx context.Context, with Reparsing) (*parser.Model, error) {
	return search.ModelFor(ctx, c.job.sharedEnv(), c.corpus, c.job.shelf(), with)
}

// ParseExample parses one sentence with the model of [Corpus.ModelFor], for query.FromExample.
// The tree has no functions or lemmas if the corpus has none.
func (c *Corpus) ParseExample(ctx context.Context, text string, with Reparsing) (*tree.Sentence, error) {
	return search.ParseExample(ctx, c.job.sharedEnv(), c.corpus, c.job.shelf(), with, text)
}

// Sentences yields them in order and transformed, up to the first error.
func (c *Corpus) Sentences(ctx context.Context) iter.Seq2[*tree.Sentence, error] {
	return yielding(func(take func(*tree.Sentence) error) error {
		reader, err := c.corpus.NewReader(c.job.sharedEnv(), corpus.Use{})
		if err != nil {
			return err
		}
		return pipeline.Run(ctx, reader.Sentences(), pipeline.ForEach(take))
	})
}

// A Passage is a Sentence, with those Before and After it in the same document.
type Passage = corpus.Passage

// ErrNoSentence is what errors.Is finds when a corpus lacks a sentence.
var ErrNoSentence = corpus.ErrNoSentence

// Passage fetches the sentence that has a Source and a Number, with up to around
// sentences on each side. In Parquet it goes straight there; any other file is read
// from its start.
func (c *Corpus) Passage(ctx context.Context, source string, number int64, around int) (Passage, error) {
	return c.corpus.Passage(ctx, c.job.sharedEnv(), source, number, max(around, 0))
}

// yielding makes an iterator of a function that calls take with each item, on the
// caller's goroutine.
func yielding[T any](each func(take func(T) error) error) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		stopped := false
		err := each(func(item T) error {
			if stopped = !yield(item, nil); stopped {
				return context.Canceled
			}
			return nil
		})
		if err != nil && !stopped {
			yield(*new(T), err)
		}
	}
}
