package stages

import (
	"context"
	"io"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// ParseOptions say which parser runs, and how.
type ParseOptions struct {
	Model string // a model's file; empty for the built-in Dutch one
	parser.Options
}

// Parser returns a stage that parses sentences on the job's workers, and passes
// them on in the order that they came.
func (j *Job) Parser(model *parser.Model, options parser.Options) pipeline.Stage[*tree.Sentence, *tree.Sentence] {
	parse := pipeline.Parallel(j.workers(), newParseWorker(model, options))
	return pipeline.Chain(pipeline.Chain(batchSentences(), parse), pipeline.Flatten[*tree.Sentence]())
}

func newParseWorker(model *parser.Model, options parser.Options) func() (worker[*tree.Sentence], error) {
	return func() (worker[*tree.Sentence], error) {
		p, err := model.NewParser(options)
		return func(batch []*tree.Sentence) ([]*tree.Sentence, error) {
			p.Parse(batch)
			return batch, nil
		}, err
	}
}

// Parse parses the input, whose language is the model's unless it names one.
// If out names no format, trees are drawn on a terminal, and are discbracket
// elsewhere.
func (j *Job) Parse(ctx context.Context, in Input, out Output, options ParseOptions) error {
	t, fit, err := j.parseTask(&in, out, options)
	if err != nil {
		return err
	}
	if out.isStdout() && out.To == "" && isTerminal(j.stdout()) {
		t.encoder = drawingEncoder()
	}
	if err := t.run(ctx, j, in, out); err != nil {
		return err
	}
	fit.report()
	return nil
}

// parseTask loads the model, and sets up the input for it.
func (j *Job) parseTask(in *Input, out Output, options ParseOptions) (t task[*tree.Sentence], fit *modelFit, err error) {
	format, err := out.format("discbracket")
	if err != nil {
		return t, nil, err
	}
	model, err := j.loadModel(options.Model)
	if err != nil {
		return t, nil, err
	}
	if err := j.recordParser(model, options.Options); err != nil {
		return t, nil, err
	}
	if options.Retag && in.Tags != "" {
		return t, nil, usage.Errorf("--retag would drop the tags that --tags gives: choose one")
	}
	if (options.KBest > 1 || options.Confidence) && !tableFormats[format.Name] {
		j.Log.Warn().Msg("only tables hold alternatives and confidence: write parquet, arrow, jsonl or tsv")
	}
	fit = newModelFit(j.Log, model, in.Language, options.Retag)
	if in.Language == "" {
		in.Language = model.Info().Language
	}
	in.dropTrees, in.knowsTag = true, model.KnowsTag
	return task[*tree.Sentence]{
		name:      "parse",
		inspect:   fit.inspect,
		newWorker: newParseWorker(model, options.Options),
		encoder:   sentenceEncoder(format),
	}, fit, nil
}

func (j *Job) loadModel(path string) (*parser.Model, error) {
	if path == "" {
		return parser.Decode(dutch.Model)
	}
	j.protect(path)
	return parser.Load(path)
}

// recordParser checks the options, and records all that shapes a parse.
func (j *Job) recordParser(model *parser.Model, options parser.Options) error {
	p, err := model.NewParser(options)
	if err != nil {
		return usage.Errorf("%w", err)
	}
	j.record("heads", model.Info().Heads)
	for name, value := range p.Settings() {
		j.record(name, value)
	}
	return nil
}

func drawingEncoder() encoder[*tree.Sentence] {
	return encoder[*tree.Sentence]{newWriter: func(w io.Writer, _ formats.WriteOptions) (writer[*tree.Sentence], error) {
		return draw.NewTextWriter(w, Drawing{}.options(w)), nil
	}}
}
