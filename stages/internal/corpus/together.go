package corpus

import (
	"context"
	"sync"

	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// Together sends the next sentence of every source at once, with nil for a source
// that has ended. It stops after the first such nil, and sends nothing more when
// all end at once.
func Together(sources ...pipeline.Source[*tree.Sentence]) pipeline.Source[[]*tree.Sentence] {
	const readAhead = 64
	return func(ctx context.Context, out chan<- []*tree.Sentence) error {
		reading, stop := context.WithCancel(ctx)
		var group sync.WaitGroup
		defer group.Wait()
		defer stop()
		channels, results := make([]chan *tree.Sentence, len(sources)), make([]error, len(sources))
		for i, source := range sources {
			channels[i] = make(chan *tree.Sentence, readAhead)
			group.Go(func() {
				defer close(channels[i])
				results[i] = source(reading, channels[i])
			})
		}
		for {
			next, ended := make([]*tree.Sentence, len(sources)), 0
			for i, channel := range channels {
				next[i] = <-channel
				if next[i] != nil {
					continue
				}
				if results[i] != nil {
					return results[i]
				}
				ended++
			}
			if ended == len(sources) {
				return nil
			}
			if err := pipeline.Send(ctx, out, next); err != nil || ended > 0 {
				return err
			}
		}
	}
}
