package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/stages"
)

func newEvalCommand(job *stages.Job) *cobra.Command {
	var (
		both         stages.Input
		gold, parses formats.ReadOptions
		queries      []string
		query        stages.Query
		options      = stages.EvalOptions{Top: 20, Resampling: metrics.Resampling{Samples: 10000, Seed: 1}}
	)
	command := &cobra.Command{
		Use:   "eval GOLD PARSES [PARAMFILE]",
		Short: "Score parses against gold trees",
		Long: `Eval gives disco-dop's scores: precision, recall, F1 and exact match, for all
brackets and for the discontinuous ones, and the accuracy of tags and functions.
Both inputs must hold the same sentences in the same order.

PARAMFILE is an EVALB parameter file, or the built-in proper (the default, which
ignores punctuation) or spmrl. --split applies to GOLD and --tags to PARSES.`,
		Example: `  crossbranch eval gold.export parses.parquet
  crossbranch eval gold.export parses.export spmrl --json
  crossbranch eval gold.export parses.export --breakdown label,gap-length -o scores.parquet
  crossbranch eval gold.export new.export --against old.export
  crossbranch eval gold.export parses.parquet --query @extraposed-relative --by 'crossed(host,clause):2:6'`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) < 2 || len(args) > 3 {
				return errors.New("want the gold trees, the parses and perhaps a parameter file")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if len(args) == 3 {
				options.Params = args[2]
			}
			for _, query.Text = range queries {
				options.Queries = append(options.Queries, query)
			}
			goldIn, parsesIn := side(both, args[0], gold), side(both, args[1], parses)
			goldIn.Tags, parsesIn.Split, parsesIn.Exclude = "", "", nil
			return job.Eval(command.Context(), goldIn, parsesIn, options)
		},
	}
	addReportFlags(command, &options)
	command.Flags().StringArrayVar(&queries, "query", nil, "score the matches of a `QUERY` too, as search takes it; may be repeated")
	command.Flags().StringSliceVar(&options.By, "by", nil, "score those matches by these `NAMES`, as search counts by them")
	addQueryFlags(command, &query)
	addInputFlags(command, &both)
	flags := command.Flags()
	flags.Var(choice{&both.From, all.Formats.Names()}, "fmt", "the same as --from")
	flags.Var(choice{&gold.From, all.Formats.Names()}, "goldfmt", "--from for GOLD alone")
	flags.Var(choice{&parses.From, all.Formats.Names()}, "parsesfmt", "--from for PARSES alone")
	flags.StringVar(&gold.Encoding, "goldenc", "", "the `NAME` of GOLD's encoding")
	flags.StringVar(&parses.Encoding, "parsesenc", "", "the `NAME` of PARSES' encoding")
	flags.BoolVar(&options.IgnoreIDs, "ignore-ids", false, "pair sentences by their place and words alone")
	addSelectionFlags(command, &both.Transforms)
	flags.BoolVar(&both.RootAttach, "root-attach", false, "move punctuation and loose phrases below the root, on both sides")
	return command
}

// side returns the input at path, with its own format and encoding if it has any.
func side(both stages.Input, path string, own formats.ReadOptions) stages.Input {
	both.Paths = []string{path}
	both.From, both.Encoding = cmp.Or(own.From, both.From), cmp.Or(own.Encoding, both.Encoding)
	return both
}

func addReportFlags(command *cobra.Command, options *stages.EvalOptions) {
	flags := command.Flags()
	flags.BoolVar(&options.JSON, "json", false, "print JSON in place of tables")
	flags.BoolVar(&options.DiscOnly, "disconly", false, "report only on discontinuous brackets")
	flags.StringSliceVar(&options.Labels, "labels", nil, "count only the brackets with these `LABELS`, such as NP,AP,ADVP")
	flags.Var(atLeast(1, &options.Cutoff), "cutofflen", "give the cut-off scores for up to `N` words (default: PARAMFILE's)")
	addBreakdownFlag(command, &options.Breakdowns)
	flags.Var(atLeast(0, &options.Top), "top", "print the `N` most frequent labels, functions and tags; 0 for all")
	flags.BoolVar(&options.Bootstrap, "bootstrap", false, "give 95% confidence intervals for F1")
	flags.StringVar(&options.Against, "against", "", "test whether F1 differs from that of these other `PARSES`")
	flags.Var(atLeast(100, &options.Samples), "samples", "draw `N` samples for --bootstrap and --against")
	flags.Uint64Var(&options.Seed, "seed", options.Seed, "draw them with the seed `N`")
	addOutputFlags(command, &options.Scores, stages.TableFormats()...)
	flags.Lookup("output").Usage = "write each sentence's scores to the table at `PATH`"
}

func addBreakdownFlag(command *cobra.Command, dimensions *[]metrics.Dimension) {
	var known []string
	for _, dimension := range metrics.Dimensions() {
		known = append(known, string(dimension))
	}
	choices := strings.Join(known, ", ") + " or all"
	command.Flags().Func("breakdown", "break the scores down by `NAMES`: "+choices, func(names string) error {
		for name := range strings.SplitSeq(names, ",") {
			switch {
			case name == "all":
				*dimensions = metrics.Dimensions()
			case slices.Contains(known, name):
				*dimensions = append(*dimensions, metrics.Dimension(name))
			default:
				return fmt.Errorf("choose from %s", choices)
			}
		}
		return nil
	})
	completeWith(command, "breakdown", append(known, "all")...)
}
