package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/metrics/stats"
)

// randomTreebank writes trees of 20 words on average.
func randomTreebank(t testing.TB, seed uint64, sentences int) string {
	t.Helper()
	rng := rand.New(rand.NewPCG(seed, 0))
	var text []byte
	for i := range sentences {
		s := testkit.RandomSentence(rng, 1+i%39)
		for w := range s.Words {
			s.Words[w].Form = fmt.Sprint("w", w)
		}
		text = append(discbracket.Append(text, s.Root, s.Words), '\n')
	}
	return writeFile(t, fmt.Sprintf("trees%d.discbracket", seed), string(text))
}

func runJSON[T any](t *testing.T, args ...string) (result T) {
	t.Helper()
	stdout, _ := mustRun(t, append(args, "--json")...)
	if err := json.Unmarshal([]byte(stdout), &result); err != nil {
		t.Fatalf("%q: %v\n%s", args, err, stdout)
	}
	return result
}

func TestOracleWritesTheAuthorsRows(t *testing.T) {
	want, err := os.ReadFile(testkit.Shared(t, "reference/alpino-dev-oracles.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	got, _ := mustRun(t, "oracle", testkit.Shared(t, "alpino/dev.unattached.export"), "--columns", "id,oracle,words,swaps,mean_jump,mean_moved,transitions")
	if got != string(want) {
		t.Error("the rows differ from the reference")
	}
}

func TestOracleChoicesAndFaults(t *testing.T) {
	trees := writeFile(t, "t.discbracket", "(ROOT (S (VP (A 0=a) (C 2=c)) (B 1=b)))\n")
	got, _ := mustRun(t, "oracle", trees, "--oracle", "lazier,eager", "--oracle", "lazier", "--columns", "oracle,swaps")
	if want := "oracle\tswaps\nlazier\t1\neager\t1\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	mustFail(t, exitUsage, "unknown oracle", "oracle", trees, "--oracle", "idle")
	mustFail(t, exitUsage, "need a table", "oracle", trees, "-o", trees+".export")
	mustFail(t, exitFailed, "sentence 1: has no tree", "oracle", writeFile(t, "t.tok", "een zin\n"))

	nested := writeFile(t, "n.discbracket", "(ROOT (S (ROOT (A 0=a)) (B 1=b)))\n(ROOT (A 0=a))\n")
	mustFail(t, exitFailed, "sentence 1: a phrase below the root", "oracle", nested)
	if got, _ := mustRun(t, "oracle", nested, "--skip-bad", "--oracle", "lazy", "--columns", "id"); got != "id\n2\n" {
		t.Errorf("with --skip-bad: %q", got)
	}
}

func TestStatsGivesTable2(t *testing.T) {
	for _, c := range []struct {
		path  string
		scale float64 // the figures are cut off at this many parts of one
		round float64
		want  string
	}{
		{"reference/tigerhn-train-swaps.tsv", 100, 0, "[4317 4921 100 0][1096 996 688 554][540 305 1003 1105]"},
		{"alpino/dev.export", 10000, 0.5, "[213913 255566 10000 0][97925 116092 25664 17850][47682 44830 37110 22214]"},
	} {
		summary, got := runJSON[stats.Summary](t, "stats", testkit.Shared(t, c.path)), ""
		for _, name := range []string{"eager", "lazy", "lazier"} {
			row := summary.Table2[name]
			var figures []int
			for _, figure := range []float64{row.SwapsMean, row.SwapsSD, row.JumpMean, row.JumpSD} {
				figures = append(figures, int(figure*c.scale+c.round))
			}
			got += fmt.Sprint(figures)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", c.path, got, c.want)
		}
	}
}

func TestStatsAgreeHoweverTheTreesCome(t *testing.T) {
	a, b, dir := randomTreebank(t, 1, 300), randomTreebank(t, 2, 200), t.TempDir()
	at := func(name string) string { return filepath.Join(dir, name) }
	report := func(args ...string) string {
		stdout, _ := mustRun(t, append([]string{"stats", "--names", "c"}, args...)...)
		return stdout
	}
	want := report(a, b, "-j", "1", "--swaps", "-o", at("both"))
	report(a, "--swaps", "-o", at("runs/a"))
	report(b, "--swaps", "-o", at("runs/b"))
	for _, args := range [][]string{{a, b, "-j", "3"}, {at("runs"), "--swaps", "-o", at("merged")}, {at("runs/a"), b}} {
		if got := report(args...); got != want {
			t.Errorf("%q gives\n%s\nwant\n%s", args, got, want)
		}
	}
	for _, name := range []string{"sentences", "swaps", "labels", "lengths", "summary"} {
		direct, err := table.Describe(at("both/" + name + ".parquet"))
		merged, mergedErr := table.Describe(at("merged/" + name + ".parquet"))
		if err != nil || mergedErr != nil || direct.Rows == 0 || direct.Rows != merged.Rows {
			t.Errorf("%s: %d rows, and %d after merging (%v, %v)", name, direct.Rows, merged.Rows, err, mergedErr)
		}
	}
	withoutLabels, _, _ := strings.Cut(want, "\nLabels")
	for _, rows := range []string{"rows.tsv.gz", "rows.parquet", "rows.arrow", "rows.jsonl", "set/"} {
		mustRun(t, "oracle", a, b, "-o", dir+"/"+rows)
		if got := report(at(rows)); got != withoutLabels {
			t.Errorf("%s gives\n%s\nwant\n%s", rows, got, withoutLabels)
		}
	}

	report(a, "-o", at("both"))
	files, _ := filepath.Glob(at("both/*"))
	for i, file := range files {
		files[i] = filepath.Base(file)
	}
	const wantFiles = "discontinuity.md discontinuity.tex figure3a.pdf figure3a.png figure3a.svg figure3b.pdf figure3b.png figure3b.svg " +
		"labels.parquet lengths.parquet sentences.parquet summary.parquet table2.md table2.tex"
	if got := strings.Join(files, " "); got != wantFiles {
		t.Errorf("a second run without --swaps leaves %s", got)
	}
}

func TestStatsReadsRowsOrTreesFromAPipe(t *testing.T) {
	trees := randomTreebank(t, 1, 50)
	rows := filepath.Join(t.TempDir(), "rows.parquet")
	mustRun(t, "oracle", trees, "-o", rows)
	want := runJSON[stats.Summary](t, "stats", trees, "--names", "c")
	defer func(stdin *os.File) { os.Stdin = stdin }(os.Stdin)
	for _, path := range []string{trees, rows} {
		var err error
		if os.Stdin, err = os.Open(path); err != nil {
			t.Fatal(err)
		}
		if got := runJSON[stats.Summary](t, "stats", "-", "--names", "c"); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
		os.Stdin.Close()
	}
}

func TestStatsKeepsParsesApartFromFindings(t *testing.T) {
	const header = "id\toracle\twords\tswaps\tmean_jump\tmean_moved\tstatus\n"
	rows := writeFile(t, "rows.tsv", header+"1\tlazy\t5\t2\t1\t1\tok\n2\tlazy\t5\t9\t1\t1\tfailed\n")
	stdout, _ := mustRun(t, "stats", rows)
	for _, want := range []string{"rows.tsv (parses)", "2.00 ± 0.00", "parser's errors", "1 failed"} {
		if !strings.Contains(stdout, want) {
			t.Errorf("no %q in\n%s", want, stdout)
		}
	}
	got := runJSON[struct {
		stats.Summary
		Corpora []stats.Summary
	}](t, "stats", randomTreebank(t, 1, 30), randomTreebank(t, 2, 20), "--names", "gold,ours", "--parsed=ours")
	if len(got.Corpora) != 2 || got.Sentences != 50 || got.Origin != stats.Mixed ||
		got.Corpora[0].Title() != "gold" || got.Corpora[1].Title() != "ours (parses)" || got.Corpora[1].Sentences != 20 {
		t.Errorf("got %+v", got)
	}
}

func TestStatsRefuses(t *testing.T) {
	const header = "id\toracle\twords\tswaps\tmean_jump\tmean_moved\n"
	trees, out := randomTreebank(t, 1, 5), filepath.Join(t.TempDir(), "out")
	mustFail(t, exitUsage, "needs a folder", "stats", trees, "--swaps")
	mustFail(t, exitUsage, "a folder is needed", "stats", trees, "-o", trees)
	mustFail(t, exitUsage, "a folder that is read", "stats", filepath.Dir(trees), "-o", filepath.Dir(trees))
	mustFail(t, exitUsage, "3 names for 2 inputs", "stats", trees, trees, "--names", "a,b,c")
	mustFail(t, exitUsage, "no corpus has that name", "stats", trees, "--parsed=ours")
	mustFail(t, exitFailed, "has no tree", "stats", trees, writeFile(t, "t.tok", "een zin\n"), "-o", out)
	mustFail(t, exitFailed, "row 2: unknown oracle", "stats", writeFile(t, "r.tsv", header+"1\tlazy\t5\t2\t1\t1\n1\tidle\t5\t2\t1\t1\n"), "-o", out)
	mustFail(t, exitFailed, "swaps", "stats", writeFile(t, "r.tsv", "oracle\twords\nlazy\t5\n"))
	mustFail(t, exitFailed, "need trees", "stats", writeFile(t, "r.tsv", header+"1\tlazy\t5\t2\t1\t1\n"), "--split", "tiger-hn:dev")
	if left, _ := os.ReadDir(out); len(left) > 0 {
		t.Errorf("failed runs left %v", left)
	}
}

// peakLiveHeap returns the most memory that a command keeps alive.
func peakLiveHeap(b *testing.B, args ...string) float64 {
	done, result := make(chan struct{}), make(chan uint64, 1)
	go func() {
		var memory runtime.MemStats
		for peak := uint64(0); ; {
			select {
			case <-done:
				result <- peak
				return
			case <-time.After(20 * time.Millisecond):
				runtime.GC()
				runtime.ReadMemStats(&memory)
				peak = max(peak, memory.HeapAlloc)
			}
		}
	}()
	mustRun(b, args...)
	close(done)
	return float64(<-result)
}

func BenchmarkStatsMemoryAtTenTimesTheInput(b *testing.B) {
	small, large := randomTreebank(b, 1, 5000), randomTreebank(b, 1, 50000)
	for b.Loop() {
		base := peakLiveHeap(b, "stats", small)
		b.ReportMetric(peakLiveHeap(b, "stats", large)/base, "ratio")
		b.ReportMetric(base/1e6, "MB")
	}
}
