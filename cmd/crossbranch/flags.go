package main

import (
	"github.com/spf13/cobra"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/nn/reference"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree/split"
)

// Each function here adds a group of flags that mean the same in every command.

// addInputFlags is for every command that reads sentences.
func addInputFlags(command *cobra.Command, in *stages.Input) {
	command.PreRun = func(*cobra.Command, []string) { in.Stdin = command.InOrStdin() }
	var readable []string
	for _, format := range all.Formats {
		if format.Read != nil {
			readable = append(readable, format.Name)
		}
	}
	flags := command.Flags()
	addChoice(command, flags, &in.From, "from", "the input's format, if not the one recognised", readable...)
	flags.StringVar(&in.Encoding, "encoding", "", "the `NAME` of the input's encoding, if not the one recognised")
	addChoice(command, flags, &in.Traces, "traces", "what becomes of Penn traces (default: drop)", formats.DropTraces, formats.AttachTraces)
	addChoice(command, flags, &in.Phrases, "phrases", "the scheme of the phrases that CoNLL's dependencies give", formats.TigerPhrases)
	flags.StringSliceVar(&in.Include, "include", nil, "in folders and archives, read only the files that match these `PATTERNS`")
	flags.StringSliceVar(&in.ExcludeFiles, "exclude-files", nil, "in folders and archives, leave out what matches these `PATTERNS`")
	flags.BoolVar(&in.SkipBad, "skip-bad", false, "go on after a bad sentence or a damaged file, and name each")
	flags.BoolVar(&in.Unfinished, "allow-unfinished", false, "read a data set whose run has not ended")
}

// addTextFlags is for commands that read raw text and tables of documents.
func addTextFlags(command *cobra.Command, in *stages.Input, languageDefault string) {
	flags := command.Flags()
	flags.StringVar(&in.Language, "lang", "", "the `CODE` of the text's language, such as nl or de (default: "+languageDefault+")")
	flags.StringVar(&in.TextColumn, "text-column", "", "the `NAME` of the column that holds a table's documents")
	flags.StringVar(&in.IDColumn, "id-column", "", "the `NAME` of the column that holds their ids")
	flags.StringSliceVar(&in.KeepColumns, "keep-columns", nil, "the `NAMES` of columns to carry into the output")
	flags.StringVar(&in.Sheet, "sheet", "", "the `NAME` of a workbook's sheet (default: the first with text)")
	flags.BoolVar(&in.SurfaceTokens, "surface-tokens", false, "take words as they are written: zum, not CoNLL-U's zu dem or a Penn historical zu@ @m")
	flags.BoolVar(&in.JoinHyphens, "join-hyphens", false, "in raw text, join the words that a hyphen breaks at a line's end")
	completeWith(command, "lang", "nl", "de")
}

// addSelectionFlags adds the transforms that need no tree.
func addSelectionFlags(command *cobra.Command, t *stages.Transforms) {
	var parts []string
	for _, name := range split.Names() {
		parts = append(parts, name+":train", name+":dev", name+":test")
	}
	flags := command.Flags()
	flags.StringVar(&t.Tags, "tags", "", "take tags from `FILE`: tagged text or CoNLL-X, -2009 or -U")
	flags.StringVar(&t.Split, "split", "", "keep `NAME:PART` of a standard split, such as tiger-hn:dev")
	flags.IntSliceVar(&t.Exclude, "exclude", nil, "leave the sentences with these `IDS` out of the split")
	flags.Var(atLeast(0, &t.MinLength), "min-length", "leave out sentences of fewer than `N` words")
	flags.Var(atLeast(0, &t.MaxLength), "max-length", "leave out sentences of more than `N` words")
	flags.BoolVar(&t.RemovePunctuation, "remove-punctuation", false, "take punctuation out of the sentences")
	completeWith(command, "split", parts...)
}

// addTreeFlags adds every transform, with a default for --root-attach.
func addTreeFlags(command *cobra.Command, t *stages.Transforms, rootAttach bool) {
	addSelectionFlags(command, t)
	flags := command.Flags()
	flags.BoolVar(&t.RootAttach, "root-attach", rootAttach, "move punctuation and loose phrases from the root to where they make no gaps")
	flags.StringVar(&t.Heads, "heads", "", "the head `SCHEME`: alpino, negra, tiger, penn, given or a rule file (default: recognised)")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("heads", cobra.FixedCompletions(headrules.Names(), cobra.ShellCompDirectiveDefault)))
}

// addOutputFlags adds -o, and --to with a choice of formats: those named, or
// else all that store sentences, whose own options are then added too.
func addOutputFlags(command *cobra.Command, out *stages.Output, names ...string) {
	flags := command.Flags()
	flags.StringVarP(&out.Path, "output", "o", "", "write to `PATH` (default: standard output)")
	ofSentences := len(names) == 0
	for _, format := range all.Formats {
		if ofSentences && format.NewWriter != nil {
			names = append(names, format.Name)
		}
	}
	addChoice(command, flags, &out.To, "to", "the output's format, if not its extension's", names...)
	if ofSentences {
		flags.StringSliceVar(&out.Columns, "columns", nil, "the `NAMES` of the columns that a table gets (default: all)")
		completeWith(command, "columns", table.SentenceColumns()...)
		addChoice(command, flags, &out.Gaps, "gaps", "how plain brackets resolve a gap; penn, for English in any format, puts moved phrases where that treebank has them", "raise", "split", "penn")
		flags.StringVar(&out.RootLabel, "root-label", "", "the root's `LABEL` in brackets, such as TOP for EVALB (default: ROOT)")
		flags.BoolVar(&out.DetachPunctuation, "detach-punctuation", false, "hang punctuation from the top node of Alpino XML")
	}
}

// addDataSetFlags is for commands that can be sharded and resumed.
func addDataSetFlags(command *cobra.Command, in *stages.Input, out *stages.Output) {
	flags := command.Flags()
	flags.TextVar(&in.Shard, "shard", stages.Shard{}, "do only share `I/N` of the input, with I from 0")
	flags.BoolVar(&out.Overwrite, "overwrite", false, "start a data set (-o DIR/) again, in place of resuming it")
	flags.DurationVar(&out.CommitEvery, "commit-every", 0, "the `TIME` between the parts of a data set (default 1m)")
}

// addEngineFlag is for commands that run a model.
func addEngineFlag(command *cobra.Command, engine *string) {
	*engine = "fast"
	addChoice(command, command.Flags(), engine, "engine", "what computes the model", "fast", "reference")
}

// engineNamed returns the engine that --engine names, which is nil for fast.
func engineNamed(name string) nn.Engine {
	if name == "reference" {
		return reference.New()
	}
	return nil
}
