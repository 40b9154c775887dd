package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const toyModel = "../../parser/testdata/version2.model"

// someHeads is CoNLL-U for "het boek heeft zij gelezen", with the heads given.
func someHeads(heads ...string) string {
	var text strings.Builder
	for i, form := range strings.Fields("het boek heeft zij gelezen") {
		fmt.Fprintf(&text, "%d\t%s\t_\t_\t_\t_\t%s\t_\t_\t_\n", i+1, form, heads[i])
	}
	return text.String() + "\n"
}

func TestGivenPhrasesAreInTheParse(t *testing.T) {
	in := writeFile(t, "in.discbracket", "(ROOT (MINE (? 0=het) (? (? 1=boek) (? 3=zij))) (? 2=heeft) (? 4=gelezen))\n")
	parsed := filepath.Join(t.TempDir(), "out.parquet")
	mustRun(t, "parse", in, "-m", toyModel, "--given", "phrases", "-o", parsed)
	const query = `#m:[cat="MINE"] > #inner & #m >* [word="het"] & #inner >* [word="boek"] & #inner >* [word="zij"] & discontinuous(#m)`
	if got, _ := mustRun(t, "search", query, parsed, "--to", "discbracket"); !strings.Contains(got, "MINE") || strings.Contains(got, "?") {
		t.Errorf("got %q", got)
	}
	if plain, _ := mustRun(t, "parse", in, "-m", toyModel); strings.Contains(plain, "MINE") {
		t.Errorf("without the flag, it gives %s", plain)
	}
	mustFail(t, exitFailed, "no phrases to keep", "parse", writeFile(t, "in.tok", "een zin\n"), "--given", "phrases")
	mustFail(t, exitFailed, "needs CoNLL-U", "parse", in, "--given", "heads")
}

func TestGivenHeadsAreInTheParse(t *testing.T) {
	for _, heads := range [][]string{{"4", "_", "_", "_", "1"}, {"0", "5", "2", "1", "4"}} {
		got, _ := mustRun(t, "parse", writeFile(t, "in.conllu", someHeads(heads...)), "-m", toyModel, "--given", "heads", "--to", "conllu")
		rows := slices.DeleteFunc(strings.Split(got, "\n"), func(line string) bool { return strings.HasPrefix(line, "#") })
		for i, want := range heads {
			if head := strings.Split(rows[i], "\t")[6]; want != "_" && head != want || head == "_" {
				t.Errorf("given %v, it gives\n%s", heads, got)
			}
		}
	}
}

func TestARowSaysWhatCouldNotBeKept(t *testing.T) {
	fine, roots, cycle := someHeads("2", "_", "_", "_", "_"), someHeads("0", "_", "0", "_", "_"), someHeads("2", "1", "_", "_", "_")
	command := func(text string) []string {
		return []string{"parse", writeFile(t, "in.conllu", text), "-m", toyModel, "--given", "heads", "--to", "tsv", "--columns", "id,unkept"}
	}
	mustFail(t, exitFailed, "sentence 2: cannot keep the arc from word 2 to its head 1", command(fine+cycle)...)
	mustFail(t, exitFailed, "in.conllu:1", command(someHeads("9", "_", "_", "_", "_"))...)
	mustRun(t, command(roots)...)
	got, _ := mustRun(t, append(command(fine+cycle+roots), "--skip-bad")...)
	if rows := strings.Split(got, "\n"); len(rows) != 5 || rows[1] != "1\t" || !strings.Contains(rows[2], "under itself") || !strings.Contains(rows[3], "one root") {
		t.Errorf("got\n%s", got)
	}
}

func TestTrainTakesPartialArcsAndPhrases(t *testing.T) {
	arcs := writeFile(t, "arcs.conllu", someHeads("2", "5", "_", "_", "_"))
	phrases := writeFile(t, "phrases.discbracket", "(ROOT (NP (? 0=de) (? 1=kat)) (? 2=slaapt))\n")
	command := trainToy("-o", filepath.Join(t.TempDir(), "toy.model"), "--set", "epochs=2", "--partial", arcs, "--partial", phrases)
	if _, log := mustRun(t, command...); !strings.Contains(log, "partial=2") {
		t.Errorf("the log is\n%s", log)
	}
	cycle := writeFile(t, "cycle.conllu", someHeads("2", "1", "_", "_", "_"))
	mustFail(t, exitFailed, "cycle.conllu: sentence 1: cannot keep", append(command, "--partial", cycle)...)
	mustRun(t, append(command, "--partial", cycle, "--skip-bad")...)
}

func TestTrainingFromAModelKeepsItsHeadRules(t *testing.T) {
	first, second := filepath.Join(t.TempDir(), "first.model"), filepath.Join(t.TempDir(), "second.model")
	mustRun(t, trainToy("-o", first, "--heads", "tiger", "--set", "epochs=1")...)
	_, log := mustRun(t, trainToy("-o", second, "--init", first, "--set", "epochs=20")...)
	if info, _ := mustRun(t, "info", second, "--json"); !strings.Contains(info, `"heads": "tiger"`) || strings.Contains(log, "no epoch did as well") {
		t.Errorf("the new model is %s\n%s", info, log)
	}
	if before, after, _ := strings.Cut(log, "the model to start from"); strings.Contains(before, "epoch=") || !strings.Contains(after, "epoch=1 ") {
		t.Errorf("the first model's score does not come first:\n%s", log)
	}
}
