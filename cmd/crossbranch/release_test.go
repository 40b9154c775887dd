package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/crossbranch/crossbranch/nn"
)

// enterCopy works in a copy of a folder that an earlier version has written. Such
// a fixture must never be made again.
func enterCopy(t *testing.T, fixture string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(fixture)); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

func TestAParseThatTheFirstReleaseBeganFinishesOnAnyKernels(t *testing.T) {
	models, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	first, other := filepath.Join(models, "configs/dutch/first.model"), filepath.Join(models, "parser/testdata/version2.model")
	parse := []string{"parse", "a.tok", "b.tok", "--columns", "source,sentence,words,tree,log_prob", "--precision", "int8"}
	for _, kernels := range []string{"avx2", "avx-vnni", "avx512", "neon-sdot"} {
		t.Run(kernels, func(t *testing.T) {
			enterCopy(t, "testdata/unfinished-parse-v1")
			run, err := os.ReadFile("out/_run.json")
			if err != nil {
				t.Fatal(err)
			}
			path, _ := filepath.Abs("out/_run.json")
			writeFile(t, path, strings.Replace(string(run), "avx2", kernels, 1))
			resume := slices.Concat(parse, []string{"-o", "out/", "--shard", "1/2", "-m"})
			mustFail(t, exitFailed, "-m configs/dutch/first.model", append(resume, other)...)
			mustRun(t, append(resume, first)...)
			mustRun(t, slices.Concat(parse, []string{"-o", "whole.parquet", "-m", first})...)
			sameRows(t, slices.Sorted(slices.Values(rowsOf(t, "out"))), slices.Sorted(slices.Values(rowsOf(t, "whole.parquet"))))
		})
	}
}

func TestAnExperimentOfTheFirstReleaseKeepsItsRuns(t *testing.T) {
	enterCopy(t, "testdata/experiment-v1")
	results, _ := filepath.Glob("out/runs/*/*/*/*.json")
	if len(results) != 1 {
		t.Fatalf("the fixture has the results %v", results)
	}
	stored, err := os.ReadFile(results[0])
	if err != nil {
		t.Fatal(err)
	}
	path, _ := filepath.Abs(results[0])
	writeFile(t, path, strings.Replace(string(stored), `"avx2"`, `"`+nn.Fast().Name()+`"`, 1))
	if _, log := mustRun(t, "experiment", "e.toml", "-o", "out"); strings.Contains(log, "epoch") {
		t.Errorf("it has trained again:\n%s", log)
	}

	mustRun(t, "experiment", "e.toml", "--seeds", "1,2", "-o", "out")
	added, err := os.ReadFile("out/runs/toy/model/seed-2-restart-1/result.json")
	if err != nil || !strings.Contains(string(added), `"rounded": "false"`) {
		t.Errorf("a new run is not trained as the old one was: %v\n%s", err, added)
	}
}

func TestASheetOfVersion1StillCorrectsItsCounts(t *testing.T) {
	enterCopy(t, "testdata/sheet-v1")
	for _, sheet := range []string{"sheet.csv", "sheet.xlsx"} {
		got, _ := mustRun(t, "search", placements, "parses.export", "--count", "--checked", sheet, "--to", "csv")
		if want := readFile(t, "counts.csv"); got != want {
			t.Errorf("%s gives\n%swant\n%s", sheet, got, want)
		}
	}
}

func TestAGrownDataSetOfVersion2FinishesAndGrowsOn(t *testing.T) {
	model := writeFile(t, "toy.model", readFile(t, toyModel))
	enterCopy(t, "testdata/grown-v2")
	parse := []string{"parse", "a.tok", "b.tok", "c.tok", "-m", model, "--precision", "int8", "--columns", "source,sentence,words,tree"}
	mustRun(t, append(parse, "-o", "out/", "--add", "--shard", "1/2")...)
	path, _ := filepath.Abs("d.tok")
	writeFile(t, path, tokenised(1, 3))
	mustRun(t, append(parse, "d.tok", "-o", "out/", "--add")...)
	mustRun(t, append(parse, "d.tok", "-o", "whole.parquet")...)
	sameRows(t, slices.Sorted(slices.Values(rowsOf(t, "out"))), slices.Sorted(slices.Values(rowsOf(t, "whole.parquet"))))
}

// cellsOf reads any Parquet file, as another program would.
func cellsOf(t *testing.T, path string) string {
	t.Helper()
	rows, err := parquet.ReadFile[any](path)
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(rows)
}

// The fixture has the first of two shards of each run, and beside it the rows that the
// second release gave the other. By its head rules, the named query finds none.
func TestWhatTheSecondReleaseBeganGetsTheRowsThatItWouldHave(t *testing.T) {
	model := writeFile(t, "toy.model", readFile(t, toyModel))
	enterCopy(t, "testdata/second-release")
	for out, args := range map[string][]string{
		"parse":        {"parse", "a.txt", "b.txt", "-m", model, "--precision", "int8", "--kbest", "2", "--confidence"},
		"search-named": {"search", "@extraposed-complement", "a.export", "b.export"},
		"search-heads": {"search", "#p >@h #h", "a.parquet", "b.parquet"},
		"oracle":       {"oracle", "a.export", "b.export"},
	} {
		mustRun(t, append(args, "--shard", "1/2", "-o", out+"/")...)
		mustRun(t, "info", out)
		if got, want := cellsOf(t, out+"/part-00001-000000.parquet"), cellsOf(t, out+".parquet"); got != want {
			t.Errorf("%s has\n%s\nwant\n%s", out, got, want)
		}
	}
}

func TestTheSecondReleasesTrainingAndExperimentGoOn(t *testing.T) {
	enterCopy(t, "testdata/second-release")
	_, log := mustRun(t, "train", "toy.discbracket", "--dev", "toy.discbracket", "-c", "train.toml", "-o", "unfinished.model")
	if !strings.Contains(log, "resuming") || !strings.Contains(log, "epoch=30 ") {
		t.Errorf("it has not gone on to the end:\n%s", log)
	}
	path, _ := filepath.Abs("experiment/runs/toy/model/seed-1-restart-1/result.json")
	writeFile(t, path, strings.Replace(readFile(t, path), `"avx512"`, `"`+nn.Fast().Name()+`"`, 1))
	if _, log := mustRun(t, "experiment", "e.toml", "-o", "experiment"); strings.Contains(log, "epoch") {
		t.Errorf("it has trained again:\n%s", log)
	}
}
