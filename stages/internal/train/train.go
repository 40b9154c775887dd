// Package train is the train command.
package train

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// Options say what Job.Train makes of a treebank.
type Options struct {
	// Dev chooses the best epoch. It is read as the treebank is, and with a
	// split it gives that split's dev part.
	Dev     string
	DevTags string // a file whose tags replace Dev's
	// DevFraction, in place of Dev, is the share of the treebank that is held out.
	DevFraction float64

	Extra   []string // more trees, of which each epoch takes a sample
	Partial []string // sentences with only some heads or phrases, of which it takes one too
	Vectors string
	Init    string // a model to start from: a file, or a name in Job.Models
	// Encoder is the pretrained encoder: a Hugging Face name or a folder. With Init
	// it is the folder that has that model's encoder.
	Encoder string
	Licence string // is recorded in the model

	Config    string   // a built-in name or a file; empty for the default
	Overrides []string // KEY=VALUE
	Seed      uint64
	Jackknife int       // folds in which to replace the tags with predicted ones
	Engine    nn.Engine // nil for the fast one
}

// TaggerConfig is what jackknifing trains.
const TaggerConfig = "tagger"

// Run keeps the best model so far at out.Path, and resumes an earlier run of
// the same job.
func Run(ctx context.Context, e *env.Env, in corpus.Input, training Options, out run.Output, named models.Set) (err error) {
	job := train.Job{
		Seed: training.Seed, Licence: training.Licence, Output: out.Path, Overwrite: out.Overwrite, Workers: e.Workers, Engine: training.Engine,
		Encoder: parser.EncoderSource{Progress: progress.Downloads(e.Terminal, e.Log)},
		Skipped: func(err error) { e.Log.Warn().Msgf("left out: %v", err) },
	}
	if training.Init != "" {
		e.Protected.Add(training.Init)
		if job.Init, err = named.File(training.Init); err != nil {
			return err
		}
		job.Encoder.Folder = training.Encoder
	}
	if job.Config, err = training.config(job.Init); err != nil {
		return usage.Errorf("%w", err)
	}
	if err := training.check(in, out, job.Config); err != nil {
		return err
	}
	if err := readTraining(ctx, e, &job, in, training); err != nil {
		return err
	}
	e.Protected.Add(training.Config)
	if err := errors.Join(out.Check(e), checkWritable(out.Path)); err != nil {
		return err
	}
	if training.Jackknife > 0 {
		if err := jackknife(ctx, e, job, training.Jackknife); err != nil {
			return err
		}
	}
	return runTraining(ctx, e, job)
}

func (t Options) config(start []byte) (train.Config, error) {
	if start != nil {
		return train.LoadConfigFor(start, t.Config, t.Overrides...)
	}
	if t.Encoder == "" {
		return train.LoadConfig(cmp.Or(t.Config, train.DefaultConfig), t.Overrides...)
	}
	return train.LoadConfig(cmp.Or(t.Config, train.AccurateConfig), append([]string{`pretrained="` + t.Encoder + `"`}, t.Overrides...)...)
}

func (t Options) check(in corpus.Input, out run.Output, config train.Config) error {
	switch {
	case t.Dev == "" && t.DevFraction == 0:
		return usage.Errorf("--dev must name the trees by which to choose the best model, or --dev-fraction cut them from the treebank")
	case t.Dev != "" && t.DevFraction != 0, t.Dev == "" && t.DevTags != "":
		return usage.Errorf("--dev-fraction takes the place of --dev and --dev-tags")
	case !(t.DevFraction >= 0 && t.DevFraction < 1):
		return usage.Errorf("--dev-fraction must be between 0 and 1, such as 0.1")
	case t.Init != "" && t.Vectors != "":
		return usage.Errorf("--init keeps its model's word vectors, so it takes no --vectors")
	case out.IsStream():
		return usage.Errorf("-o must name a file for the model")
	case t.Jackknife == 1:
		return usage.Errorf("--jackknife needs at least 2 folds")
	case config.Tagger() && (t.Jackknife > 0 || in.Tags != "" || t.DevTags != ""):
		return usage.Errorf("this config learns to tag from the treebank; predicted tags are for one with tagger=false, such as -c paper")
	}
	return nil
}

// checkWritable fails now rather than after the first epoch.
func checkWritable(path string) error {
	file, err := atomicfile.Create(path)
	if err == nil {
		file.Discard()
	}
	return err
}

func jackknife(ctx context.Context, e *env.Env, job train.Job, folds int) (err error) {
	if job.Config, err = train.LoadConfig(TaggerConfig); err != nil {
		return err
	}
	job.Report = func(epoch train.Epoch) {
		if epoch.Number == job.Config.Epochs() {
			e.Log.Info().Float64("tags", TwoDecimals(epoch.Dev.Tags)).Msgf("trained one of %d taggers", folds+1)
		}
	}
	return train.Jackknife(ctx, job, folds)
}

func runTraining(ctx context.Context, e *env.Env, job train.Job) error {
	checkpoint := train.CheckpointPath(job.Output)
	hasCheckpoint := func() bool { _, err := os.Stat(checkpoint); return err == nil }
	if hasCheckpoint() && !job.Overwrite {
		e.Log.Info().Str("checkpoint", checkpoint).Msg("resuming after the last finished epoch")
	}
	e.Log.Info().Int("sentences", len(job.Train)).Int("extra", len(job.Extra)).Int("partial", len(job.Partial)).Int("dev", len(job.Dev)).
		Int("epochs", job.Config.Epochs()).Int("restarts", job.Config.Restarts()).Msg("training")
	const steps = 1_000_000 // stand in for the bytes that a meter counts
	meter, done := progress.New(steps), int64(0)
	job.Progress = func(share float64, words int) {
		meter.AddBytes(int64(share*steps) - done)
		meter.AddSentences(1, words)
		meter.Finish(1, words)
		done = int64(share * steps)
	}
	job.Report = func(epoch train.Epoch) {
		if epoch.Number == 0 {
			e.Log.Info().Float64("f1", TwoDecimals(epoch.Dev.F1)).Float64("disc_f1", TwoDecimals(epoch.Dev.DiscF1)).Msg("the model to start from")
		} else {
			LogEpoch(e.Log, epoch)
		}
	}
	stop := func() {}
	if e.Terminal != nil { // elsewhere the epochs' lines show the progress
		stop = meter.Show(e.Terminal, e.Log)
	}
	result, err := train.Run(ctx, job)
	stop()
	if err != nil && ctx.Err() != nil && hasCheckpoint() {
		return fmt.Errorf("%w; %s is the best model so far, and the same command resumes", err, job.Output)
	}
	if err != nil {
		return err
	}
	if bytes.Equal(result.File, job.Init) {
		e.Log.Warn().Str("model", job.Output).Msg("no epoch did as well on the development trees as the model to start from, so the result is that model")
		return nil
	}
	best := result.Model.Info().Training
	e.Log.Info().Int("restart", best.Restart).Int("epoch", best.Epoch).Float64("f1", TwoDecimals(best.Dev.F1)).
		Float64("disc_f1", TwoDecimals(best.Dev.DiscF1)).Str("model", job.Output).Msg("trained")
	return nil
}

// LogEpoch logs an epoch's loss and scores.
func LogEpoch(log zerolog.Logger, e train.Epoch) {
	line := log.Info().Int("restart", e.Restart).Int("epoch", e.Number).Float64("loss", math.Round(e.Loss*1e4)/1e4)
	if !e.Unscored {
		line.Float64("f1", TwoDecimals(e.Dev.F1)).Float64("disc_f1", TwoDecimals(e.Dev.DiscF1)).Float64("tags", TwoDecimals(e.Dev.Tags))
	}
	ifScored := func(name string, score float64) {
		if score > 0 {
			line.Float64(name, TwoDecimals(score))
		}
	}
	ifScored("functions", e.Dev.Functions)
	ifScored("lemmas", e.Dev.Lemmas)
	ifScored("secondary", e.Dev.Secondary)
	line.Int("words_per_second", int(float64(e.Words)/max(e.Time.Seconds(), 1e-9))).Bool("best", e.Best).Msg("epoch")
}

// TwoDecimals rounds a score for the log.
func TwoDecimals(score float64) float64 { return math.Round(score*100) / 100 }
