// Package train makes a parser's model from a treebank.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"runtime"
	"time"

	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/network"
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

	// These are recorded in the model.
	Language, Heads string
	Sources         []string

	// Output, if not empty, is a file that always holds the best model so far.
	// A checkpoint beside it lets the same job resume after its last finished
	// epoch, unless Overwrite is set.
	Output    string
	Overwrite bool

	Workers int       // 0 for every CPU
	Engine  nn.Engine // nil for the fast one

	// Progress, if not nil, hears after every batch of the share of the job that
	// is done and of the batch's words. Report hears of every epoch.
	Progress func(share float64, words int)
	Report   func(Epoch)
}

// An Epoch is the outcome of one pass.
type Epoch struct {
	Restart, Number int // from 1
	Words           int
	Loss            float64       // of the transitions, per word
	Time            time.Duration // of learning, without the scoring
	Dev             parser.Scores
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
	best     Result
}

// Run trains a model.
func Run(ctx context.Context, job Job) (Result, error) {
	if job.Config == (Config{}) {
		return Result{}, errors.New("the job has no config: use LoadConfig")
	}
	job.Workers, job.Engine = cmp.Or(max(job.Workers, 0), runtime.GOMAXPROCS(0)), cmp.Or(job.Engine, nn.Fast())
	corpus, err := newCorpus(&job)
	if err != nil {
		return Result{}, err
	}
	t := &trainer{Job: job, settings: &job.Config.settings, corpus: corpus}
	saved := t.newCheckpoint()
	t.Vectors = nil // the corpus has the distinct ones
	l, epoch, err := saved.resume()
	for ; err == nil; epoch++ {
		if epoch == t.settings.Epochs {
			if l.restart+1 == t.settings.Restarts {
				return t.best, saved.remove()
			}
			if l, err = t.newLearner(l.restart + 1); err != nil {
				break
			}
			epoch = 0
		}
		var outcome Epoch
		if outcome, err = l.learnAndScore(ctx, epoch); err == nil {
			err = saved.write(l, epoch+1)
		}
		if err == nil && t.Report != nil {
			t.Report(outcome)
		}
	}
	return Result{}, err
}

func (l *learner) learnAndScore(ctx context.Context, epoch int) (Epoch, error) {
	start := time.Now()
	words, loss, err := l.epoch(ctx, epoch)
	if err != nil {
		return Epoch{}, err
	}
	outcome := Epoch{Restart: l.restart + 1, Number: epoch + 1, Words: words, Loss: loss / float64(words), Time: time.Since(start)}
	// What is scored has been through the file, and so is just what a user gets.
	candidate, err := l.snapshot(outcome)
	if err != nil {
		return outcome, err
	}
	if outcome.Dev, err = l.score(ctx, candidate.Model); err != nil {
		return outcome, err
	}
	// A tie goes to the later epoch, which matters where dev is tiny.
	if outcome.Best = l.best.Model == nil || outcome.Dev.F1 >= l.best.Model.Info().Training.Dev.F1; !outcome.Best {
		return outcome, nil
	}
	if l.best, err = l.snapshot(outcome); err != nil {
		return outcome, err
	}
	return outcome, l.writeBest()
}

func (t *trainer) writeBest() error {
	if t.Output == "" {
		return nil
	}
	return atomicfile.WriteFile(t.Output, t.best.File)
}

func (l *learner) snapshot(epoch Epoch) (result Result, err error) {
	info, err := json.Marshal(parser.Info{
		Tagger: l.average.Tagger, Functions: l.average.Functions,
		Language: l.Language, Heads: l.Heads, Config: l.Config.String(),
		Training: parser.Training{
			Sources: l.Sources, Sentences: len(l.Train) + len(l.Extra), Words: countWords(l.corpus.train) + countWords(l.corpus.extra),
			Seed: l.Seed, Engine: l.Engine.Name(), Restart: epoch.Restart, Epoch: epoch.Number, Dev: epoch.Dev,
		},
	})
	if err != nil {
		return result, err
	}
	file, err := l.average.Store()
	if err != nil {
		return result, err
	}
	file.Metadata[network.InfoKey] = string(info)
	if result.File, err = file.Encode(); err != nil {
		return result, err
	}
	result.Model, err = parser.Decode(result.File)
	return result, err
}
