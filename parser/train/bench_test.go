package train

import (
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/nn"
)

func BenchmarkEpoch(b *testing.B) {
	trees := readTrees(b, testkit.Shared(b, "alpino/train.export"))
	for _, name := range []string{"paper", DefaultConfig} {
		b.Run(name, func(b *testing.B) {
			config, err := LoadConfig(name)
			check(b, err)
			t := &trainer{Job: Job{Config: config, Train: trees, Dev: trees, Workers: 1, Engine: nn.Fast()}, settings: &config.settings}
			t.corpus, err = newCorpus(&t.Job)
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
