package pipeline

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// itemsPerWorker is how far workers may run ahead of the oldest unfinished
// item: far enough that one slow item leaves none of them idle for long.
const itemsPerWorker = 4

// A task is an item and the place for its result.
type task[In, Out any] struct {
	item   In
	result chan<- Out
}

// Parallel returns a stage that is like [Map], but works on several items at
// once. Results keep the order of the input, and only a few items per worker
// are in flight, however slow one of them or the next step is.
//
// Each of the workers, at least one, calls newWorker when it gets its first
// item, so the function returned may own state that is not safe to share.
func Parallel[In, Out any](workers int, newWorker func() (func(In) (Out, error), error)) Stage[In, Out] {
	workers = max(workers, 1)
	return func(ctx context.Context, in <-chan In, out chan<- Out) error {
		group, ctx := errgroup.WithContext(ctx)
		tasks := make(chan task[In, Out], workers)
		results := make(chan (<-chan Out), workers*itemsPerWorker) // in input order

		group.Go(func() error {
			defer close(tasks)
			defer close(results)
			return Each(ctx, in, func(item In) error {
				result := make(chan Out, 1)
				if err := Send(ctx, results, result); err != nil {
					return err
				}
				return Send(ctx, tasks, task[In, Out]{item, result})
			})
		})
		for range workers {
			group.Go(func() error { return work(ctx, tasks, newWorker) })
		}
		group.Go(func() error {
			return Each(ctx, results, func(result <-chan Out) error {
				select {
				case value := <-result:
					return Send(ctx, out, value)
				case <-ctx.Done():
					return context.Cause(ctx)
				}
			})
		})
		return group.Wait()
	}
}

func work[In, Out any](ctx context.Context, tasks <-chan task[In, Out], newWorker func() (func(In) (Out, error), error)) error {
	var f func(In) (Out, error)
	return Each(ctx, tasks, func(t task[In, Out]) (err error) {
		if f == nil {
			if f, err = newWorker(); err != nil {
				return err
			}
		}
		value, err := f(t.item)
		if err == nil {
			t.result <- value
		}
		return err
	})
}
