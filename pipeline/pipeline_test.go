package pipeline

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var errBroken = errors.New("broken")

// counting sends 0, 1, 2 and so on for ever, and keeps sent up to date.
func counting(sent *atomic.Int64) Source[int] {
	return func(ctx context.Context, out chan<- int) error {
		for i := 0; ; i++ {
			if err := Send(ctx, out, i); err != nil {
				return err
			}
			sent.Add(1)
		}
	}
}

func each[In, Out any](workers int, f func(In) (Out, error)) Stage[In, Out] {
	return Parallel(workers, func() (func(In) (Out, error), error) { return f, nil })
}

func TestOrderIsKept(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.IntRange(0, 20), 0, 300).Draw(t, "items")
		workers := rapid.IntRange(0, 9).Draw(t, "workers")
		limit := rapid.IntRange(0, 50).Draw(t, "limit")
		dawdle := each(workers, func(batch []int) ([]int, error) {
			for range batch[0] {
				runtime.Gosched()
			}
			return batch, nil
		})
		stage := Chain(Chain(Batch(limit, func(n int) int { return n }), dawdle), Flatten[int]())
		got, err := Collect(context.Background(), Through(Values(items), stage))
		if err != nil || !slices.Equal(got, items) {
			t.Fatalf("got %v, %v", got, err)
		}
	})
}

func TestAnErrorAnywhereIsReportedAndNeverLooksLikeTheEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := rapid.IntRange(0, 3).Draw(t, "step")
		at := rapid.IntRange(0, 200).Draw(t, "at")
		check := func(here int) func(int) (int, error) {
			return func(n int) (int, error) {
				if here == step && n == at {
					return 0, errBroken
				}
				return n, nil
			}
		}
		source := From(func(yield func(int, error) bool) {
			for n := 0; yield(check(0)(n)); n++ {
				runtime.Gosched()
			}
		})
		stage := Chain(Map(check(1)), each(rapid.IntRange(1, 5).Draw(t, "workers"), check(2)))
		next := 0
		var sinkErr error
		err := Run(context.Background(), Through(source, stage), func(ctx context.Context, in <-chan int) error {
			sinkErr = Each(ctx, in, func(n int) error {
				if n != next {
					return errors.New("an item is missing")
				}
				next++
				_, err := check(3)(n)
				return err
			})
			return sinkErr
		})
		if !errors.Is(err, errBroken) || !errors.Is(sinkErr, errBroken) {
			t.Fatalf("Run gave %v and the sink saw %v", err, sinkErr)
		}
	})
}

func TestAStallBoundsWhatIsRead(t *testing.T) {
	for _, slow := range []string{"item", "sink"} {
		synctest.Test(t, func(t *testing.T) {
			const workers = 3
			ctx, cancel := context.WithCancelCause(t.Context())
			var sent, worked atomic.Int64
			stage := each(workers, func(n int) (int, error) {
				if slow == "item" && n == 0 {
					<-ctx.Done()
				}
				worked.Add(1)
				return n, nil
			})
			done := make(chan error)
			go func() {
				done <- Run(ctx, Through(counting(&sent), stage), ForEach(func(int) error {
					<-ctx.Done()
					return nil
				}))
			}()
			synctest.Wait()
			if limit := int64(2*linkCapacity + workers*itemsPerWorker + 3); sent.Load() > limit {
				t.Errorf("slow %s: %d items read, want at most %d", slow, sent.Load(), limit)
			}
			if worked.Load() < workers*itemsPerWorker {
				t.Errorf("slow %s: the other workers stopped after %d items", slow, worked.Load())
			}
			cancel(errBroken)
			if err := <-done; !errors.Is(err, errBroken) {
				t.Errorf("slow %s: got %v, want the cause of cancellation", slow, err)
			}
		})
	}
}

func TestAStepMayFinishEarly(t *testing.T) {
	firstOnly := func(ctx context.Context, in <-chan int, out chan<- int) error { return Send(ctx, out, <-in) }
	source := Through(Through(counting(new(atomic.Int64)), each(2, func(n int) (int, error) { return n + 7, nil })), firstOnly)
	if got, err := Collect(t.Context(), source); err != nil || !slices.Equal(got, []int{7}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWorkersOwnTheirState(t *testing.T) {
	var made atomic.Int64
	stage := Parallel(4, func() (func(int) (int, error), error) {
		made.Add(1)
		var busy atomic.Bool
		return func(n int) (int, error) {
			if busy.Swap(true) {
				return 0, errors.New("shared")
			}
			runtime.Gosched()
			busy.Store(false)
			return n, nil
		}, nil
	})
	if _, err := Collect(t.Context(), Through(Values(make([]int, 500)), stage)); err != nil || made.Load() > 4 {
		t.Errorf("%d workers made, error %v", made.Load(), err)
	}

	stage = Parallel(4, func() (func(int) (int, error), error) { return nil, errBroken })
	if _, err := Collect(t.Context(), Through(Values([]int{1}), stage)); !errors.Is(err, errBroken) {
		t.Errorf("got %v from a worker that cannot start", err)
	}
}

func TestBatchFillsUpButDoesNotWaitForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stalls := func(ctx context.Context, out chan<- int) error {
			err := Values([]int{1, 2, 3, 4, 5})(ctx, out)
			<-ctx.Done()
			return err
		}
		var got [][]int
		err := Run(t.Context(), Through(stalls, Batch(3, func(int) int { return 1 })), func(_ context.Context, in <-chan []int) error {
			got = append(got, <-in, <-in)
			return nil
		})
		if err != nil || !slices.EqualFunc(got, [][]int{{1, 2, 3}, {4, 5}}, slices.Equal) {
			t.Errorf("got %v, %v", got, err)
		}
	})
}
