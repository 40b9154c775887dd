package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/report"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	traincmd "github.com/crossbranch/crossbranch/stages/internal/train"
)

// Options say which experiment runs, and where.
type Options struct {
	Config string // a built-in name or a file
	Folder string

	Corpora []string // NAME=PATH, or PATH if the experiment has one corpus
	Tags    []string // files of predicted tags
	Set     []string // KEY=VALUE, for every variant

	// These replace the config's, unless they are zero.
	Vectors  string
	Seeds    []uint64
	Restarts int

	Engine    nn.Engine // nil for the fast one
	DryRun    bool      // estimate the time, and write nothing
	Overwrite bool      // repeat the runs that are finished
}

// A grid is an experiment under way.
type grid struct {
	env     *env.Env
	in      corpus.Input // how every corpus is read
	options Options
	config  *Config

	own      []Run // this shard's
	training map[*Variant]train.Config
	tagger   train.Config
	params   *metrics.Params
	vectors  *vectors.Table
	notes    []string // on each data set: its size, or that it is left out

	recipes map[Run]map[string]string
}

// Do makes the unfinished runs of the input's shard, and reports on the grid.
func Do(ctx context.Context, e *env.Env, in corpus.Input, options Options) error {
	g, err := newGrid(e, in, options)
	if err != nil {
		return err
	}
	var estimate estimate
	for i := range g.config.Data {
		data, err := g.load(ctx, &g.config.Data[i])
		if err != nil {
			return fmt.Errorf("%s: %w", g.config.Data[i].Name, err)
		}
		g.notes = append(g.notes, data.describe())
		pending, err := g.pending(data)
		if err == nil && options.DryRun {
			err = estimate.add(ctx, g, data, pending)
		} else if err == nil {
			err = g.runAll(ctx, data, pending)
		}
		if err != nil {
			return err
		}
	}
	if options.DryRun {
		return report.Print(e.Stdout, estimate.table(e.Workers))
	}
	return g.report()
}

func newGrid(e *env.Env, in corpus.Input, options Options) (g *grid, err error) {
	if options.Folder == "" && !options.DryRun {
		return nil, usage.Errorf("-o must name a folder for the models and the table")
	}
	shard := cmp.Or(in.Shard, corpus.Shard{Count: 1})
	if err := corpus.CheckShard(shard); err != nil {
		return nil, err
	}
	in.Shard, options.Engine = corpus.Shard{}, cmp.Or(options.Engine, nn.Fast())
	g = &grid{env: e, in: in, options: options, recipes: map[Run]map[string]string{}}
	if g.config, err = Load(options.Config); err != nil {
		return nil, err
	}
	if err := g.configure(); err != nil {
		return nil, usage.Errorf("%w", err)
	}
	for i, run := range g.config.Runs() {
		if i%shard.Count == shard.Index {
			g.own = append(g.own, run)
		}
	}
	if err := g.prepare(); err != nil || options.DryRun {
		return g, err
	}
	if err := (run.Folder{Env: e, Path: options.Folder}).Make(); err != nil || !options.Overwrite {
		return g, err
	}
	// All go now, so that an interrupted run can resume without --overwrite.
	for _, run := range g.own {
		if err := os.RemoveAll(run.Folder(options.Folder)); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// configure applies the options to the config.
func (g *grid) configure() (err error) {
	c, o := g.config, g.options
	for _, corpus := range o.Corpora {
		if err := c.Locate(corpus); err != nil {
			return err
		}
	}
	if err := g.dropUnlocated(); err != nil {
		return err
	}
	c.Vectors, c.Restarts = cmp.Or(o.Vectors, c.Vectors), cmp.Or(o.Restarts, c.Restarts)
	if len(o.Seeds) > 0 {
		c.Seeds = o.Seeds
	}
	for i := range c.Data {
		if len(o.Tags) > 0 {
			c.Data[i].Tags = o.Tags
		}
	}
	if o.Folder != "" && !o.Overwrite {
		c.Set = append(c.Set, settingsToKeep(o.Folder)...)
	}
	g.training = map[*Variant]train.Config{}
	for i := range c.Variants {
		variant := &c.Variants[i]
		if g.training[variant], err = train.LoadConfig(c.Training, slices.Concat(c.Set, o.Set, variant.Set)...); err != nil {
			return fmt.Errorf("variant %q: %w", variant.Name, err)
		}
		if g.training[variant].Restarts() > 1 {
			return usage.Errorf("variant %q: restarts belong to the experiment, not to its training settings: use --restarts", variant.Name)
		}
	}
	if g.tagger, err = train.LoadConfig(traincmd.TaggerConfig, c.TaggerSet...); err != nil {
		return fmt.Errorf("tagger_set: %w", err)
	}
	return c.Validate()
}

// dropUnlocated lets a user who holds one of two treebanks run that one.
func (g *grid) dropUnlocated() error {
	var located []Data
	for _, data := range g.config.Data {
		if data.Path != "" {
			located = append(located, data)
		} else {
			g.notes = append(g.notes, fmt.Sprintf("%s is left out, as there is no --corpus %s=PATH.", data.Name, data.Corpus))
		}
	}
	if located == nil {
		return usage.Errorf("%s needs the path of your treebank: --corpus %s=PATH", g.options.Config, g.config.Data[0].Corpus)
	}
	for _, note := range g.notes {
		g.env.Log.Warn().Msg(note)
	}
	g.config.Data = located
	return nil
}

// prepare reads what all data sets share, and looks for their files now rather
// than after hours of training.
func (g *grid) prepare() (err error) {
	for _, data := range g.config.Data {
		for _, name := range []string{"train", "dev", g.config.Score} {
			part, in := data.Part(name), g.in
			if in.Paths = []string{part.Path}; part.Tags != "" {
				in.Paths = append(in.Paths, part.Tags)
			}
			if slices.Contains(in.Paths, formats.Stdin) {
				return usage.Errorf("an experiment reads its files more than once, so they cannot be standard input")
			}
			if _, err := corpus.List(g.env, in); err != nil {
				return err
			}
		}
	}
	if g.params, err = metrics.LoadParams(g.config.Params); err != nil {
		return err
	}
	if g.config.Vectors == "" {
		g.env.Log.Warn().Msg("the paper's models have pretrained word vectors, and these have none: --vectors gives them")
		return nil
	}
	g.vectors, err = vectors.Read(g.config.Vectors, formats.ReadOptions{Notify: corpus.Options(g.in, g.env.Log).Notify})
	return err
}

// pending returns this shard's runs on a data set that have yet to be made.
func (g *grid) pending(data *treebank) ([]Run, error) {
	shared := g.sharedRecipe(data)
	var pending []Run
	for _, run := range g.config.Runs() {
		if run.Data != data.Data {
			continue
		}
		g.recipes[run] = withSettings(shared, g.training[run.Variant])
		result, err := g.result(run)
		if err != nil {
			return nil, err
		}
		if (result == nil || g.options.Overwrite) && slices.Contains(g.own, run) {
			pending = append(pending, run)
		}
	}
	return pending, nil
}

// result returns nil for a run that is not finished, or is to be replaced.
func (g *grid) result(run Run) (*Result, error) {
	if g.options.Folder == "" {
		return nil, nil
	}
	result, err := run.Result(g.options.Folder, g.recipes[run])
	if g.options.Overwrite {
		err = nil // another shard has yet to replace it
	}
	return result, err
}

func (g *grid) report() error {
	results := Results{}
	for run := range g.recipes {
		if result, err := g.result(run); err != nil {
			return err
		} else if result != nil {
			results[run] = result
		}
	}
	table := g.config.Table(results, g.params.Cutoff)
	if g.vectors == nil {
		table.Notes = append(table.Notes, "Ours has no pretrained word vectors.")
	}
	for _, set := range g.options.Set {
		table.Notes = append(table.Notes, fmt.Sprintf("Ours is trained with %s.", set))
	}
	table.Notes = append(table.Notes, g.notes...)
	if len(results) < len(g.recipes) {
		g.env.Log.Info().Msg("this shard is finished; the last one to finish writes the table")
		return report.Print(g.env.Stdout, table)
	}
	settings := step.Settings{"command": "experiment", "experiment": g.options.Config, "params": g.params.Name}
	folder := run.Folder{Env: g.env, Path: g.options.Folder, Settings: func() step.Settings { return settings }}
	return errors.Join(
		run.WriteTable(folder, "runs.parquet", "runs", g.config.RunRows(results)),
		run.WriteTable(folder, "table.parquet", "experiment", g.config.Rows(results)),
		report.Save(folder.Join("table"), table),
		report.Print(g.env.Stdout, table),
	)
}
