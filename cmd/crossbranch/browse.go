package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/workbench"
)

func newBrowseCommand(job *stages.Job) *cobra.Command {
	var (
		in      stages.Input
		options = workbench.Options{Describe: usage.WithFlags}
		noOpen  bool
	)
	command := &cobra.Command{
		Use:   "browse [INPUT...]",
		Short: "Search, check and correct trees in a browser",
		Long: `Browse opens the workbench on a treebank or on parses. With no input, you paste
text or drop a file there. It needs no network, and listens only on this computer.
Its first line of output is its address, with a token. Ctrl-C ends it.

The input is never changed. Verdicts, corrections and added texts are saved in a
folder beside it, whose name ends in .workbench.`,
		Example: `  crossbranch browse
  crossbranch browse novel.parquet
  crossbranch browse parsed/ --port 9000 --no-open`,
		RunE: func(command *cobra.Command, args []string) error {
			const lastPort = 65535
			if options.Port > lastPort {
				return usage.Errorf("--port is at most %d", lastPort)
			}
			in.Paths, options.Open = args, !noOpen
			return workbench.Serve(command.Context(), job, in, options)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Var(atLeast(0, &options.Port), "port", "listen on port `N` (default: 8417, or any other if that is taken)")
	flags.BoolVar(&noOpen, "no-open", false, "print the address, and open no browser")
	flags.StringVar(&options.Folder, "folder", "", "keep your work in `DIR` (default: INPUT.workbench, or crossbranch.workbench)")
	flags.StringVarP(&options.Model, "model", "m", "", "the `MODEL` for all that is parsed (default: the one that parsed the corpus)")
	flags.StringVar(&options.Encoder, "encoder", "", "take its pretrained encoder from `DIR`, in place of downloading it")
	addQueryFlags(command, &options.Query)
	flags.Lookup("syntax").Hidden, flags.Lookup("xpath").Hidden = true, true // the page chooses
	addInputFlags(command, &in)
	flags.StringSliceVar(&in.KeepColumns, "keep-columns", nil, "the `NAMES` of a table's columns to count by")
	addTreeFlags(command, &in.Transforms, false)
	return command
}
