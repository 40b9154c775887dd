package train

import (
	"context"
	"errors"
	"slices"
)

// gaugedWords are enough to rank an encoder's units.
const gaugedWords = 8000

// narrows reports whether the job is to drop some of the encoder's feed-forward units.
func (t *trainer) narrows() bool {
	start := t.corpus.start
	return t.settings.Pretrained != "" && t.settings.InnerShare > 0 && (start == nil || start.InnerShare == 0)
}

// narrowEncoder keeps the units that matter most to the model that training starts from.
func (t *trainer) narrowEncoder(ctx context.Context) error {
	if t.corpus.start == nil {
		return errors.New("inner_share needs a model to start from, which shows the units that a parser uses")
	}
	l, err := t.newLearner(0)
	if err != nil {
		return err
	}
	whole := l.network.Adapted
	transformer, err := whole.ForTraining(t.files)
	if err != nil {
		return err
	}
	runner, reader, rng := l.runners[0], transformer.NewReader(whole), l.random(-1)
	runner.Encoder = reader
	gauge, examples := whole.NewGauge(reader), slices.Concat(t.corpus.train, t.corpus.extra)
	shuffle(examples, rng)
	sample := cutByWords(examples, gaugedWords)[0]
	for _, chunk := range cutByWords(sample, max(t.settings.BatchWords/t.settings.Chunks, 1)) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		runner.Tape.Reset(rng)
		runner.Loss(chunk)
		runner.Tape.Backward()
		gauge.Add()
	}
	t.corpus.given.Base = gauge.Keep(t.settings.InnerShare)
	return nil
}
