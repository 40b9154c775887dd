package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages"
)

func newParseCommand(job *stages.Job) *cobra.Command {
	var (
		in       stages.Input
		out      stages.Output
		options  stages.ParseOptions
		engine   string
		estimate bool
	)
	command := &cobra.Command{
		Use:   "parse INPUT...",
		Short: "Parse raw, tokenised or tagged text",
		Long: `Parse gives every sentence of its inputs a tree, in input order. Of a treebank
it takes the ids, words and tags, and looks at the trees only with --given.

With no -o or --to, trees are drawn on a terminal, and are discbracket elsewhere.
-o DIR/ writes a data set of Parquet parts: if the run stops for any reason, the
same command resumes it.`,
		Example: `  echo "Wat heeft zij gisteren gezegd?" | crossbranch parse -
  crossbranch parse novel.txt -o novel.parquet
  crossbranch parse test.export -m my.model --retag -o parses.export
  crossbranch parse posts.jsonl --text-column body --id-column url -o posts.parquet
  crossbranch parse corpus/ -o parsed/ --estimate
  crossbranch parse corpus/ -o parsed/ --shard 3/16
  crossbranch parse corpus/ more/ -o parsed/ --add`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths, options.Engine = args, engineNamed(engine)
			defer collectOften()()
			if estimate {
				return job.Estimate(command.Context(), in, out, options)
			}
			return job.Parse(command.Context(), in, out, options)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Model, "model", "m", "", "the `MODEL`: a file or one of "+strings.Join(job.ModelNames(), ", ")+" (default: by the text's language)")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("model", cobra.FixedCompletions(job.ModelNames(), cobra.ShellCompDirectiveDefault)))
	flags.StringVar(&options.Encoder, "encoder", "", "take the model's pretrained encoder from `DIR`, in place of downloading it")
	flags.Var(atLeast(1, &options.Beam), "beam", "the beam's width; 1 is greedy (default: the model's)")
	flags.Var(atLeast(1, &options.KBest), "kbest", "give a table up to `K` distinct trees a sentence")
	flags.BoolVar(&options.Confidence, "confidence", false, "give each constituent of a table its share of the best trees' probability")
	flags.BoolVar(&options.Retag, "retag", false, "drop the input's tags and lemmas, and predict them")
	addChoice(command, flags, &options.Precision, "precision", "the arithmetic, if not the faster on this processor", parser.Float32, parser.Int8)
	addChoice(command, flags, &options.Given, "given", "keep the input's phrases, or the heads that its CoNLL-U has", "phrases", "heads")
	addEngineFlag(command, &engine)
	flags.BoolVar(&estimate, "estimate", false, "print the time and disk space that the run would take, and stop")
	flags.Var(atLeast(1, &options.Limit), "limit", "parse only the first `N` sentences")
	flags.Var(atLeast(1, &options.Sample), "sample", "parse only `N` sentences, drawn at random")
	flags.Uint64Var(&options.Seed, "seed", 1, "draw them with the seed `N`")
	addOutputFlags(command, &out)
	addDataSetFlags(command, &in, &out)
	flags.BoolVar(&out.Add, "add", false, "add the inputs that a finished data set does not have yet")
	addInputFlags(command, &in)
	addTextFlags(command, &in, "the model's")
	addSelectionFlags(command, &in.Transforms)
	return command
}
