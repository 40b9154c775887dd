package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/stages"
)

func newStatsCommand(job *stages.Job) *cobra.Command {
	var (
		in      stages.Input
		options stages.StatsOptions
	)
	command := &cobra.Command{
		Use:   "stats INPUT...",
		Short: "Measure swaps and discontinuity",
		Long: `Stats prints how many swaps each oracle needs and how far they jump (the paper's
Table 2), and how common gaps are. With -o it also writes a folder of rows,
tables and figures (the paper's Figure 3).

An input is a treebank, the output of parse or oracle, or the folder of an
earlier run. Inputs are merged into one corpus, unless --compare or --names
keeps them apart.`,
		Example: `  crossbranch stats treebank.export
  crossbranch stats tiger.xml --split tiger-hn:train -o tiger-stats --swaps
  crossbranch stats gold.export parses.parquet --names gold,ours -o comparison
  crossbranch stats run1 run2 -o merged`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths = args
			return job.Stats(command.Context(), in, options)
		},
	}
	flags := command.Flags()
	flags.StringVarP(&options.Folder, "output", "o", "", "write rows, tables and figures to the folder `DIR`")
	flags.BoolVar(&options.Swaps, "swaps", false, "write a row for each swap as well")
	flags.BoolVar(&options.JSON, "json", false, "print JSON in place of tables")
	flags.BoolVar(&options.Compare, "compare", false, "treat each input as a corpus of its own")
	flags.StringSliceVar(&options.Names, "names", nil, "the `NAMES` of the inputs' corpora: one for each input, or one for all")
	flags.StringSliceVar(&options.Parsed, "parsed", nil, "label the corpora with these `NAMES` as a parser's, which only tables tell")
	flags.Lookup("parsed").NoOptDefVal = "all"
	addOracleFlag(command, &options.Oracles)
	addInputFlags(command, &in)
	addTreeFlags(command, &in.Transforms, true)
	return command
}
