package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/stages"
)

func newIndexCommand(job *stages.Job) *cobra.Command {
	var in stages.Input
	command := &cobra.Command{
		Use:   "index INPUT...",
		Short: "Make searches of a corpus fast",
		Long: `Index builds or updates the index of a data set, a table or a treebank. Searches
then find it by themselves, and give the same results as without it.

It lies beside the files, in a folder .crossbranch-index that can be deleted at no
loss. Run the command again after a stop, or when files have changed or been added:
it does only what is left. Give it the flags for reading, such as --traces, that
you will give to search.`,
		Example: `  crossbranch index parsed/
  crossbranch index masc/ --traces attach`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths = args
			return job.Index(command.Context(), in)
		},
	}
	addInputFlags(command, &in)
	command.Flags().StringSliceVar(&in.KeepColumns, "keep-columns", nil, "the `NAMES` of a table's columns to carry into the output")
	return command
}
