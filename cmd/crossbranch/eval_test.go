package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
)

// exportOf writes sentences of two words, each given as "ID WORD LABEL".
func exportOf(t *testing.T, sentences ...string) string {
	t.Helper()
	var text strings.Builder
	for _, sentence := range sentences {
		f := strings.Fields(sentence)
		fmt.Fprintf(&text, "#BOS %s\n%s\tN\t--\tHD\t500\nloopt\tV\t--\tHD\t0\n#500\t%s\t--\tSB\t0\n#EOS %[1]s\n", f[0], f[1], f[2])
	}
	return writeFile(t, "trees.export", text.String())
}

func TestEvalJSONHasDiscoDopsFigures(t *testing.T) {
	folder := testkit.Shared(t, "reference/eval")
	expected, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	lines := strings.Split(strings.TrimSpace(string(expected)), "\n")
	header := strings.Split(lines[0], "\t")
	for _, line := range lines[1:] {
		cells := strings.Split(line, "\t")
		scores := runJSON[map[string]map[string]float64](t, "eval",
			filepath.Join(folder, cells[0]), filepath.Join(folder, cells[1]), filepath.Join(folder, cells[2]))[cells[3]]
		for i := 4; i < len(header); i++ {
			if got := fmt.Sprintf("%.2f", scores[header[i]]); got != cells[i] && got != cells[i]+".00" {
				t.Errorf("%v, %s: got %s, want %s", cells[:4], header[i], got, cells[i])
			}
		}
	}
}

func TestEvalNeverScoresASubset(t *testing.T) {
	gold := exportOf(t, "1 Jan NP", "2 Piet NP", "3 Klaas NP")
	for want, parses := range map[string][]string{
		"ends after 2 sentences":                  {"1 Jan NP", "2 Piet NP"},
		"goes on with sentence 4":                 {"1 Jan NP", "2 Piet NP", "3 Klaas NP", "4 Els NP"},
		"sentence 2 (number 2) does not match":    {"1 Jan NP", "3 Klaas NP"},
		`word 1 is "Piet" in the gold sentence`:   {"1 Jan NP", "2 Els NP", "3 Els NP"},
		"the id 9 (the words are the same: --ign": {"1 Jan NP", "9 Piet NP", "3 Klaas NP"},
		"has no sentences to score":               {},
	} {
		scores := filepath.Join(t.TempDir(), "scores.tsv")
		mustFail(t, exitFailed, want, "eval", gold, exportOf(t, parses...), "-o", scores)
		if _, err := os.Stat(scores); err == nil {
			t.Errorf("%s: scores were written", want)
		}
	}
	mustFail(t, exitFailed, "has no sentences to score", "eval", exportOf(t), exportOf(t))
	mustFail(t, exitFailed, "the parse has no tree", "eval", gold, writeFile(t, "t.tok", "Jan loopt\nPiet loopt\nKlaas loopt\n"))
	mustFail(t, exitFailed, "#EOS", "eval", gold, writeFile(t, "cut.export", "#BOS 1\nJan\tN\t--\tHD\t0\n"))
	mustFail(t, exitFailed, "ends after 1", "eval", gold, gold, "--against", exportOf(t, "1 Jan NP"))
	mustFail(t, exitFailed, "neither a parameter file", "eval", gold, gold, "improper")
	mustFail(t, exitUsage, "only one of the inputs", "eval", "-", "-")
	mustFail(t, exitUsage, "want the gold trees", "eval", gold)
	mustFail(t, exitUsage, "both an input and the output", "eval", gold, gold, "-o", gold, "--to", "tsv")
}

func TestEvalPairsSentencesWithoutIDs(t *testing.T) {
	numbered := exportOf(t, "7 Jan NP", "17 Piet NP")
	plain := writeFile(t, "t.discbracket", "(ROOT (NP (N 0=Jan)) (V 1=loopt))\n(ROOT (NP (N 0=Piet)) (V 1=loopt))\n")
	for _, args := range [][]string{
		{numbered, plain, "--goldfmt", "export", "--parsesfmt", "discbracket"},
		{plain, numbered, "--parsesenc", "iso-8859-1"},
		{numbered, exportOf(t, "1 Jan NP", "2 Piet NP"), "--fmt", "export"},
		{numbered, exportOf(t, "5 Jan NP", "6 Piet NP"), "--ignore-ids"},
	} {
		if got := runJSON[map[string]map[string]float64](t, append([]string{"eval"}, args...)...); got["all"]["matched"] != 2 {
			t.Errorf("%q: got %v", args, got["all"])
		}
	}
}

func TestEvalReports(t *testing.T) {
	gold, parses := exportOf(t, "1 Jan NP", "2 Piet NP"), exportOf(t, "1 Jan NP", "2 Piet PP")
	for want, flags := range map[string][]string{
		"labeled f-measure: 50.00 50.00 - -":       nil,
		"function tags: 100.00":                    nil,
		"number of sentences: 0 2":                 {"--cutofflen", "1"},
		"(proper) disc. ≤40 disc. all":             {"--disconly"},
		"NP 2 1 1 50.00 100.00 66.67 Summary":      {"--breakdown", "label", "--top", "1"},
		"all 50.00 0.00 to 100.00":                 {"--bootstrap"},
		"all 50.00 100.00 -50.00 -100.00 to 0":     {"--against", gold},
		" 1 2 2 1 1 0 0.0 0.0 0.0 false 0 0 0 2 2": {"--to", "tsv"},
	} {
		stdout, _ := mustRun(t, slices.Concat([]string{"eval", gold, parses}, flags)...)
		if !strings.Contains(strings.Join(strings.Fields(stdout), " "), want) {
			t.Errorf("%q: no %q in\n%s", flags, want, stdout)
		}
	}
}

func TestEvalWarnsOfOneSidedRootAttachment(t *testing.T) {
	attached, loose := testkit.Shared(t, "alpino/dev.export"), testkit.Shared(t, "alpino/dev.unattached.export")
	for _, args := range [][]string{{attached, loose}, {loose, attached}} {
		if _, stderr := mustRun(t, "eval", args[0], args[1]); !strings.Contains(stderr, attached+" looks root-attached") {
			t.Errorf("%q logs %q", args, stderr)
		}
	}
	stdout, stderr := mustRun(t, "eval", attached, loose, "spmrl", "--root-attach", "-q", "--json")
	if stderr != "" || strings.Count(stdout, `"f1": 100,`) != 4 {
		t.Errorf("with --root-attach: %s%s", stdout, stderr)
	}
}

func BenchmarkEval5000Pairs(b *testing.B) {
	gold, parses := randomTreebank(b, 1, 5000), randomTreebank(b, 2, 5000)
	for b.Loop() {
		mustRun(b, "eval", gold, parses)
	}
}

func TestEvalScoresAQueryByGroups(t *testing.T) {
	extraposed, inSitu := dutchTrees[0], dutchTrees[6]
	missed := strings.Replace(extraposed, "REL/mod/501", "REL/mod/502", 1)
	gold, parses := searchTreebank(t, extraposed, extraposed, inSitu), searchTreebank(t, extraposed, missed, inSitu)
	stdout, _ := mustRun(t, "eval", gold, parses, "--query", "@relative-placement", "--by", "crossed(host,clause):1")
	for _, want := range []string{"all 3 2 66.67 20.8 to 93.9 2 2 100.00", "<1 1 1 100.00 20.7 to 100.0", ">=1 2 1 50.00 9.5 to 90.5 1 1 100.00"} {
		if !strings.Contains(strings.Join(strings.Fields(stdout), " "), want) {
			t.Errorf("%q is not in\n%s", want, stdout)
		}
	}
	mustFail(t, exitUsage, "--by needs --query", "eval", gold, parses, "--by", "id")
}
