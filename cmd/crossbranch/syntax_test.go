package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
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
