package train

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
)

// A learner is one restart: a network on its way from random weights.
type learner struct {
	*trainer
	restart int

	network *network.Network
	average *network.Network // what is scored and kept; network itself without averaging
	adam    *nn.Adam

	// One of each for every chunk of a batch.
	runners []*network.Runner
	tapes   []*nn.Tape
}

const (
	warmUpShare   = 0.02 // of training, in which the rate rises from 0
	averageEvery  = 8    // batches
	sentenceWords = 20   // gradients are scaled to a sentence of this length, which clip refers to
)

func (t *trainer) newLearner(restart int) (l *learner, err error) {
	l = &learner{trainer: t, restart: restart}
	start := func() (*network.Network, error) {
		n, err := t.corpus.newNetwork()
		if err == nil {
			n.Params.Initialise(l.random(-1))
		}
		return n, err
	}
	if l.network, err = start(); err != nil {
		return nil, err
	}
	if l.average = l.network; t.settings.Averaging > 0 {
		if l.average, err = start(); err != nil {
			return nil, err
		}
	}
	l.adam = nn.NewAdam(t.Engine, &l.network.Params, float64(t.settings.Clip))
	for range t.settings.Chunks {
		runner := network.NewRunner(l.network, nn.NewTrainingTape(t.Engine.Fork(), &l.network.Params))
		runner.Noise = t.settings.Noise
		l.runners, l.tapes = append(l.runners, runner), append(l.tapes, runner.Tape)
	}
	return l, nil
}

// random returns an epoch's own source of chance, so that a resumed run draws
// the same numbers as an unbroken one.
func (l *learner) random(epoch int) *rand.Rand {
	return rand.New(rand.NewPCG(l.Seed, uint64(l.restart)<<32|uint64(epoch+1)))
}

// epoch makes one pass, and returns its words and the loss of the actions.
func (l *learner) epoch(ctx context.Context, epoch int) (words int, loss float64, err error) {
	s, rng := l.settings, l.random(epoch)
	examples := l.corpus.draw(s, epoch, rng)
	batches := slices.Collect(slices.Chunk(chunks(examples, max(s.BatchWords/s.Chunks, 1), rng), s.Chunks))
	for i, batch := range batches {
		if ctx.Err() != nil {
			return 0, 0, context.Cause(ctx)
		}
		loss += l.findGradients(batch, rng)
		progress := (float64(epoch) + float64(i+1)/float64(len(batches))) / float64(s.Epochs)
		norm := l.adam.Step(l.tapes[:len(batch)], sentenceWords/float32(s.BatchWords), s.rate(progress), l.Workers)
		if math.IsNaN(norm) || math.IsInf(norm, 0) {
			return 0, 0, errors.New("training has diverged: lower learning_rate")
		}
		if left := len(batches) - 1 - i; s.Averaging > 0 && left%averageEvery == 0 {
			l.average.Params.Blend(&l.network.Params, min(1, averageEvery/(s.Averaging*float32(len(batches)))))
		}
		if l.Progress != nil {
			l.Progress((float64(l.restart)+progress)/float64(s.Restarts), countWords(slices.Concat(batch...)))
		}
	}
	return countWords(examples), loss, nil
}

// rate warms up, and then falls in a straight line to its final share.
func (s *settings) rate(progress float64) float32 {
	return s.LearningRate * float32(min(progress/warmUpShare, 1-progress*float64(1-s.FinalRate)))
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
