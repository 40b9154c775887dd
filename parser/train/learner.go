package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
)

// A learner is one restart: a network on its way from its first weights.
type learner struct {
	*trainer
	restart int

	network *network.Network
	average *network.Network // what is scored and kept; network itself without averaging
	adam    *nn.Adam

	// One of each for every chunk of a batch.
	runners []*network.Runner
	tapes   []*nn.Tape

	// Only with a pretrained encoder.
	transformer *pretrained.Transformer
	outputs     sync.Map // of a frozenEncoder
}

const (
	averageEvery  = 8  // batches
	sentenceWords = 20 // gradients are scaled to a sentence of this length, which clip refers to
)

func (t *trainer) newLearner(restart int) (l *learner, err error) {
	l = &learner{trainer: t, restart: restart}
	if l.network, err = l.firstNetwork(); err != nil {
		return nil, err
	}
	l.average = l.network
	if t.settings.Averaging > 0 {
		if l.average, err = l.firstNetwork(); err != nil {
			return nil, err
		}
	}
	l.adam = nn.NewAdam(t.Engine, &l.network.Params, float64(t.settings.Clip))
	for range t.settings.Chunks {
		runner := network.NewRunner(l.network, nn.NewTrainingTape(t.learningEngine(), &l.network.Params))
		runner.Noise = t.settings.Noise
		l.runners, l.tapes = append(l.runners, runner), append(l.tapes, runner.Tape)
	}
	return l, nil
}

func (l *learner) firstNetwork() (*network.Network, error) {
	c := l.corpus
	n, err := network.New(c.architecture, c.vocabulary, c.given)
	if err != nil {
		return nil, err
	}
	n.Params.Initialise(l.random(-1))
	if c.start != nil {
		n.Inherit(c.start)
	}
	return n, nil
}

// learningEngine returns a new engine for the forward and backward passes.
func (t *trainer) learningEngine() nn.Engine {
	if t.settings.Rounded && t.onFastEngine() && nn.Int8IsFaster() {
		return nn.Narrow.Engine()
	}
	return t.Engine.Fork()
}

// random returns a generator that depends only on the seed and the epoch, so that
// a resumed run draws the same numbers as an unbroken one.
func (l *learner) random(epoch int) *rand.Rand {
	return rand.New(rand.NewPCG(l.Seed, uint64(l.restart)<<32|uint64(epoch+1)))
}

// epoch makes one pass, and returns its words and the loss of the actions.
func (l *learner) epoch(ctx context.Context, epoch int) (words int, loss float64, err error) {
	s, rng := l.settings, l.random(epoch)
	completed, err := l.drawPartial(ctx, epoch, rng)
	if err != nil {
		return 0, 0, err
	}
	examples := l.corpus.draw(s, epoch, completed, rng)
	if err := l.chooseEncoders(epoch); err != nil {
		return 0, 0, err
	}
	batches := slices.Collect(slices.Chunk(chunks(examples, max(s.BatchWords/s.Chunks, 1), rng), s.Chunks))
	for i, batch := range batches {
		if ctx.Err() != nil {
			return 0, 0, context.Cause(ctx)
		}
		loss += l.findGradients(batch, rng)
		done := float64(i+1) / float64(len(batches))
		norm := l.adam.Step(l.tapes[:len(batch)], sentenceWords/float32(s.BatchWords), s.rate(epoch, done), l.Workers)
		if math.IsNaN(norm) || math.IsInf(norm, 0) {
			return 0, 0, errors.New("training has diverged: lower learning_rate")
		}
		if left := len(batches) - 1 - i; s.Averaging > 0 && left%averageEvery == 0 {
			l.average.Params.Blend(&l.network.Params, min(1, averageEvery/(s.Averaging*float32(len(batches)))))
		}
		if l.Progress != nil {
			progress := (float64(epoch) + done) / float64(s.Epochs)
			l.Progress((float64(l.restart)+progress)/float64(s.Restarts), countWords(slices.Concat(batch...)))
		}
	}
	return countWords(examples), loss, nil
}

func (l *learner) findGradients(batch []chunk, rng *rand.Rand) (loss float64) {
	losses := make([]float64, len(batch))
	var group errgroup.Group
	group.SetLimit(l.Workers)
	for i, examples := range batch {
		noise := rand.New(rand.NewPCG(rng.Uint64(), rng.Uint64()))
		group.Go(func() error {
			l.tapes[i].Reset(noise)
			losses[i] = l.runners[i].Loss(examples).Actions
			l.tapes[i].Backward()
			return nil
		})
	}
	_ = group.Wait() // nothing fails
	for _, part := range losses {
		loss += part
	}
	return loss
}
