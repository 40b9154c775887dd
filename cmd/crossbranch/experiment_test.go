package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// standIns writes one small corpus as NEGRA ships (export in Latin-1) and as
// TIGER does (XML), with ids in every part of each split.
func standIns(t *testing.T) (negra, tiger string) {
	t.Helper()
	var text strings.Builder
	for i := range 30 {
		id := []int{1, 40480, 45480}[i/10] + i%10
		fmt.Fprintf(&text, "#BOS %d\nDar\xfcber\tPROAV\t--\tOP\t500\nwird\tVAFIN\t--\tHD\t501\n", id)
		text.WriteString(strings.Repeat("oft\tADV\t--\tMO\t501\n", i%3))
		fmt.Fprintf(&text, "geredet\tVVPP\t--\tHD\t500\n.\t$.\t--\t--\t0\n#500\tVP\t--\tOC\t501\n#501\tS\t--\t--\t0\n#EOS %d\n", id)
	}
	negra, tiger = writeFile(t, "negra.export", text.String()), filepath.Join(t.TempDir(), "tiger.xml")
	mustRun(t, "convert", negra, "--to", "tigerxml", "-o", tiger)
	return negra, tiger
}

var quickly = []string{"--set", "epochs=1", "--set", "stack_width=8", "--set", "spelling_width=8"}

// ownLines counts the lines of a table that have our scores over so many seeds.
func ownLines(table string, seeds int) (lines int) {
	for line := range strings.Lines(table) {
		if strings.Contains(line, "ours, ") && strings.HasSuffix(line, fmt.Sprintf(" %d\n", seeds)) {
			lines++
		}
	}
	return lines
}

func TestThePapersTablesRunOnStandIns(t *testing.T) {
	negra, tiger := standIns(t)
	tagged, _ := mustRun(t, "convert", tiger, "--to", "tagged")
	tags := writeFile(t, "predicted.tagged", strings.ReplaceAll(tagged, "/VVPP", "/ADJD"))
	ownTags := writeFile(t, "own.toml", "base = 'table5'\nfolds = 2\ntagger_set = ['epochs=1']\n")
	for _, c := range []struct {
		args  []string
		lines int
		want  string
	}{
		{[]string{"table3", "--corpus", tiger}, 8, "84.33"},
		{[]string{"table4", "--corpus", "negra=" + negra, "--corpus", "tiger=" + tiger}, 4, "Negra-30: 24 sentences to train on, and 3 to score"},
		{[]string{"table4", "--corpus", "negra=" + negra}, 2, "TigerHN is left out"},
		{[]string{"table5", "--corpus", tiger, "--tags", tags}, 1, "80.39"}, // ten of 51 tags are wrong
		{[]string{ownTags, "--corpus", tiger}, 1, "76.96"},
	} {
		dir := t.TempDir()
		stdout, _ := mustRun(t, slices.Concat([]string{"experiment", "--seeds", "1", "-o", dir}, c.args, quickly)...)
		if ownLines(stdout, 1) != c.lines || !strings.Contains(stdout, c.want) {
			t.Errorf("%q: want %d lines of ours and %q in\n%s", c.args, c.lines, c.want, stdout)
		}
		for _, name := range []string{"table.parquet", "table.md", "table.tex", "runs.parquet"} {
			if _, err := os.Stat(filepath.Join(dir, name)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAnExperimentShardsAndResumes(t *testing.T) {
	negra, _ := standIns(t)
	config := writeFile(t, "e.toml", fmt.Sprintf("seeds = [1, 2]\nrestarts = 2\n[[data]]\nname = 'N'\npath = '%s'\nsplit = 'negra-authors'\n", negra))
	whole, shared := t.TempDir(), filepath.Join(t.TempDir(), "out")
	command := func(dir string, flags ...string) []string {
		return slices.Concat([]string{"experiment", config, "-o", dir}, quickly, flags)
	}
	runsLeft := func() string {
		stdout, _ := mustRun(t, command(shared, "--dry-run")...)
		_, total, _ := strings.Cut(stdout, "total")
		return strings.Fields(total)[0]
	}
	want, _ := mustRun(t, command(whole, "-j", "1")...)

	if left := runsLeft(); left != "4" || fileExists(shared) {
		t.Errorf("a dry run has %s runs left, or made its folder", left)
	}
	partial, _ := mustRun(t, command(shared, "--shard", "1/3")...)
	if left := runsLeft(); left != "3" || !strings.Contains(partial, "(unfinished)") || fileExists(filepath.Join(shared, "table.md")) {
		t.Errorf("after one shard, %s runs are left of\n%s", left, partial)
	}
	got, log := mustRun(t, command(shared, "-j", "2")...)
	if got != want || ownLines(got, 2) != 1 || !strings.Contains(log, "run 3 of 3") {
		t.Errorf("resumed:\n%s\nwant\n%s\n%s", got, want, log)
	}
	model := func(dir, run string) string {
		data, err := os.ReadFile(filepath.Join(dir, "runs", "n", "model", run, "model"))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	if first := model(whole, "seed-2-restart-1"); first != model(shared, "seed-2-restart-1") || first == model(whole, "seed-2-restart-2") {
		t.Error("a model must depend on its restart, and not on its shard")
	}

	mustFail(t, exitFailed, `epochs "1", which is now "2"`, command(shared, "--set", "epochs=2")...)
	mustFail(t, exitFailed, "was made with trees", command(shared, "--root-attach=false", "--encoding", "utf-8")...)
	if _, log := mustRun(t, command(shared, "--set", "epochs=2", "--overwrite")...); !strings.Contains(log, "run 4 of 4") {
		t.Errorf("--overwrite logs\n%s", log)
	}
}

func fileExists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func TestExperimentRefusesBeforeItTrains(t *testing.T) {
	negra, _ := standIns(t)
	out := filepath.Join(t.TempDir(), "out")
	mustFail(t, exitUsage, "-o must name a folder", "experiment", "table3")
	mustFail(t, exitUsage, "--corpus tiger=PATH", "experiment", "table3", "-o", out)
	mustFail(t, exitUsage, "say which it is", "experiment", "table4", "--corpus", negra, "-o", out)
	mustFail(t, exitUsage, "no setting epocs", "experiment", "table3", "--corpus", negra, "--set", "epocs=1", "-o", out)
	mustFail(t, exitUsage, "use --restarts", "experiment", "table3", "--corpus", negra, "--set", "restarts=2", "-o", out)
	mustFail(t, exitUsage, "on gold tags", "experiment", "table3", "--corpus", negra, "--tags", negra, "-o", out)
	mustFail(t, exitFailed, "built-in experiments", "experiment", "table9", "-o", out)
	mustFail(t, exitFailed, "absent.xml", "experiment", "table4", "--corpus", "negra="+negra, "--corpus", "tiger=absent.xml", "-o", out)
	if fileExists(out) {
		t.Error("a refused experiment made its folder")
	}
}
