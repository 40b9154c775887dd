package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/parser/train"
	"github.com/crossbranch/crossbranch/stages"
)

func newTrainCommand(job *stages.Job) *cobra.Command {
	var (
		in       stages.Input
		training stages.Training
		out      stages.Output
		engine   string
	)
	command := &cobra.Command{
		Use:   "train TREEBANK... --dev FILE -o MODEL",
		Short: "Train a model on a treebank",
		Long: `Train learns a model from treebanks, scores it on the development trees after
every epoch, and keeps the best so far at -o. After an interruption the same
command resumes. The default config needs only words to parse, and predicts
tags, morphology, lemmas, functions and secondary edges. -c accurate builds on a
pretrained encoder, and -c paper is the paper's model, which needs tags.`,
		Example: `  crossbranch train train.export --dev dev.export --vectors vectors.txt -o my.model
  crossbranch train mine.export --dev-fraction 0.1 --init nl-accurate -o my.model
  crossbranch train tiger.xml --split tiger-hn:train --dev tiger.xml -o tiger.model
  crossbranch train train.export --dev dev.export -c paper --set oracle=lazy -o lazy.model`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths, training.Engine = args, engineNamed(engine)
			defer collectOften()()
			return job.Train(command.Context(), in, training, out)
		},
	}
	flags := command.Flags()
	flags.StringVar(&training.Dev, "dev", "", "choose the best model by the trees in `FILE`")
	flags.Float64Var(&training.DevFraction, "dev-fraction", 0, "in place of --dev, hold out the share `F` of the treebank")
	flags.StringVarP(&out.Path, "output", "o", "", "write the model to `PATH`")
	flags.StringVarP(&training.Config, "config", "c", "", "the `CONFIG`: a TOML file or one of "+strings.Join(train.ConfigNames(), ", ")+" (default: default, or accurate with an encoder)")
	flags.StringArrayVar(&training.Overrides, "set", nil, "change one setting of the config, as `KEY=VALUE`")
	flags.StringVar(&training.Vectors, "vectors", "", "build the pretrained word vectors in `FILE` into the model")
	flags.StringVar(&training.Encoder, "encoder", "", "build on the pretrained encoder `NAME`, from Hugging Face or in a folder")
	flags.StringVar(&training.Init, "init", "", "start from `MODEL`, a file or a built-in one")
	flags.StringVar(&training.Licence, "licence", "", "record the `NAME` of the model's licence in it")
	flags.StringArrayVar(&training.Extra, "extra", nil, "add a fresh sample of the trees in `FILE` to every epoch")
	flags.StringArrayVar(&training.Partial, "partial", nil, "learn from `FILE` too, which has only some heads (in CoNLL-U) or some phrases")
	flags.Uint64Var(&training.Seed, "seed", 1, "the `N` that all chance follows from")
	flags.StringVar(&in.Language, "lang", "", "the `CODE` of the treebank's language (default: recognised)")
	flags.Var(atLeast(0, &training.Jackknife), "jackknife", "learn from tags that taggers predict in `N` folds")
	flags.StringVar(&training.DevTags, "dev-tags", "", "take the development trees' tags from `FILE`")
	flags.BoolVar(&out.Overwrite, "overwrite", false, "start again, in place of resuming")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("config", cobra.FixedCompletions(train.ConfigNames(), cobra.ShellCompDirectiveDefault)))
	addEngineFlag(command, &engine)
	addInputFlags(command, &in)
	addTreeFlags(command, &in.Transforms, true)
	return command
}
