// Package step says what a step is, and makes steps of functions and of other
// steps.
package step

import (
	"strings"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// BatchWords is the size of a worker's batch: enough to keep the parser's matrix
// products full, and little enough to keep all workers busy to the end.
const BatchWords = 4000

// Batches is a stage that groups sentences for workers.
func Batches() pipeline.Stage[*tree.Sentence, []*tree.Sentence] {
	return pipeline.Batch(BatchWords, func(s *tree.Sentence) int { return len(s.Words) })
}

// A Step makes results of sentences: other sentences, or the rows of a table.
// What it makes of one sentence must not depend on the others, since workers and
// shards each see only some.
type Step[Result any] struct {
	// Name is recorded with the output. The last step of a run of rows also
	// gives it to the table.
	Name string

	// Settings name all that shapes the results besides the input. They become a
	// table's metadata, and a data set resumes only with the same. If a later step
	// uses one of the names too, this step's gets "earlier_" in front.
	Settings map[string]string

	// NewWorker is called once for each worker, and at least once before a run
	// touches its output.
	NewWorker func() (Worker[Result], error)
}

// A Worker makes the results of a batch, and belongs to one goroutine.
type Worker[Result any] = func(batch []*tree.Sentence) ([]Result, error)

// Sentences is a step whose results are sentences, so that another can follow.
type Sentences = Step[*tree.Sentence]

// Rows returns a step that makes any number of results of each sentence.
func Rows[Row any](name string, settings Settings, rowsOf func(*tree.Sentence) ([]Row, error)) Step[Row] {
	work := func(batch []*tree.Sentence) ([]Row, error) {
		var all []Row
		for _, s := range batch {
			rows, err := rowsOf(s)
			if err != nil {
				return nil, err
			}
			all = append(all, rows...)
		}
		return all, nil
	}
	return Step[Row]{name, settings, func() (Worker[Row], error) { return work, nil }}
}

// Each returns a step that passes on the sentences for which visit, which may
// change them, reports true.
func Each(name string, settings Settings, visit func(*tree.Sentence) (keep bool, err error)) Sentences {
	work := func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
		kept := batch[:0]
		for _, s := range batch {
			keep, err := visit(s)
			if err != nil {
				return nil, err
			}
			if keep {
				kept = append(kept, s)
			}
		}
		return kept, nil
	}
	return Sentences{name, settings, func() (Worker[*tree.Sentence], error) { return work, nil }}
}

// Chain returns the step that does each of steps in turn. With none, it passes
// sentences on unchanged.
func Chain(steps ...Sentences) Sentences {
	chain := Each("", nil, func(*tree.Sentence) (bool, error) { return true, nil })
	for _, next := range steps {
		chain = Then(chain, next)
	}
	return chain
}

// Then returns the step that gives the sentences of first to second, on the same
// worker.
func Then[Result any](first Sentences, second Step[Result]) Step[Result] {
	newWorker := func() (Worker[Result], error) {
		doFirst, err := Start(first)
		if err != nil {
			return nil, err
		}
		doSecond, err := Start(second)
		if err != nil {
			return nil, err
		}
		return func(batch []*tree.Sentence) ([]Result, error) {
			batch, err := doFirst(batch)
			if err != nil || len(batch) == 0 {
				return nil, err
			}
			return doSecond(batch)
		}, nil
	}
	name := strings.Trim(first.Name+","+second.Name, ",")
	return Step[Result]{name, Settings(first.Settings).Then(second.Settings), newWorker}
}

// After returns the step that does each of earlier in turn, and then s.
func (s Step[Result]) After(earlier ...Sentences) Step[Result] { return Then(Chain(earlier...), s) }

// Failed returns a step that could not be set up. A run reports err before it
// reads or writes anything.
func Failed[Result any](name string, err error) Step[Result] {
	return Step[Result]{Name: name, NewWorker: func() (Worker[Result], error) { return nil, err }}
}

// Start makes one of the step's workers.
func Start[Result any](s Step[Result]) (Worker[Result], error) {
	if s.NewWorker == nil {
		return nil, usage.Errorf("the step %q has no NewWorker", s.Name)
	}
	return s.NewWorker()
}

// Stage runs the step on so many workers, and keeps the order.
func Stage[Result any](s Step[Result], workers int) pipeline.Stage[*tree.Sentence, Result] {
	results := pipeline.Chain(Batches(), pipeline.Parallel(workers, func() (Worker[Result], error) { return Start(s) }))
	return pipeline.Chain(results, pipeline.Flatten[Result]())
}
