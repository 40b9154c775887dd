package pipeline

import (
	"context"
	"time"
)

// Map returns a stage that sends f(item) for each item.
func Map[In, Out any](f func(In) (Out, error)) Stage[In, Out] {
	return func(ctx context.Context, in <-chan In, out chan<- Out) error {
		return Each(ctx, in, func(item In) error {
			result, err := f(item)
			if err != nil {
				return err
			}
			return Send(ctx, out, result)
		})
	}
}

// Filter returns a stage that passes on the items that keep accepts.
func Filter[T any](keep func(T) bool) Stage[T, T] {
	return func(ctx context.Context, in <-chan T, out chan<- T) error {
		return Each(ctx, in, func(item T) error {
			if !keep(item) {
				return nil
			}
			return Send(ctx, out, item)
		})
	}
}

// batchPatience is how long the first item of a batch waits for the rest.
const batchPatience = 100 * time.Millisecond

// Batch returns a stage that groups items until their weights add up to limit.
// When items come slowly, as from a keyboard, it sends smaller batches rather
// than hold them back.
func Batch[T any](limit int, weight func(T) int) Stage[T, []T] {
	return func(ctx context.Context, in <-chan T, out chan<- []T) error {
		return Each(ctx, in, func(first T) error {
			return Send(ctx, out, fill(ctx, in, []T{first}, limit-weight(first), weight))
		})
	}
}

// fill adds items to batch until there is no room, no patience or no input.
func fill[T any](ctx context.Context, in <-chan T, batch []T, room int, weight func(T) int) []T {
	ctx, cancel := context.WithTimeout(ctx, batchPatience)
	defer cancel()
	for room > 0 {
		select {
		case item, open := <-in:
			if !open {
				return batch
			}
			batch = append(batch, item)
			room -= weight(item)
		case <-ctx.Done():
			return batch
		}
	}
	return batch
}

// Flatten returns a stage that sends the items of each batch one by one.
func Flatten[T any]() Stage[[]T, T] {
	return func(ctx context.Context, in <-chan []T, out chan<- T) error {
		return Each(ctx, in, func(batch []T) error { return Values(batch)(ctx, out) })
	}
}
