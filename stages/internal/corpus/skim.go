package corpus

import (
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A Skimmer makes something of the sentences that one worker reads, of which few need
// be built.
type Skimmer[T any] interface {
	Wish() skim.Wish

	// Take reports whether it is time to Yield. After an error from Whole, it must
	// be as if it had not been called.
	Take(*Sight) (isFull bool, err error)

	// Yield returns what it has made since the last time.
	Yield() (T, error)
}

// A Sight is a sentence as its [skim.Glance] has it, before the transforms.
type Sight struct {
	*tree.Sentence
	skim.Glance

	source  string // that the file goes by
	reshape step.Worker[*tree.Sentence]
	heads   *tree.HeadRules
	covered []stretchRead // since the last Yield, the open one last
}

// Whole returns the sentence built and transformed, or nil if it is left out.
func (s *Sight) Whole() (whole *tree.Sentence, err error) {
	if whole = s.Sentence; s.Build != nil {
		if whole, err = s.Build(whole); err != nil {
			return nil, err
		}
	}
	kept, err := s.reshape([]*tree.Sentence{whole})
	if err != nil || len(kept) == 0 {
		return nil, err
	}
	if s.heads != nil {
		s.heads.Mark(kept[0])
	}
	return kept[0], nil
}

// CanSkim reports whether no sentence's fate depends on those before it.
func (r *Reader) CanSkim() bool {
	return !r.corpus.HasStream() && !r.transform.spansFiles() && r.in.Shard.Count == 1 && r.use.Context == 0 && r.use.Given == ""
}

// Keeps reports whether the transforms leave every sentence as it is, but for its heads.
func (t Transforms) Keeps() bool { return !t.drops() && !t.RootAttach && !t.PennGaps }

func (t Transforms) drops() bool { return t.MinLength > 0 || t.MaxLength > 0 || t.RemovePunctuation }

// Before returns what a sentence must have before the transforms, for it to meet a need
// after them or to count differently.
func (t Transforms) Before(need flat.Need) flat.Need {
	switch {
	case t.drops():
		return nil
	case !t.Keeps():
		return flat.OfWords(need)
	}
	return need
}

// Skim reads on all workers, from the index where there is one, and gives what the
// skimmers make in the order of the corpus. It needs a reader that CanSkim.
func Skim[T any](r *Reader, newSkimmer func() (Skimmer[T], error)) pipeline.Source[T] {
	return WithProgress(r, func(ctx context.Context, out chan<- T) error {
		if r.heads.wantsScheme() {
			r.heads.recognise(r.corpus.headSample())
		}
		p := &planner{Reader: r, indexes: r.corpus.newIndexes(r.in), taskWords: 2 * step.BatchWords}
		err := readTasks(ctx, p, func(*Sight) (Skimmer[T], error) { return newSkimmer() }, out)
		if p.indexes.report(r.env.Log); err == nil {
			r.report()
		}
		return err
	})
}

// A harvest is what a worker has made of part of a task.
type harvest[T any] struct {
	made             T
	sentences, words int
	bytes            int64
	events           []event

	groupOf int  // the file, if the task is one of its row groups, or else -1
	isFinal bool // whether that file has a fault that ends it
}

// harvestsAhead bounds the memory of a task whose turn has not come.
const harvestsAhead = 16

func readTasks[T any](ctx context.Context, p *planner, newSkimmer func(*Sight) (Skimmer[T], error), out chan<- T) error {
	type task struct {
		spans    []span
		harvests chan<- harvest[T]
	}
	defer p.close()
	defer p.notices.close()
	workers := max(p.env.Workers, 1)
	group, ctx := errgroup.WithContext(ctx)
	tasks, inOrder := make(chan task), make(chan (<-chan harvest[T]), workers+1)
	p.send = func(spans []span) error {
		harvests := make(chan harvest[T], harvestsAhead)
		if err := pipeline.Send(ctx, inOrder, harvests); err != nil {
			return err
		}
		return pipeline.Send(ctx, tasks, task{spans, harvests})
	}
	group.Go(func() error {
		defer close(tasks)
		defer close(inOrder)
		return p.run(ctx)
	})
	for range workers {
		group.Go(func() error {
			w := &spanReader[T]{Reader: p.Reader, isRaw: p.forIndex}
			defer w.close()
			return pipeline.Each(ctx, tasks, func(t task) error {
				if err := w.start(newSkimmer); err != nil {
					return err
				}
				return w.readTask(ctx, t.spans, t.harvests)
			})
		})
	}
	group.Go(func() error { return gather(ctx, p.Reader, inOrder, out) })
	return group.Wait()
}

func gather[T any](ctx context.Context, r *Reader, inOrder <-chan (<-chan harvest[T]), out chan<- T) error {
	abandoned := -1
	return pipeline.Each(ctx, inOrder, func(harvests <-chan harvest[T]) error {
		return pipeline.Each(ctx, harvests, func(h harvest[T]) error {
			if h.groupOf >= 0 && h.groupOf == abandoned {
				return nil
			}
			if h.isFinal {
				abandoned = h.groupOf
			}
			r.meter.AddSentences(h.sentences, h.words)
			r.meter.AddBytes(h.bytes)
			r.meter.Finish(h.sentences, h.words)
			err := pipeline.Send(ctx, out, h.made)
			for i := 0; err == nil && i < len(h.events); i++ {
				err = h.events[i]()
			}
			return err
		})
	})
}
