package stages

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
	"github.com/crossbranch/crossbranch/tree"
)

// Training says what [Job.Train] makes of a treebank.
type Training struct {
	// Dev chooses the best epoch. It is read as the treebank is, and with a
	// split it gives that split's dev part.
	Dev     string
	DevTags string // a file whose tags replace Dev's

	Extra   []string // more trees, of which each epoch takes a sample
	Vectors string

	Config    string   // a built-in name or a file; empty for the default
	Overrides []string // KEY=VALUE
	Seed      uint64
	Jackknife int       // folds in which to replace the tags with predicted ones
	Engine    nn.Engine // nil for the fast one
}

// taggerConfig is what jackknifing trains.
const taggerConfig = "tagger"

// Train keeps the best model so far at out.Path, and resumes an earlier run of
// the same job.
func (j *Job) Train(ctx context.Context, in Input, training Training, out Output) error {
	config, err := train.LoadConfig(cmp.Or(training.Config, train.DefaultConfig), training.Overrides...)
	if err != nil {
		return usage.Errorf("%w", err)
	}
	if err := training.check(in, out, config); err != nil {
		return err
	}
	job := train.Job{Config: config, Seed: training.Seed, Output: out.Path, Overwrite: out.Overwrite, Workers: j.workers(), Engine: training.Engine}
	if err := j.readTraining(ctx, &job, in, training); err != nil {
		return err
	}
	j.protect(training.Config)
	if err := errors.Join(j.checkOutput(out), checkWritable(out.Path)); err != nil {
		return err
	}
	if training.Jackknife > 0 {
		if err := j.jackknife(ctx, job, training.Jackknife); err != nil {
			return err
		}
	}
	return j.runTraining(ctx, job)
}

func (t Training) check(in Input, out Output, config train.Config) error {
	switch {
	case t.Dev == "":
		return usage.Errorf("--dev must name the trees by which to choose the best model")
	case out.isStream():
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

func (j *Job) readTraining(ctx context.Context, job *train.Job, in Input, training Training) (err error) {
	if job.Train, err = j.readTreebank(ctx, in); err != nil {
		return err
	}
	job.Heads = j.recorded()["heads"]
	if job.Language = in.Language; job.Language == "" {
		job.Language = j.guessLanguage(job.Train)
	}
	dev := in
	dev.Paths, dev.Tags = []string{training.Dev}, training.DevTags
	if name, _, ok := strings.Cut(in.Split, ":"); ok {
		if dev.Split = name + ":dev"; slices.Equal(dev.Paths, in.Paths) {
			dev.Tags = cmp.Or(dev.Tags, in.Tags)
		}
	}
	if in.Tags != "" && dev.Tags == "" {
		j.Log.Warn().Msg("the model learns from predicted tags but is chosen with gold ones; --dev-tags gives the development trees theirs")
	}
	if job.Dev, err = j.readTreebank(ctx, dev); err != nil {
		return err
	}
	for _, path := range training.Extra { // one by one, since each may have its own head scheme
		extra := in
		extra.Paths, extra.Tags, extra.Split, extra.Exclude = []string{path}, "", "", nil
		trees, err := j.readTreebank(ctx, extra)
		if err != nil {
			return err
		}
		job.Extra = append(job.Extra, trees...)
	}
	sources := slices.Concat(in.Paths, training.Extra)
	if training.Vectors != "" {
		j.protect(training.Vectors)
		sources = append(sources, training.Vectors)
		job.Vectors, err = vectors.Read(training.Vectors, formats.ReadOptions{Notify: j.readOptions(in).Notify})
	}
	for _, source := range sources { // a model is shared, and its maker's folders are private
		job.Sources = append(job.Sources, filepath.Base(source))
	}
	return err
}

func (j *Job) readTreebank(ctx context.Context, in Input) ([]*tree.Sentence, error) {
	source, err := j.Read(in)
	if err != nil {
		return nil, err
	}
	trees, err := pipeline.Collect(ctx, source)
	if err == nil && len(trees) == 0 {
		err = fmt.Errorf("%s: no trees to train with", strings.Join(in.Paths, ", "))
	}
	return trees, err
}

func (j *Job) guessLanguage(sentences []*tree.Sentence) string {
	const sample = 2000
	var guesser text.Guesser
	for _, s := range sentences[:min(len(sentences), sample)] {
		guesser.Add(s)
	}
	if guesser.Language() == text.Unknown {
		j.Log.Warn().Msg("the treebank's language is not recognised; --lang names it")
		return ""
	}
	j.Log.Info().Str("lang", guesser.Language()).Msg("language recognised (--lang names another)")
	return guesser.Language()
}

func (j *Job) jackknife(ctx context.Context, job train.Job, folds int) (err error) {
	if job.Config, err = train.LoadConfig(taggerConfig); err != nil {
		return err
	}
	job.Report = func(e train.Epoch) {
		if e.Number == job.Config.Epochs() {
			j.Log.Info().Float64("tags", twoDecimals(e.Dev.Tags)).Msgf("trained one of %d taggers", folds+1)
		}
	}
	return train.Jackknife(ctx, job, folds)
}

func (j *Job) runTraining(ctx context.Context, job train.Job) error {
	checkpoint := train.CheckpointPath(job.Output)
	hasCheckpoint := func() bool { _, err := os.Stat(checkpoint); return err == nil }
	if hasCheckpoint() && !job.Overwrite {
		j.Log.Info().Str("checkpoint", checkpoint).Msg("resuming after the last finished epoch")
	}
	j.Log.Info().Int("sentences", len(job.Train)).Int("extra", len(job.Extra)).Int("dev", len(job.Dev)).
		Int("epochs", job.Config.Epochs()).Int("restarts", job.Config.Restarts()).Msg("training")
	const steps = 1_000_000 // stand in for the bytes that a meter counts
	meter, done := progress.New(steps), int64(0)
	job.Progress = func(share float64, words int) {
		meter.AddBytes(int64(share*steps) - done)
		meter.AddSentence(words)
		done = int64(share * steps)
	}
	job.Report = j.logEpoch
	stop := func() {}
	if j.Terminal != nil { // elsewhere the epochs' lines show the progress
		stop = meter.Show(j.Terminal, j.Log)
	}
	result, err := train.Run(ctx, job)
	stop()
	if err != nil && ctx.Err() != nil && hasCheckpoint() {
		return fmt.Errorf("%w; %s is the best model so far, and the same command resumes", err, job.Output)
	}
	if err != nil {
		return err
	}
	best := result.Model.Info().Training
	j.Log.Info().Int("restart", best.Restart).Int("epoch", best.Epoch).Float64("f1", twoDecimals(best.Dev.F1)).
		Float64("disc_f1", twoDecimals(best.Dev.DiscF1)).Str("model", job.Output).Msg("trained")
	return nil
}

func (j *Job) logEpoch(e train.Epoch) {
	line := j.Log.Info().Int("restart", e.Restart).Int("epoch", e.Number).Float64("loss", math.Round(e.Loss*1e4)/1e4).
		Float64("f1", twoDecimals(e.Dev.F1)).Float64("disc_f1", twoDecimals(e.Dev.DiscF1)).Float64("tags", twoDecimals(e.Dev.Tags))
	if e.Dev.Functions > 0 {
		line.Float64("functions", twoDecimals(e.Dev.Functions))
	}
	line.Int("words_per_second", int(float64(e.Words)/max(e.Time.Seconds(), 1e-9))).Bool("best", e.Best).Msg("epoch")
}

func twoDecimals(score float64) float64 { return math.Round(score*100) / 100 }
