// Package parse is the parse command, and its steps.
package parse

import (
	"context"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/draw"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/models"
	"github.com/crossbranch/crossbranch/stages/internal/progress"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Options say which parser runs, and how.
type Options struct {
	// Model is a file, or else a name in Job.Models. If it is empty, it is the
	// fast model for the input's Language, else for the language that the first
	// input starts in, else Dutch.
	Model string
	// Encoder is a folder with the model's pretrained encoder, which is then not downloaded.
	Encoder string

	// Limit, if above 0, parses only the first so many sentences. Sample parses so many,
	// drawn with Seed, which keep their order and their numbers.
	Limit, Sample int
	Seed          uint64

	// Given is "phrases" to keep those of the input's trees, or "heads" to keep the arcs
	// of CoNLL-U. If it is empty, the input's trees are ignored.
	Given string

	parser.Options
}

// Run parses the input.
func Run(ctx context.Context, e *env.Env, in corpus.Input, out run.Output, options Options, shelf models.Shelf) error {
	r, fit, err := prepare(ctx, e, in, out, options, shelf)
	if err != nil {
		return err
	}
	if out.To == "" && out.IsTerminal(e) {
		r.Layout = draw.Layout()
	}
	if err := r.Do(ctx, e); err != nil {
		return err
	}
	fit.report()
	return nil
}

// Estimate prints how long Run would take and how much it would write.
func Estimate(ctx context.Context, e *env.Env, in corpus.Input, out run.Output, options Options, shelf models.Shelf) error {
	r, fit, err := prepare(ctx, e, in, out, options, shelf)
	if err != nil {
		return err
	}
	estimate, err := r.Estimate(ctx, e)
	if err != nil {
		return err
	}
	fit.report()
	return estimate.Print(e.Stdout)
}

// prepare loads the model, and sets up the input for it.
func prepare(ctx context.Context, e *env.Env, in corpus.Input, out run.Output, options Options, shelf models.Shelf) (r run.Run[*tree.Sentence], fit *modelFit, err error) {
	format, err := out.Format(discbracket.Format)
	if err != nil {
		return r, nil, err
	}
	if options.Retag && in.Tags != "" {
		return r, nil, usage.Errorf("--retag would drop the tags that --tags gives: choose one")
	}
	if err := checkGiven(options.Given, in); err != nil {
		return r, nil, err
	}
	in.Arcs = options.Given == corpus.GivenHeads
	c, err := run.Open(ctx, e, in, out)
	if err != nil {
		return r, nil, err
	}
	if out.Add && options.Model == "" { // new text gets the model that the old got
		options.Model = dataset.ModelOf(out.Path)
	}
	chosen, err := chooseModel(e, c, options.Model, shelf)
	if err != nil {
		return r, nil, err
	}
	model := chosen.Model
	if err := OpenEncoder(ctx, e, model, options.Encoder); err != nil {
		return r, nil, err
	}
	if (options.KBest > 1 || options.Confidence) && !format.Holds.Alternatives {
		e.Log.Warn().Msg("only tables hold alternatives and confidence: write parquet, arrow, jsonl or tsv")
	}
	fit = newModelFit(e.Log, chosen, in.Language, options.Retag)
	use := corpus.Use{
		DropTrees: true, Given: options.Given, Language: model.Info().Language, KnowsTag: model.KnowsTag,
		Limit: options.Limit, Sample: options.Sample, Seed: options.Seed,
	}
	parse := Step(e.Log, model, options.Options)
	if options.Given != "" {
		parse = withUnkept(parse, e.Log, options.Given, in.SkipBad)
	}
	return run.Run[*tree.Sentence]{
		Command: "parse",
		Notes:   chosen.notes(),
		Corpus:  c,
		Use:     use,
		Inspect: fit.inspect,
		Step:    parse,
		Output:  out,
		Layout:  run.Sentences(format),

		BatchWords: batchWords(options.KBest),
	}, fit, nil
}

// batchWords keeps down the number of trees that wait to be written.
func batchWords(trees int) int {
	const fewTrees, leastWords = 8, 500
	return max(leastWords, step.BatchWords*fewTrees/max(trees, fewTrees))
}

// OpenEncoder finds or downloads the pretrained encoder of a model that has one.
func OpenEncoder(ctx context.Context, e *env.Env, model *parser.Model, folder string) error {
	if model.Info().Encoder == nil && folder != "" {
		return usage.Errorf("--encoder is for a model with a pretrained encoder, and this one has none")
	}
	if err := model.OpenEncoder(ctx, parser.EncoderSource{Folder: folder, Progress: progress.Downloads(e.Terminal, e.Log)}); err != nil {
		return usage.Advisef("%w (--encoder names its folder)", err)
	}
	return nil
}
