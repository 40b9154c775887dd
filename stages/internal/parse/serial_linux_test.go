package parse

import (
	"bytes"
	"io"
	"os"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/sys/unix"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// cpuTime is that of the whole process, or of the calling thread.
func cpuTime(who int) time.Duration {
	var usage unix.Rusage
	_ = unix.Getrusage(who, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// rate returns the words a CPU second of work, which handles so many each time.
func rate(who, words int, work func()) float64 {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	start, times := cpuTime(who), 0
	for ; cpuTime(who)-start < time.Second/4; times++ {
		work()
	}
	return float64(times*words) / (cpuTime(who) - start).Seconds()
}

// BenchmarkSerialStages reports how many parsing workers each stage that runs on
// one core can keep up with. A stage's time is its own thread's, since the
// collector and the Parquet encoders run beside it.
func BenchmarkSerialStages(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	model, err := parser.Decode(dutch.Model)
	must(err)
	p, err := model.NewParser(parser.Options{})
	must(err)
	novel, err := os.ReadFile(testkit.Shared(b, "text/dutch-novel.txt"))
	must(err)
	tokenise := func() []*tree.Sentence {
		return testkit.Collect(b, all.Decode(bytes.NewReader(novel), "novel.txt", formats.ReadOptions{Language: "nl"}))
	}
	raw, parsed, words := tokenise(), tokenise(), 0
	for _, s := range raw {
		words += len(s.Words)
	}
	parsing := rate(unix.RUSAGE_SELF, words, func() { p.Parse(parsed) })

	const copies = 30 // for a dozen row groups
	write := func(format formats.Format, workers, copies int) func() {
		return func() {
			w, err := format.NewWriter(io.Discard, formats.WriteOptions{Workers: workers})
			must(err)
			for _, s := range slices.Repeat(parsed, copies) {
				must(w.Write(s))
			}
			must(w.Close())
		}
	}
	for _, stage := range []struct {
		name  string
		words int
		work  func()
	}{
		{"tokenising", words, func() { tokenise() }},
		{"checking", words, func() { must(newModelFit(zerolog.Nop(), choice{Model: model}, "nl", false).inspect(raw)) }},
		{"discbracket", words, write(discbracket.Format, 64, 1)},
		{"parquet-alone", words, write(table.Parquet, 1, 1)},
		{"parquet", copies * words, write(table.Parquet, 64, copies)},
	} {
		b.Run(stage.name, func(b *testing.B) {
			var own float64
			for b.Loop() {
				own = rate(unix.RUSAGE_THREAD, stage.words, stage.work)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(own, "words/cpu-s")
			b.ReportMetric(own/parsing, "workers")
		})
	}
}
