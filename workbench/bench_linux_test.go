package workbench_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

// tenMillionWords are the Alpino treebank over and over, indexed. The folder
// CROSSBRANCH_BENCH, if it is set, keeps them for another run.
func tenMillionWords(b *testing.B) string {
	trees := testkit.Collect(b, all.Read(testkit.Shared(b, "alpino/full/train.export.gz"), formats.ReadOptions{}))
	folder := os.Getenv("CROSSBRANCH_BENCH")
	if folder == "" {
		folder = b.TempDir()
	}
	job, path := new(stages.Job), filepath.Join(folder, "ten-million.parquet")
	repeated := func(yield func(*tree.Sentence, error) bool) {
		for words, number := 0, 0; words < 10_000_000; number++ {
			s := *trees[number%len(trees)]
			s.Source, s.Number, words = "alpino", int64(number), words+len(s.Words)
			if !yield(&s, nil) {
				return
			}
		}
	}
	_, err := os.Stat(path)
	if err != nil {
		err = job.Write(b.Context(), pipeline.From(repeated), stages.Output{Path: path})
	}
	if err == nil {
		err = job.Index(b.Context(), stages.Input{Paths: []string{path}})
	}
	if err != nil {
		b.Fatal(err)
	}
	return path
}

// peakMegabytes is the most that a workbench has had in memory, mapped files included.
func peakMegabytes(c client) float64 {
	status := must(os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid)))
	return must(strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)) * 1024 / 1e6
}

// cpuMilliseconds is the time that a workbench has computed so far.
func cpuMilliseconds(c client) float64 {
	var spent unix.Timespec
	clock := int32(^c.process.Process.Pid<<3 | 2) // as clock_getcpuclockid makes it
	if err := unix.ClockGettime(clock, &spent); err != nil {
		c.Fatal(err)
	}
	return float64(spent.Nano()) / 1e6
}

// timed returns the milliseconds that an answer took, by the workbench's CPU and by the clock.
func timed(c client, name, query string) (cpu, wait float64) {
	before, start := cpuMilliseconds(c), time.Now()
	c.call(name, with("q", query), nil)
	return cpuMilliseconds(c) - before, time.Since(start).Seconds() * 1000
}

// BenchmarkAsk times a page of 50 hits against the full count, and against the same page
// while another tab counts a slow query.
func BenchmarkAsk(b *testing.B) {
	const slow = `#a:[T] .* #b:[T] & #b .* #c:[T] & no(#c .* [T]) & #a .* #d:[NT]`
	path := tenMillionWords(b)
	for _, test := range []struct{ name, query string }{
		{"extraposed-relative", "@extraposed-relative"}, {"pp-placement", "@pp-placement"}, {"xpath", `//node[@cat="np"]/node[@cat="rel"]`},
	} {
		b.Run(test.name, func(b *testing.B) {
			var pages, counts, alone, beside []float64
			peak := 0.0
			for b.Loop() {
				c := serveApart(b, path) // which has no counts in its memory
				c.call("corpus", nil, nil)
				page, wait := timed(c, "hits", test.query)
				count, _ := timed(c, "counts", test.query)
				pages, counts, alone = append(pages, page), append(counts, count), append(alone, wait)

				ctx, stop := context.WithCancel(b.Context())
				ended := make(chan error, 1)
				go func() {
					_, err := c.try(ctx, "counts", with("q", slow), nil)
					ended <- err
				}()
				time.Sleep(300 * time.Millisecond)
				_, wait = timed(c, "hits", test.query)
				beside = append(beside, wait)
				c.call("sentence", with("source", "alpino", "sentence", "400000"), nil)
				if len(ended) > 0 {
					b.Fatalf("the slow query has ended: %v", <-ended)
				}
				stop()
				<-ended
				peak = max(peak, peakMegabytes(c))
			}
			median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(median(pages), "page-cpu-ms")
			b.ReportMetric(median(counts), "count-cpu-ms")
			b.ReportMetric(median(pages)/median(counts), "page/count")
			b.ReportMetric(median(alone), "wait-alone-ms")
			b.ReportMetric(median(beside), "wait-beside-ms")
			b.ReportMetric(peak, "peak-MB")
		})
	}
}
