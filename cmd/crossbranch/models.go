package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/configs/english"
	"github.com/crossbranch/crossbranch/configs/german"
	"github.com/crossbranch/crossbranch/stages"
)

// builtInModels are by the names that -m takes. A fast model's is its language's code.
var builtInModels = map[string][]byte{
	"nl": dutch.Model, "nl-accurate": dutch.Accurate,
	"de": german.Model, "de-accurate": german.Accurate,
	"en": english.Model, "en-accurate": english.Accurate,
}

func newModelsCommand(job *stages.Job) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "models",
		Short: "List the built-in models",
		Long: `Models lists the names that "parse -m" takes, with each model's language, its
annotation scheme and its scores. "crossbranch info NAME" says more of one.`,
		Example: `  crossbranch models
  crossbranch models --json`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return job.ListModels(asJSON) },
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print JSON")
	return command
}
