package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/stages"
)

func newSearchCommand(job *stages.Job) *cobra.Command {
	var (
		in      stages.Input
		out     stages.Output
		options = stages.SearchOptions{Color: "auto"}
		list    bool
	)
	command := &cobra.Command{
		Use:   "search QUERY INPUT...",
		Short: "Find what a query describes in treebanks or parses",
		Long: `Search finds a query's matches in trees of any format. QUERY is in the TIGERSearch
language, XPath over Alpino XML or Tregex. It can also be a bare word, or @ and the
name of a query; --list shows the names, and "--list NAME" one's text. With
--example there is no QUERY: one is made from the words in square brackets.

With no -o or --to it prints a concordance. A table gets a row for each match, a
format of trees each matching sentence, and -o DIR/ a data set that resumes.
-o hits.html is one page for a colleague, with the query, the counts, and the
trees of up to 500 hits, drawn at random. It takes --by and --checked too.`,
		Example: `  crossbranch search '[cat="NP"] >RC [cat="S"]' tiger.xml
  crossbranch search '//node[@cat="np"]/node[@cat="rel"]' parsed/ -o hits.parquet
  crossbranch search '@NP < (SBAR < /^WH/)' english.parquet --gaps penn
  crossbranch search --example 'Ik heb [een boek] gekocht [dat mooi is].' parsed/
  crossbranch search @extraposed-relative novel.parquet --sample 20 --draw
  crossbranch search @extraposed-relative novel.parquet -o hits.html
  crossbranch search @verb-cluster novel.parquet --count --by v1.lemma,order
  crossbranch search @relative-placement parsed/ -o variants.csv
  crossbranch search @relative-placement parsed/ --check 200 -o sheet.xlsx
  crossbranch search @relative-placement parsed/ --count --checked sheet.xlsx --by genre`,
		Args: func(command *cobra.Command, args []string) error {
			switch {
			case list:
				return cobra.MaximumNArgs(1)(command, args)
			case command.Flags().Changed("example"):
				if options.Example == "" || len(args) == 0 {
					return errors.New("want a sentence after --example, and an input")
				}
			case len(args) < 2:
				return errors.New("want a query and an input")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if in.Paths = args; len(args) > 0 && options.Example == "" {
				options.Query.Text, in.Paths = args[0], args[1:]
			}
			if list {
				return job.ListQueries(options.Query)
			}
			switch {
			case options.Check > 0:
				defer collectAt(sheetGCPercent)()
			case options.Probable:
				defer collectOften()()
			default:
				defer collectSeldom()()
			}
			return job.Search(command.Context(), in, out, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Example, "example", "", "in place of QUERY, look for what is like the bracketed words of a `SENTENCE`")
	addChoice(command, flags, (*string)(&options.Match), "match", "what words must share with the example's (default: tag)", "word", "lemma", "tag", "any")
	flags.BoolVar(&options.AnyOrder, "any-order", false, "let the example's words come in any order, with or without gaps")
	flags.BoolVar(&options.Count, "count", false, "count the matches, in place of writing them")
	flags.StringSliceVar(&options.By, "by", nil, "count by these `NAMES`: columns, order, features such as v.lemma, or distance(a,b)")
	flags.Var(atLeast(1, &options.Sample), "sample", "write only `N` matches, drawn at random")
	flags.Uint64Var(&options.Seed, "seed", 1, "draw them with the seed `N`")
	flags.Var(atLeast(1, &options.Limit), "limit", "write only the first `N` matches")
	flags.Var(atLeast(0, &options.Context), "context", "add the `N` sentences before and after each match, within its document")
	flags.BoolVar(&options.Probable, "probable", false, "find every candidate among the best trees, with its probability")
	flags.Var(atLeast(1, &options.Check), "check", "write a sheet of `N` candidates to judge, drawn with --seed")
	flags.Var(atLeast(1, &options.CheckWords), "check-words", "for the sheet, parse about `N` words again (default: 250 a row, and at least 50000)")
	flags.StringVar(&options.Checked, "checked", "", "correct the counts by the verdicts in `SHEET`")
	flags.StringVarP(&options.Model, "model", "m", "", "the `MODEL` for --example, --probable and --check (default: the one that parsed the corpus)")
	flags.StringVar(&options.Encoder, "encoder", "", "take its pretrained encoder from `DIR`, in place of downloading it")
	flags.BoolVar(&options.Draw, "draw", false, "draw a tree for each match, as text or in the medium that -o or --to names: svg, pdf, png, tikz")
	addPictureFlags(command, &options.HideFunctions, &options.HideCaption, &options.HideConfidence, &options.Width)
	flags.BoolVar(&options.Sentences, "sentences", false, "write each matching sentence once, even to a table")
	flags.BoolVar(&options.Subtrees, "subtrees", false, "write or draw each match's first node alone, as a sentence of its own")
	addChoice(command, flags, &options.Color, "color", "when text has colours", "auto", "always", "never")
	flags.BoolVar(&list, "list", false, "list the named queries, and stop")
	addQueryFlags(command, &options.Query)
	addOutputFlags(command, &out)
	flags.Lookup("columns").Usage = "the `NAMES` of the columns that a table gets: its own, all of those, or what --by takes"
	flags.Lookup("to").Value = choice{&out.To, append(all.Formats.Names(), "svg", "pdf", "png", "tikz")}
	addDataSetFlags(command, &in, &out)
	addInputFlags(command, &in)
	flags.StringSliceVar(&in.KeepColumns, "keep-columns", nil, "the `NAMES` of a table's columns to carry into the output")
	addTreeFlags(command, &in.Transforms, false)
	return command
}

// addQueryFlags is for commands that take a query.
func addQueryFlags(command *cobra.Command, q *stages.Query) {
	flags := command.Flags()
	addChoice(command, flags, (*string)(&q.Syntax), "syntax", "the query's language (default: recognised)", "tiger", "xpath", "tregex")
	flags.BoolVar(&q.XPath, "xpath", false, "the same as --syntax xpath")
	flags.StringVar(&q.Macros, "macros", "", "replace each %name% by its macro in `FILE`")
	flags.StringVar(&q.Named, "queries", "", "add the named queries in the TOML `FILE`")
	flags.StringVar(&q.Scheme, "scheme", "", "take a named query's version for the scheme `NAME`: alpino, negra or penn (default: recognised)")
	completeWith(command, "scheme", "alpino", "negra", "penn")
}
