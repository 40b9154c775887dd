package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/tree"
)

func corpusOf(t *testing.T, rows ...stats.Row) *stats.Corpus {
	t.Helper()
	corpus := stats.NewCorpus("c")
	if err := corpus.Add(stats.Analysis{Rows: rows}); err != nil {
		t.Fatal(err)
	}
	return corpus
}

func lazy(words, swaps int32, jump float64) stats.Row {
	return stats.Row{Oracle: "lazy", Words: words, Swaps: swaps, MeanJump: jump}
}

func TestTable2AveragesEachLengthFirst(t *testing.T) {
	corpus := corpusOf(t, lazy(5, 1, 1), lazy(5, 3, 3), lazy(5, 0, 0), lazy(9, 8, 5), lazy(2, 0, 0))
	row := corpus.Summary().Table2["lazy"]
	got := fmt.Sprintf("%d %d %.3f", row.Sentences, row.Discontinuous,
		[]float64{row.SwapsMean, row.SwapsSD, row.JumpMean, row.JumpSD, row.PlainSwapsMean, row.PlainSwapsSD, row.PlainJumpMean, row.SwapsPerSentence})
	if want := "5 3 [5.000 4.243 3.500 2.121 4.000 3.606 3.000 2.400]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	want := stats.LengthRow{Corpus: "c", Oracle: "lazy", Words: 5, Sentences: 3, Discontinuous: 2, SwapsMean: 2, SwapsSD: 1, JumpMean: 2, JumpSD: 1}
	if lengths := corpus.Lengths(); len(lengths) != 3 || lengths[1] != want {
		t.Errorf("got %+v, want %+v in the middle", lengths, want)
	}
}

func TestParsesAreLabelledAndSecondBestOnesLeftOut(t *testing.T) {
	good, bad := lazy(5, 2, 1), lazy(5, 40, 1)
	good.Status, bad.Status = new(tree.StatusOK), new(tree.StatusBudget)
	s := corpusOf(t, good, bad).Summary()
	if s.Title() != "c (parses)" || s.Sentences != 1 || s.LeftOut[tree.StatusBudget] != 1 || s.Table2["lazy"].SwapsMean != 2 {
		t.Errorf("got %+v", s)
	}
	for want, rows := range map[stats.Origin][]stats.Row{
		stats.Treebank: {lazy(5, 2, 1)},
		stats.Parses:   {bad},
		stats.Mixed:    {good, lazy(5, 2, 1)},
	} {
		if got := corpusOf(t, rows...).Summary().Origin; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}

	sentence := testkit.RandomSentence(rand.New(rand.NewPCG(1, 1)), 30)
	sentence.Parse = &tree.Parse{Status: tree.StatusSplit}
	a, err := stats.Analyser{Oracles: oracle.All(), Swaps: true}.Analyse(sentence)
	if err != nil || len(a.Rows) != 3 || a.Rows[0].Swaps == 0 || a.Swaps != nil || a.Labels != nil {
		t.Errorf("a split parse gave %+v (%v)", a, err)
	}
}

func TestImpossibleRows(t *testing.T) {
	for _, row := range []stats.Row{{Oracle: "idle", Words: 1}, lazy(0, 0, 0), lazy(3, -1, 0), lazy(3, 1, math.NaN()), lazy(3, 1, math.Inf(1)), lazy(3, 1, -1)} {
		if row.Validate() == nil {
			t.Errorf("%+v passes", row)
		}
	}
}

// illNested is the definition: two phrases that share no word come in the order
// a, b, a, b.
func illNested(phrases [][]int) bool {
	for _, a := range phrases {
		for _, b := range phrases {
			if slices.ContainsFunc(a, func(word int) bool { return slices.Contains(b, word) }) {
				continue
			}
			turns := 0
			for word := range max(slices.Max(a), slices.Max(b)) + 1 {
				if slices.Contains([][]int{a, b}[turns%2], word) {
					turns++
				}
			}
			if turns >= 4 {
				return true
			}
		}
	}
	return false
}

func TestShapesOfRandomTrees(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	corpus, wantLabels := stats.NewCorpus("c"), map[string]int64{}
	for trial := range 2000 {
		s := testkit.RandomSentence(rng, 1+rng.IntN(14))
		var phrases [][]int
		gapped := 0
		for node := range s.Root.Preorder() {
			if node != s.Root && !node.IsWord() {
				phrases = append(phrases, node.Positions())
				fanOut := tree.FanOut(node.Positions())
				wantLabels[fmt.Sprint(node.Label, " ", fanOut)]++
				gapped += min(fanOut-1, 1)
			}
		}
		a, err := stats.Analyser{Oracles: []oracle.Oracle{oracle.Lazier}, Swaps: true}.Analyse(s)
		if err != nil {
			t.Fatal(err)
		}
		row := a.Rows[0]
		got := fmt.Sprint(*row.Phrases, *row.DiscontinuousPhrases, *row.GapDegree, *row.IllNested, row.Swaps)
		if want := fmt.Sprint(len(phrases), gapped, s.GapDegree(), illNested(phrases), len(a.Swaps)); got != want {
			t.Fatalf("tree %d: got %s, want %s", trial, got, want)
		}
		if err := corpus.Add(a); err != nil {
			t.Fatal(err)
		}
	}
	for _, row := range corpus.Labels() {
		if want := wantLabels[fmt.Sprint(row.Label, " ", row.FanOut)]; row.Phrases != want {
			t.Errorf("got %+v, want %d phrases", row, want)
		}
	}
	s := corpus.Summary()
	if s.Shapes.IllNested == 0 || s.Shapes.IllNested == s.Discontinuous || s.Shapes.GapDegrees[0] != s.Sentences-s.Discontinuous {
		t.Errorf("got %+v with %+v", s, s.Shapes)
	}
}
