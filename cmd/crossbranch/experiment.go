package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/stages"
)

func newExperimentCommand(job *stages.Job) *cobra.Command {
	var (
		in      stages.Input
		options stages.ExperimentOptions
		seeds   []uint
		engine  string
	)
	command := &cobra.Command{
		Use:   "experiment CONFIG -o DIR",
		Short: "Train, parse and score a grid of models",
		Long: `Experiment trains a model for each data set, variant, seed and restart of a
config, scores each, and writes a table of means with the paper's figures beside
them. Run again, it skips what is finished.

CONFIG is a TOML file, or one of ` + strings.Join(stages.ExperimentNames(), ", ") + `.`,
		Example: `  crossbranch experiment table3 --corpus tiger.xml --vectors polyglot-de.pkl --dry-run
  crossbranch experiment table3 --corpus tiger.xml --vectors polyglot-de.pkl -o table3
  crossbranch experiment table4 --corpus negra=negra.export --corpus tiger=tiger.xml \
      --restarts 100 --shard 0/50 -o table4`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("want one config: a file, or one of " + strings.Join(stages.ExperimentNames(), ", "))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(stages.ExperimentNames(), cobra.ShellCompDirectiveDefault),
		RunE: func(command *cobra.Command, args []string) error {
			options.Config, options.Engine = args[0], engineNamed(engine)
			for _, seed := range seeds {
				options.Seeds = append(options.Seeds, uint64(seed))
			}
			return job.Experiment(command.Context(), in, options)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Folder, "output", "o", "", "keep the models, parses and table in the folder `DIR`")
	flags.StringArrayVar(&options.Corpora, "corpus", nil, "your treebank's `PATH`; NAME=PATH where the config has several")
	flags.StringVar(&options.Vectors, "vectors", "", "use the pretrained word vectors in `FILE`")
	flags.StringArrayVar(&options.Tags, "tags", nil, "take predicted tags from `FILE`, in place of training taggers")
	flags.UintSliceVar(&seeds, "seeds", nil, "the `SEEDS` to average over, in place of the config's")
	flags.Var(atLeast(1, &options.Restarts), "restarts", "take the best of `N` models for each seed (default: the config's)")
	flags.StringArrayVar(&options.Set, "set", nil, "change one training setting of every variant, as `KEY=VALUE`")
	flags.BoolVar(&options.DryRun, "dry-run", false, "only estimate the time that is left")
	flags.TextVar(&in.Shard, "shard", stages.Shard{}, "do only share `I/N` of the models, with I from 0")
	flags.BoolVar(&options.Overwrite, "overwrite", false, "repeat the runs that are finished")
	flags.BoolVar(&in.RootAttach, "root-attach", true, "move punctuation and loose phrases from the root to where they make no gaps")
	addEngineFlag(command, &engine)
	addInputFlags(command, &in)
	return command
}
