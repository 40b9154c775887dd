package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/stages"
)

func newConvertCommand(job *stages.Job) *cobra.Command {
	var (
		in  stages.Input
		out stages.Output
	)
	command := &cobra.Command{
		Use:   "convert INPUT...",
		Short: "Write treebanks, parses or text in another format",
		Long: `Convert writes its inputs in another format, transformed as the flags ask. Raw
text is cut into sentences and words. With no -o or --to, the format is
discbracket for trees, tagged for tagged text, and else tokens.`,
		Example: `  crossbranch convert tiger.xml --split tiger-hn:train --root-attach -o train.export
  crossbranch convert treebank/ -o treebank.parquet
  crossbranch convert novel.txt --lang nl --to tokens`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths = args
			return job.Convert(command.Context(), in, out)
		},
	}
	addOutputFlags(command, &out)
	addInputFlags(command, &in)
	addTextFlags(command, &in, "neutral rules")
	addTreeFlags(command, &in.Transforms, false)
	addDataSetFlags(command, &in, &out)
	return command
}
