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
		Short: "Draw trees as text, SVG, PDF, PNG or TikZ",
		Long: `Draw shows trees with their crossing branches, as text, or in the format of the
output's extension: .svg, .pdf, .png, or .tex for TikZ. With -o DIR/, each tree
gets a file named after its id, which is SVG unless --to says otherwise.

--gold puts each tree under its gold tree and stars the differences. --oracle
adds the moves that build each tree, and turns --root-attach on.`,
		Example: `  crossbranch draw dev.export --id 13
  crossbranch draw novel.parquet --discontinuous --limit 20 -o trees/
  crossbranch draw parsed/ --source novel.txt --sentence 41 --no-caption -o tree.tex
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
	addOutputFlags(command, &out, "text", "svg", "pdf", "png", "tikz")
	flags := command.Flags()
	flags.StringSliceVar(&drawing.IDs, "id", nil, "draw only the sentences with these `IDS`")
	flags.StringVar(&drawing.Source, "source", "", "draw only the sentences whose source has this path or file `NAME`")
	flags.Int64SliceVar(&drawing.Sentences, "sentence", nil, "draw only the sentences with these `NUMBERS` in their source, from 0")
	flags.BoolVar(&drawing.Discontinuous, "discontinuous", false, "draw only trees with a gap that is not just punctuation")
	flags.Var(atLeast(1, &drawing.Limit), "limit", "stop after `N` sentences")
	flags.StringVar(&drawing.Gold, "gold", "", "compare with the gold trees in `PATH`")
	addChoice(command, flags, &drawing.Oracle, "oracle", "add this oracle's derivation", "eager", "lazy", "lazier", "minimal")
	addPictureFlags(command, &drawing.HideFunctions, &drawing.HideCaption, &drawing.HideConfidence, &drawing.Width)
	addChoice(command, flags, &drawing.Color, "color", "when text has colours", "auto", "always", "never")
	addInputFlags(command, &in)
	addTreeFlags(command, &in.Transforms, false)
	return command
}

// addPictureFlags is for commands that draw trees.
func addPictureFlags(command *cobra.Command, noFunctions, noCaption, noConfidence *bool, width *int) {
	flags := command.Flags()
	flags.BoolVar(noFunctions, "no-functions", false, "leave out grammatical functions")
	flags.BoolVar(noCaption, "no-caption", false, "leave out the line that names the sentence")
	flags.BoolVar(noConfidence, "no-confidence", false, "leave out the confidence of each phrase")
	flags.Var(atLeast(1, width), "width", "wrap text at `N` columns (default: the terminal's width)")
}
