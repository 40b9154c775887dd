package main

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/crossbranch/crossbranch/stages"
)

// recordedFlags shape a table's rows. So its metadata has them, and a data set does not
// resume with another value. Each has a command line that it must change the metadata
// of, and after a bar the arguments that are then added.
var recordedFlags = map[string]string{
	"any-order":          "search --example [Ik],[slaap] trees.export | --any-order",
	"match":              "search --example [boek] trees.export | --match word",
	"beam":               "parse in.tok | --beam 3",
	"by":                 "search [T] trees.export --count | --by id",
	"check":              "search @pp-placement trees.export --probable | --check 2",
	"check-words":        "search @pp-placement trees.export --check 2 | --check-words 10",
	"checked":            "search @pp-placement trees.export --count | --checked sheet.csv",
	"confidence":         "parse in.tok | --confidence",
	"context":            "search [T] trees.export | --context 1",
	"count":              "search [T] trees.export | --count",
	"encoding":           "convert in.tok | --encoding latin1",
	"engine":             "parse in.tok -m toy.model | --engine reference",
	"example":            "search --example [boek] trees.export | --example [slaapt]",
	"exclude":            "convert trees.export --split tiger-hn:train | --exclude 3",
	"from":               "convert in.tok | --from lines",
	"given":              "parse trees.export | --given phrases",
	"heads":              "convert trees.export | --heads penn",
	"id-column":          "convert in.csv | --id-column year",
	"join-hyphens":       "convert in.csv | --join-hyphens",
	"kbest":              "parse in.tok | --kbest 2",
	"keep-columns":       "convert in.csv | --keep-columns year",
	"lang":               "convert in.csv | --lang de",
	"limit":              "parse in.tok | --limit 1",
	"macros":             "search %m% trees.export --macros a.macros | --macros b.macros",
	"max-length":         "convert in.tok | --max-length 9",
	"min-length":         "convert in.tok | --min-length 2",
	"model":              "parse in.tok | --model toy.model",
	"oracle":             "oracle trees.export | --oracle lazy",
	"phrases":            "convert in.conllu | --phrases tiger",
	"precision":          "parse in.tok --precision int8 | --precision float32",
	"probable":           "search @pp-placement trees.export | --probable",
	"queries":            "search @long-wh trees.export | --queries mine.toml",
	"remove-punctuation": "convert trees.export | --remove-punctuation",
	"retag":              "parse trees.export | --retag",
	"root-attach":        "convert trees.export | --root-attach",
	"sample":             "parse in.tok | --sample 1",
	"scheme":             "search @long-wh trees.export | --scheme negra",
	"seed":               "search [T] trees.export --sample 1 | --seed 2",
	"sentences":          "search [T] trees.export | --sentences",
	"shard":              "convert in.tok | --shard 0/2",
	"sheet":              "convert in.xlsx | --sheet sentences",
	"split":              "convert trees.export | --split tiger-hn:train",
	"subtrees":           "search [T] trees.export | --subtrees",
	"surface-tokens":     "convert in.conllu | --surface-tokens",
	"syntax":             "search NP trees.export | --syntax xpath",
	"tags":               "convert in.tok | --tags in.tagged",
	"text-column":        "convert in.csv | --text-column title",
	"traces":             "convert in.mrg | --traces attach",
}

// unrecordedFlags are by the reason why they need no record.
var unrecordedFlags = map[string]string{
	"the table and its place show them":               "output to columns",
	"the rows' sources show them":                     "include exclude-files allow-unfinished",
	"a resume may add it, and the log names the loss": "skip-bad",
	"they change how a run goes, and not its rows":    "add overwrite commit-every encoder",
	"they write no table":                             "estimate list draw color width no-caption no-confidence no-functions gaps root-label detach-punctuation",
	"it is another name for a flag that is recorded":  "xpath",
}

func TestEveryFlagSaysWhetherItIsRecorded(t *testing.T) {
	unrecorded := strings.Fields(strings.Join(slices.Collect(maps.Values(unrecordedFlags)), " "))
	for _, newCommand := range commands {
		command := newCommand(new(stages.Job))
		if !writesDataSets(command) {
			continue
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			if (recordedFlags[flag.Name] != "") == slices.Contains(unrecorded, flag.Name) {
				t.Errorf("%s --%s must be in one of recordedFlags and unrecordedFlags", command.Name(), flag.Name)
			}
		})
	}
}

func writesDataSets(command *cobra.Command) bool {
	return command.Flags().Lookup("commit-every") != nil
}

func TestARecordedFlagChangesTheMetadata(t *testing.T) {
	dir := t.TempDir()
	for name, content := range map[string]string{
		"trees.export": readFile(t, searchTreebank(t, dutchTrees...)), "toy.model": readFile(t, toyModel),
		"in.tok": "een zin\n", "in.tagged": "een/lid zin/n\n", "in.mrg": "(S (NN rain))\n", "in.csv": "text,title,year\nJa.,Nee.,1999\n",
		"in.conllu": "1\tja\tja\tINTJ\tITJ\t_\t0\troot\t_\t_\n\n",
		"a.macros":  `m = """[T]"""`, "b.macros": `m = """[NT]"""`, "mine.toml": "[long-wh]\nquery = '[T]'\n",
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	t.Chdir(dir)
	mustRun(t, "convert", "trees.export", "-o", "in.xlsx")
	sheet := gridOf(t, "search", placements, "trees.export", "--check", "1").judged(1, "yes", "no").save(t, ',')
	writeFile(t, filepath.Join(dir, "sheet.csv"), readFile(t, sheet))

	known := map[string]map[string]string{}
	metadata := func(line string) map[string]string {
		if known[line] == nil {
			mustRun(t, append(strings.Fields(line), "-o", "out.arrow")...)
			known[line] = metadataOf(t, "out.arrow")
		}
		return known[line]
	}
	for name, line := range recordedFlags {
		plain, added, _ := strings.Cut(line, "|")
		if !strings.Contains(added, "--"+name) || maps.Equal(metadata(plain), metadata(plain+added)) {
			t.Errorf("--%s is not recorded: %v", name, metadata(plain+added))
		}
	}
}
