// Package train makes a parser's model from a treebank.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/cpus"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
	"github.com/crossbranch/crossbranch/tree"
)

// A Job says what to train. The same job gives the same model on the same kind
// of processor, with any number of workers.
type Job struct {
	Config Config
	Seed   uint64

	// The trees, with their heads marked. Every epoch takes all of Train and a
	// sample of Extra; Dev chooses the epoch and the restart.
	Train, Extra, Dev []*tree.Sentence
	Vectors           *vectors.Table // pretrained; may be nil

	// Partial has sentences of which only what is Given is known. Every epoch takes
	// a sample, and has the best model so far complete their trees.
	Partial []*tree.Sentence

	// Init, if not nil, is the file of a model to start from. LoadConfigFor gives
	// a config that fits it. It is scored first, as epoch 0, and is the result if
	// no epoch does as well.
	Init []byte
	// Encoder says where the config's pretrained encoder comes from.
	Encoder parser.EncoderSource

	// These are recorded in the model.
	Language, Heads string
	Licence         string
	Sources         []string

	// Output, if not empty, is a file that always holds the best model so far.
	// A checkpoint beside it lets the same job resume after its last finished
	// epoch, unless Overwrite is set.
	Output    string
	Overwrite bool

	Workers int       // 0 for every CPU granted
	Engine  nn.Engine // nil for the fast one

	// Progress, if not nil, hears after every batch of the share of the job that
	// is done and of the batch's words. Report hears of every epoch.
	Progress func(share float64, words int)
	Report   func(Epoch)
	// Skipped, if not nil, hears of each tree that is too large to learn from.
	Skipped func(error)
}

func (job *Job) workers() int { return cmp.Or(max(job.Workers, 0), cpus.Granted()) }

// An Epoch is the outcome of one pass.
type Epoch struct {
	Restart, Number int // from 1; Number is 0 for the model to start from
	Words           int
	Loss            float64       // of the transitions, per word
	Time            time.Duration // of learning, without the scoring
	Dev             parser.Scores
	Unscored        bool // score_every has passed over it, and Dev is empty
	Best            bool // so far
}

// A Result is the model with the best F1 on the development trees.
type Result struct {
	Model *parser.Model
	File  []byte
}

// A trainer is a running Job.
type trainer struct {
	Job
	settings *settings
	corpus   *corpus
	files    *pretrained.Files // nil without a pretrained encoder

	best      []byte // the file of the best model so far
	bestF1    float64
	bestCount int // how often it has changed
}

// Run trains a model.
func Run(ctx context.Context, job Job) (Result, error) {
	if job.Config == (Config{}) {
		return Result{}, errors.New("the job has no config: use LoadConfig")
	}
	job.Workers, job.Engine = job.workers(), cmp.Or(job.Engine, nn.Fast())
	stored, err := job.readCheckpoint()
	if err != nil {
		return Result{}, err
	}
	corpus, err := newCorpus(&job)
	if err != nil {
		return Result{}, err
	}
	t := &trainer{Job: job, settings: &job.Config.settings, corpus: corpus}
	if t.settings.Pretrained != "" {
		if err := t.openEncoder(ctx); err != nil {
			return Result{}, err
		}
	}
	if t.narrows() {
		if err := t.narrowEncoder(ctx); err != nil {
			return Result{}, err
		}
	}
	saved := t.newCheckpoint()
	t.Vectors = nil // the corpus has the distinct ones
	l, done, err := saved.resume(stored)
	if err == nil && stored == nil && job.Init != nil {
		err = t.scoreStart(ctx)
	}
	for err == nil {
		if err = l.finish(ctx, done, saved); err != nil || l.restart+1 == t.settings.Restarts {
			break
		}
		l, err = t.newLearner(l.restart + 1)
		done = 0
	}
	if err != nil {
		return Result{}, err
	}
	model, err := parser.Decode(t.best)
	return Result{model, t.best}, errors.Join(err, saved.remove())
}

// finish runs a restart's epochs after those that are done.
func (l *learner) finish(ctx context.Context, done int, saved checkpoint) error {
	for epoch := done; epoch < l.settings.Epochs; epoch++ {
		outcome, err := l.learnAndScore(ctx, epoch)
		if err != nil {
			return err
		}
		if err := saved.write(l, epoch+1); err != nil {
			return err
		}
		if l.Report != nil {
			l.Report(outcome)
		}
	}
	return nil
}

func (l *learner) learnAndScore(ctx context.Context, epoch int) (Epoch, error) {
	start := time.Now()
	words, loss, err := l.epoch(ctx, epoch)
	if err != nil {
		return Epoch{}, err
	}
	outcome := Epoch{Restart: l.restart + 1, Number: epoch + 1, Words: words, Loss: loss / float64(words), Time: time.Since(start)}
	if !l.settings.scores(epoch) {
		outcome.Unscored = true
		return outcome, nil
	}
	stored, err := l.average.Store()
	if err != nil {
		return outcome, err
	}
	// What is scored has been through the file, and so is just what a user gets.
	file, err := l.encode(stored, outcome)
	if err != nil {
		return outcome, err
	}
	if outcome.Dev, err = l.score(ctx, file); err != nil {
		return outcome, err
	}
	// A tie goes to the later epoch, which matters where dev is tiny.
	if outcome.Best = outcome.Dev.F1 >= l.bestF1; !outcome.Best {
		return outcome, nil
	}
	if file, err = l.encode(stored, outcome); err != nil {
		return outcome, err
	}
	return outcome, l.keepBest(file, outcome.Dev.F1)
}

func (t *trainer) keepBest(file []byte, f1 float64) error {
	t.best, t.bestF1, t.bestCount = file, f1, t.bestCount+1
	return t.writeBest()
}

func (t *trainer) writeBest() error {
	if t.Output == "" {
		return nil
	}
	return atomicfile.WriteFile(t.Output, t.best)
}

// encode returns the file of a stored network, with what is known of its epoch.
func (l *learner) encode(file *tensorfile.File, epoch Epoch) ([]byte, error) {
	info, err := json.Marshal(parser.Info{
		Tagger: l.average.Tagger, Functions: l.average.Functions,
		Lemmas: l.average.Lemmas, Secondary: l.average.Secondary, Beam: l.settings.DefaultBeam,
		Language: l.Language, Licence: l.Licence, Heads: l.Heads, Config: l.Config.String(),
		Training: parser.Training{
			Sources: l.Sources, Sentences: len(l.corpus.train) + len(l.corpus.extra), Words: countWords(l.corpus.train) + countWords(l.corpus.extra),
			Seed: l.Seed, Engine: l.Engine.Name(), Restart: epoch.Restart, Epoch: epoch.Number, Dev: epoch.Dev,
		},
	})
	if err != nil {
		return nil, err
	}
	file.Metadata[network.InfoKey] = string(info)
	return file.Encode()
}
