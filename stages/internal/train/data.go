package train

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/tree"
)

func readDev(ctx context.Context, e *env.Env, in corpus.Input, training Options) ([]*tree.Sentence, error) {
	dev := in
	dev.Paths, dev.Tags = []string{training.Dev}, training.DevTags
	if name, _, ok := strings.Cut(in.Split, ":"); ok {
		dev.Split = name + ":dev"
		if slices.Equal(dev.Paths, in.Paths) {
			dev.Tags = cmp.Or(dev.Tags, in.Tags)
		}
	}
	if in.Tags != "" && dev.Tags == "" {
		e.Log.Warn().Msg("the model learns from predicted tags but is chosen with gold ones; --dev-tags gives the development trees theirs")
	}
	trees, _, err := ReadTreebank(ctx, e, dev)
	return trees, err
}

// cutDev takes a fraction of the trees, evenly from the first to the last.
func cutDev(trees []*tree.Sentence, fraction float64) (rest, dev []*tree.Sentence, err error) {
	for i, s := range trees {
		if len(dev) < int(float64(i+1)*fraction+1e-9) {
			dev = append(dev, s)
		} else {
			rest = append(rest, s)
		}
	}
	if len(dev) == 0 || len(rest) == 0 {
		return nil, nil, usage.Errorf("--dev-fraction %v of %d trees leaves none on one side", fraction, len(trees))
	}
	return rest, dev, nil
}

func readTraining(ctx context.Context, e *env.Env, job *train.Job, in corpus.Input, training Options) (err error) {
	if in, err = likeStart(e.Log, in, job.Init); err != nil {
		return err
	}
	if job.Train, job.Heads, err = ReadTreebank(ctx, e, in); err != nil {
		return err
	}
	if job.Language = in.Language; job.Language == "" {
		job.Language = GuessLanguage(e.Log, job.Train)
	}
	if training.Dev == "" {
		job.Train, job.Dev, err = cutDev(job.Train, training.DevFraction)
	} else {
		job.Dev, err = readDev(ctx, e, in, training)
	}
	if err != nil {
		return err
	}
	for _, path := range training.Extra { // one by one, since each may have its own head scheme
		extra := in
		extra.Paths, extra.Tags, extra.Split, extra.Exclude = []string{path}, "", "", nil
		trees, _, err := ReadTreebank(ctx, e, extra)
		if err != nil {
			return err
		}
		job.Extra = append(job.Extra, trees...)
	}
	for _, path := range training.Partial {
		sentences, err := readPartial(ctx, e, in, path)
		if err != nil {
			return err
		}
		job.Partial = append(job.Partial, sentences...)
	}
	sources := slices.Concat(in.Paths, training.Extra, training.Partial)
	if training.Init != "" {
		sources = append(sources, training.Init)
	}
	if training.Vectors != "" {
		e.Protected.Add(training.Vectors)
		sources = append(sources, training.Vectors)
		job.Vectors, err = vectors.Read(training.Vectors, formats.ReadOptions{Notify: corpus.Options(in, e.Log).Notify})
	}
	for _, source := range sources { // a model is shared, and its maker's folders are private
		job.Sources = append(job.Sources, filepath.Base(source))
	}
	return err
}

// likeStart has trees read with the head rules and the language of the model that
// training starts from, unless the input names others.
func likeStart(log zerolog.Logger, in corpus.Input, start []byte) (corpus.Input, error) {
	if start == nil {
		return in, nil
	}
	model, err := parser.Decode(start)
	if err != nil {
		return in, err
	}
	info := model.Info()
	in.Language = cmp.Or(in.Language, info.Language)
	switch _, unknown := headrules.Load(info.Heads); {
	case info.Heads == "":
	case in.Heads == "" && unknown != nil:
		log.Warn().Msgf("the model to start from has the head rules %s, which are not here; --heads names their file", info.Heads)
	case in.Heads == "":
		log.Info().Str("scheme", info.Heads).Msg("keeping the model's head rules")
		in.Heads = info.Heads
	case in.Heads != info.Heads && unknown == nil:
		log.Warn().Msgf("the model to start from has %s heads, and must unlearn them for --heads %s", info.Heads, in.Heads)
	}
	return in, nil
}

func readPartial(ctx context.Context, e *env.Env, like corpus.Input, path string) ([]*tree.Sentence, error) {
	if like.RemovePunctuation {
		return nil, usage.Errorf("--partial counts on all the words, so it takes no --remove-punctuation")
	}
	in := corpus.Input{Paths: []string{path}, ReadOptions: like.ReadOptions, SkipBad: like.SkipBad}
	in.From, in.Arcs, in.MinLength, in.MaxLength = "", true, like.MinLength, like.MaxLength
	reader, err := corpus.Read(ctx, e, in, corpus.Use{DropTrees: true, Given: corpus.GivenEither})
	if err != nil {
		return nil, err
	}
	sentences, err := pipeline.Collect(ctx, reader.Sentences())
	if err == nil && len(sentences) == 0 {
		err = fmt.Errorf("%s: no sentences to train with", path)
	}
	return slices.DeleteFunc(sentences, func(s *tree.Sentence) bool {
		if !in.SkipBad {
			return false // training refuses a contradiction
		}
		conflict := parser.CheckGiven(s)
		if conflict != nil {
			e.Log.Warn().Msgf("skipped %v", corpus.Fault(s, conflict))
		}
		return conflict != nil
	}), err
}

// ReadTreebank reads all of an input, which must not be empty.
func ReadTreebank(ctx context.Context, e *env.Env, in corpus.Input) (trees []*tree.Sentence, headScheme string, err error) {
	reader, err := corpus.Read(ctx, e, in, corpus.Use{})
	if err != nil {
		return nil, "", err
	}
	trees, err = pipeline.Collect(ctx, reader.Sentences())
	if err == nil && len(trees) == 0 {
		err = fmt.Errorf("%s: no trees to train with", strings.Join(in.Paths, ", "))
	}
	// A table's heads are given, but it may say which rules gave them.
	if headScheme = reader.Findings()["heads"]; strings.Contains(headScheme, ",") {
		headScheme = reader.HeadScheme()
	}
	return trees, headScheme, err
}

// GuessLanguage returns the code of a treebank's language, or nothing.
func GuessLanguage(log zerolog.Logger, sentences []*tree.Sentence) string {
	const sample = 2000
	var guesser text.Guesser
	for _, s := range sentences[:min(len(sentences), sample)] {
		guesser.Add(s)
	}
	if guesser.Language() == text.Unknown {
		log.Warn().Msg("the treebank's language is not recognised; --lang names it")
		return ""
	}
	log.Info().Str("lang", guesser.Language()).Msg("language recognised (--lang names another)")
	return guesser.Language()
}
