package parser_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// BenchmarkParse runs the built-in model, or the one that CROSSBRANCH_MODEL
// names, on every fifth batch of the benchmark corpus.
func BenchmarkParse(b *testing.B) {
	const batchSize, every = 400, 5
	model, err := parser.Decode(dutch.Model)
	if path := os.Getenv("CROSSBRANCH_MODEL"); path != "" {
		model, err = parser.Load(path)
	}
	if err != nil {
		b.Fatal(err)
	}
	var sentences []*tree.Sentence
	words := 0
	for s, err := range all.Read(testkit.Shared(b, "text/dutch.tagged.gz"), formats.ReadOptions{}) {
		if err != nil {
			b.Fatal(err)
		}
		if s.Number/batchSize%every == 0 {
			sentences, words = append(sentences, s), words+len(s.Words)
		}
	}
	for _, precision := range []string{parser.Int8, parser.Float32} {
		for _, beam := range []int{parser.DefaultBeam, 1} {
			b.Run(fmt.Sprintf("%s/beam=%d", precision, beam), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					p, err := model.NewParser(parser.Options{Beam: beam, Precision: precision, Retag: model.Info().Tagger})
					if err != nil {
						b.Fatal(err)
					}
					for batch := range slices.Chunk(sentences, batchSize) {
						p.Parse(batch)
					}
				}
				b.ReportMetric(float64(words*b.N)/b.Elapsed().Seconds(), "words/s")
			})
		}
	}
}
