package train

import (
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/nn"
)

func BenchmarkEpoch(b *testing.B) {
	rules, err := headrules.Load("alpino")
	check(b, err)
	job := Job{Workers: 1, Engine: nn.Fast()}
	for s, err := range all.Read(testkit.Shared(b, "alpino/train.export"), formats.ReadOptions{}) {
		check(b, err)
		rules.Mark(s)
		job.Train = append(job.Train, s)
	}
	job.Dev = job.Train
	for _, name := range []string{"paper", "default"} {
		b.Run(name, func(b *testing.B) {
			job.Config, err = LoadConfig(name)
			check(b, err)
			t := &trainer{Job: job, settings: &job.Config.settings}
			t.corpus, err = newCorpus(&job)
			check(b, err)
			l, err := t.newLearner(0)
			check(b, err)
			for b.Loop() {
				_, _, err := l.epoch(b.Context(), 0)
				check(b, err)
			}
			b.ReportMetric(float64(b.N*countWords(t.corpus.train))/b.Elapsed().Seconds(), "words/s")
		})
	}
}

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
