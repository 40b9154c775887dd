package metrics_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/tree"
)

func readAll(t *testing.T, path string) []*tree.Sentence {
	t.Helper()
	var sentences []*tree.Sentence
	for s, err := range all.Read(path, formats.ReadOptions{}) {
		if err != nil {
			t.Fatal(err)
		}
		sentences = append(sentences, s)
	}
	return sentences
}

// Each row is checked with the parameter file that disco-dop was given, and
// with the built-in one of that name.
func TestDiscoDopScores(t *testing.T) {
	folder := testkit.Shared(t, "reference/eval")
	expected, err := os.ReadFile(filepath.Join(folder, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	rows := strings.Split(strings.TrimSpace(string(expected)), "\n")[1:]
	if len(rows) != 24 {
		t.Fatalf("%d rows, want 24", len(rows))
	}
	for _, row := range rows {
		cells := strings.SplitN(row, "\t", 5)
		gold, parses := readAll(t, filepath.Join(folder, cells[0])), readAll(t, filepath.Join(folder, cells[1]))
		names := []string{filepath.Join(folder, cells[2])}
		if cells[2] != "unlabeled.prm" {
			names = append(names, strings.TrimSuffix(cells[2], ".prm"))
		}
		for _, name := range names {
			params, err := metrics.LoadParams(name)
			if err != nil {
				t.Fatal(err)
			}
			e := metrics.NewEvaluation(params)
			for i := range gold {
				if err := e.Add(gold[i], parses[i]); err != nil {
					t.Fatal(err)
				}
			}
			totals := map[string]metrics.Totals{"all": e.All, "cutoff": e.Cutoff, "disc": e.Disc, "disc_cutoff": e.DiscCutoff}[cells[3]]
			b := totals.Brackets
			got := fmt.Sprintf("%d\t%d\t%d\t%d\t%.2f\t%.2f\t%.2f\t%.2f\t%.2f", totals.Sentences,
				b.Gold, b.Candidate, b.Matched, b.Precision(), b.Recall(), b.F1(), totals.ExactMatch(), totals.TagAccuracy())
			if got != cells[4] {
				t.Errorf("%s, %s, %s:\ngot  %s\nwant %s", cells[1], name, cells[3], got, cells[4])
			}
		}
	}
}
