// Package pipeline composes typed sources, stages and sinks that run at the
// same time and talk over channels.
//
// Nothing runs until [Run]. Every channel is bounded, so a slow step holds
// back the steps before it instead of filling memory. The first error cancels
// all steps and is the one reported, and Run returns only when every goroutine
// has ended.
//
// A step of one's own is a function of type [Source], [Stage] or [Sink]. It
// uses [Send] and [Each], which give up when the pipeline is cancelled, and
// never closes a channel.
package pipeline

import (
	"context"
	"iter"
	"sync"
)

// A Source sends items to out until it has no more.
type Source[T any] func(ctx context.Context, out chan<- T) error

// A Stage turns the items of in into items for out.
type Stage[In, Out any] func(ctx context.Context, in <-chan In, out chan<- Out) error

// A Sink takes the items of in.
type Sink[T any] func(ctx context.Context, in <-chan T) error

// linkCapacity is how many items may wait between two steps: enough that
// small items do not cost a goroutine switch each, and few enough for large ones.
const linkCapacity = 8

// Run sends the items of source to sink. If sink returns nil before its input
// ends, source is stopped and that is no error.
func Run[T any](ctx context.Context, source Source[T], sink Sink[T]) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)

	link := make(chan T, linkCapacity)
	var running sync.WaitGroup
	running.Go(func() {
		// Cancel before closing, so that the sink cannot take a failure for
		// the end of its input.
		defer close(link)
		if err := source(ctx, link); err != nil {
			cancel(err)
		}
	})
	finished := &sinkFinished{}
	if err := sink(ctx, link); err != nil {
		cancel(err)
	}
	cancel(finished)
	running.Wait()

	if cause := context.Cause(ctx); cause != error(finished) { //nolint:errorlint // identity tells this Run from an outer one
		return cause
	}
	return nil
}

// sinkFinished is why a source is stopped when nothing has gone wrong.
type sinkFinished struct{ _ byte } // not empty, so that each has its own address

func (*sinkFinished) Error() string { return "the rest of the pipeline has finished" }

// Through returns the source whose items are what stage makes of source's.
func Through[In, Out any](source Source[In], stage Stage[In, Out]) Source[Out] {
	return func(ctx context.Context, out chan<- Out) error {
		return Run(ctx, source, func(ctx context.Context, in <-chan In) error {
			return stage(ctx, in, out)
		})
	}
}

// Chain returns the stage that runs first and then second.
func Chain[In, Mid, Out any](first Stage[In, Mid], second Stage[Mid, Out]) Stage[In, Out] {
	return func(ctx context.Context, in <-chan In, out chan<- Out) error {
		source := func(ctx context.Context, mid chan<- Mid) error { return first(ctx, in, mid) }
		return Through(source, second)(ctx, out)
	}
}

// Send sends item, unless the pipeline is cancelled first.
func Send[T any](ctx context.Context, out chan<- T, item T) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	select {
	case out <- item:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Each calls f with each item of in. It returns nil only if the input came to
// its proper end.
func Each[T any](ctx context.Context, in <-chan T, f func(T) error) error {
	for {
		select {
		case item, open := <-in:
			if !open || ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := f(item); err != nil {
				return err
			}
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// From returns a source of items, which ends at their first error.
func From[T any](items iter.Seq2[T, error]) Source[T] {
	return func(ctx context.Context, out chan<- T) error {
		for item, err := range items {
			if err != nil {
				return err
			}
			if err := Send(ctx, out, item); err != nil {
				return err
			}
		}
		return nil
	}
}

// Values returns a source of the elements of items.
func Values[T any](items []T) Source[T] {
	return func(ctx context.Context, out chan<- T) error {
		for _, item := range items {
			if err := Send(ctx, out, item); err != nil {
				return err
			}
		}
		return nil
	}
}

// ForEach returns a sink that calls f with each item.
func ForEach[T any](f func(T) error) Sink[T] {
	return func(ctx context.Context, in <-chan T) error { return Each(ctx, in, f) }
}

// Collect runs source and returns all its items.
func Collect[T any](ctx context.Context, source Source[T]) ([]T, error) {
	var items []T
	err := Run(ctx, source, ForEach(func(item T) error {
		items = append(items, item)
		return nil
	}))
	if err != nil {
		return nil, err
	}
	return items, nil
}
