package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
)

// countOf runs search --count, and also returns its log.
func countOf(t *testing.T, args ...string) (matches int, log string) {
	t.Helper()
	out, log := mustRun(t, append([]string{"search", "--count", "--to", "jsonl"}, args...)...)
	var count struct{ Matches int }
	if err := json.Unmarshal([]byte(out), &count); err != nil {
		t.Fatalf("%v: %v in %q", args, err, out)
	}
	return count.Matches, log
}

func TestSearchTakesEachLanguageAndBareWords(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	for _, args := range [][]string{
		{`[cat="NP"] > [cat="REL"]`}, {`//node[@cat="np"]/node[@cat="rel"]`}, {`@NP < @REL`}, {"die"},
		{"--syntax", "tregex", `@REL > @NP`}, {"--syntax", "xpath", `descendant::node[@cat="rel"]`},
	} {
		if got, _ := countOf(t, append(args, trees)...); got != 2 {
			t.Errorf("%q has %d matches, want 2", args, got)
		}
	}
	mustFail(t, 2, "column", "search", "--syntax", "tiger", "NP < REL", trees)
	mustFail(t, 2, "does not go with", "search", "--syntax", "tiger", "--xpath", "//node", trees)
}

func TestAnExampleBecomesAQueryThatCanBeRunAgain(t *testing.T) {
	parses := filepath.Join(t.TempDir(), "parses.parquet")
	mustRun(t, "parse", "-m", "nl", writeFile(t, "text.txt", "Ik heb een boek gekocht dat mooi is. Zij slaapt.\n"), "-o", parses)
	const example = "Ik heb [een boek] gekocht [dat mooi is]."
	for _, flags := range [][]string{nil, {"--match", "word"}, {"--match", "lemma", "--any-order"}} {
		matches, log := countOf(t, append(flags, "--example", example, parses)...)
		_, made, _ := strings.Cut(log, "the example's query: ")
		made, _, _ = strings.Cut(made, "\n")
		if again, _ := countOf(t, made, parses); matches != 1 || again != 1 {
			t.Errorf("%v: %d matches, and %d for %s", flags, matches, again, made)
		}
	}
	mustFail(t, 2, "no partner", "search", "--example", "Ik [heb", parses)
	mustFail(t, 2, "need --example", "search", "--any-order", "boek", parses)
}

const movedWh = `(S (NP-SBJ (PRP I)) (VP (VBP know) (SBAR (WHNP-1 (WP what)) (S (NP-SBJ (PRP she)) (VP (VBD saw) (NP (-NONE- *T*-1)))))) (. .))`

func TestPennGapsComeBeforeASearchAndInEveryWriter(t *testing.T) {
	trees := writeFile(t, "trees.mrg", movedWh)
	for gaps, want := range map[string]int{"raise": 0, "penn": 1} {
		got, log := countOf(t, "SBAR < /^WH/", trees, "--traces", "attach", "--gaps", gaps)
		if got != want || strings.Contains(log, "give --gaps penn") != (want == 0) {
			t.Errorf("--gaps %s: %d matches, want %d\n%s", gaps, got, want, log)
		}
	}
	for _, format := range []string{"bracket", "export"} {
		want, _ := mustRun(t, "convert", trees, "--to", format)
		if got, _ := mustRun(t, "convert", trees, "--to", format, "--traces", "attach", "--gaps", "penn"); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestAMatchedSubtreeIsWrittenOrDrawnAlone(t *testing.T) {
	search := []string{"search", "--subtrees", "--traces", "attach", "@VP|NP", writeFile(t, "trees.mrg", movedWh)}
	got, _ := mustRun(t, append(search, "--to", "bracket", "--gaps", "raise")...)
	if lines := strings.Split(got, "\n"); len(lines) != 5 || lines[0] != "(ROOT (NP-SBJ (PRP I)))" || lines[2] != "(ROOT (VP (WHNP (WP what)) (VBD saw)))" {
		t.Errorf("got\n%s", got)
	}
	if got, _ := mustRun(t, append(search, "--draw")...); strings.Count(got, "ROOT") != 4 || strings.Count(got, "know") != 1 {
		t.Errorf("got\n%s", got)
	}
	mustFail(t, 2, "does not go with", append(search, "--count")...)
}

func TestPennGapsUndoTheTracesOfMASC(t *testing.T) {
	dev, folder := testkit.Shared(t, "english/masc/dev"), t.TempDir()
	plain, restored := filepath.Join(folder, "plain.mrg"), filepath.Join(folder, "restored.mrg")
	mustRun(t, "convert", dev, "--skip-bad", "-o", plain)
	mustRun(t, "convert", dev, "--skip-bad", "-o", restored, "--traces", "attach", "--gaps", "penn")
	scores, _ := mustRun(t, "eval", plain, restored)
	_, line, _ := strings.Cut(scores, "labeled f-measure:")
	var short, all float64
	if _, err := fmt.Sscan(line, &short, &all); err != nil || all < 99.5 {
		t.Errorf("%v in\n%s", err, scores)
	}
}
