package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/stages"
)

func newDrawCommand(job *stages.Job) *cobra.Command {
	var (
		in      stages.Input
		out     stages.Output
		drawing = stages.Drawing{Color: "auto"}
	)
	command := &cobra.Command{
		Use:   "draw INPUT...",
		Short: "Draw trees as text or SVG",
		Long: `Draw shows trees with their crossing branches, as text or as an SVG image. With
-o DIR/, each tree gets an SVG file named after its id.

--gold puts each tree under its gold tree and stars the differences. --oracle
adds the moves that build each tree, and turns --root-attach on.`,
		Example: `  crossbranch draw dev.export --id 13
  crossbranch draw novel.parquet --discontinuous --limit 20 -o trees/
  crossbranch draw parses.export --gold dev.export --id 13 -o 13.svg
  crossbranch draw dev.export --id 13 --oracle lazier`,
		Args: someInputs,
		RunE: func(command *cobra.Command, args []string) error {
			in.Paths = args
			if drawing.Oracle != "" && !command.Flags().Changed("root-attach") {
				in.RootAttach = true // as the oracle command does
			}
			return job.Draw(command.Context(), in, drawing, out)
		},
	}
	addOutputFlags(command, &out, "text", "svg")
	flags := command.Flags()
	flags.StringSliceVar(&drawing.IDs, "id", nil, "draw only the sentences with these `IDS`")
	flags.BoolVar(&drawing.Discontinuous, "discontinuous", false, "draw only trees with a gap that is not just punctuation")
	flags.Var(atLeast(1, &drawing.Limit), "limit", "stop after `N` sentences")
	flags.StringVar(&drawing.Gold, "gold", "", "compare with the gold trees in `PATH`")
	addChoice(command, flags, &drawing.Oracle, "oracle", "add this oracle's derivation", "eager", "lazy", "lazier")
	flags.BoolVar(&drawing.HideFunctions, "no-functions", false, "leave out grammatical functions")
	flags.Var(atLeast(1, &drawing.Width), "width", "wrap text at `N` columns (default: the terminal's width)")
	addChoice(command, flags, &drawing.Color, "color", "when text has colours", "auto", "always", "never")
	addInputFlags(command, &in)
	addTreeFlags(command, &in.Transforms, false)
	return command
}
