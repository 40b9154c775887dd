package stages

import (
	"context"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/parse"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/tree"
)

// ParseOptions say which parser runs, and how.
type ParseOptions = parse.Options

// Parse parses the input, whose language is the model's unless it names one.
// If out names no format, trees are drawn on a terminal, and are discbracket
// elsewhere.
func (j *Job) Parse(ctx context.Context, in Input, out Output, options ParseOptions) error {
	return parse.Run(ctx, j.newEnv(), in, run.Output(out), options, j.shelf())
}

// Estimate prints how long Parse would take and how much it would write, going
// by a sample from the start of the input. It leaves the output alone.
func (j *Job) Estimate(ctx context.Context, in Input, out Output, options ParseOptions) error {
	return parse.Estimate(ctx, j.newEnv(), in, run.Output(out), options, j.shelf())
}

// ParseStep returns the step that gives each sentence a tree, in place of any
// that it has. It is the step of [Job.Parse].
func (j *Job) ParseStep(model *parser.Model, options parser.Options) SentenceStep {
	return parse.Step(j.Log, model, options)
}

// TagStep returns the step that fills in the tags, morphologies and lemmas that words
// lack, or with Retag all of them. It leaves trees as they are.
func (j *Job) TagStep(model *parser.Model, options parser.Options) SentenceStep {
	return parse.TagStep(j.Log, model, options)
}

// Parser returns a stage that parses sentences on the job's workers, and passes
// them on in the order that they came.
//
// Deprecated: Use [Job.ParseStep]. With [Job.Run] it can shard and resume, and
// [Job.Stage] makes this stage of it.
func (j *Job) Parser(model *parser.Model, options parser.Options) pipeline.Stage[*tree.Sentence, *tree.Sentence] {
	return j.Stage(j.ParseStep(model, options))
}
