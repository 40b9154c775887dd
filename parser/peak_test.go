package parser_test

import (
	"slices"
	"testing"
	"time"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// counting is an engine that counts the multiplications of its layers.
type counting struct {
	nn.TransformerEngine
	count *int
}

func (c counting) Fork() nn.Engine { return c }

func (c counting) Affine(y, x nn.Matrix, layer *nn.Dense) {
	*c.count += x.Rows * x.Cols * y.Cols
	c.TransformerEngine.Affine(y, x, layer)
}

// peakRate is the multiplications a second of an int8 product that stays in the cache.
func peakRate() float64 {
	const rows, in, out, times = 48, 768, 384, 2000
	layer, engine := nn.NewFrozen(nn.NewMatrix(in, out), make([]float32, out)), nn.Narrow.Engine()
	x, y := nn.NewMatrix(rows, in), nn.NewMatrix(rows, out)
	start := time.Now()
	for range times {
		engine.Affine(y, x, layer)
	}
	return rows * in * out * times / time.Since(start).Seconds()
}

// BenchmarkShareOfPeak compares the multiplications that a whole parse gets through
// in a second with those of a bare product. The accurate model downloads its encoder.
func BenchmarkShareOfPeak(b *testing.B) {
	for name, c := range map[string]struct {
		file  []byte
		every int64
	}{"nl": {dutch.Model, 10}, "nl-accurate": {dutch.Accurate, 200}} {
		b.Run(name, func(b *testing.B) {
			model, err := parser.Decode(c.file)
			if err != nil {
				b.Fatal(err)
			}
			var sentences []*tree.Sentence
			for s, err := range all.Read(testkit.Shared(b, "text/dutch.tok.gz"), formats.ReadOptions{}) {
				if err != nil {
					b.Fatal(err)
				}
				if s.Number%c.every == 0 {
					sentences = append(sentences, s)
				}
			}
			seconds := func(options parser.Options) float64 {
				p, err := model.NewParser(options)
				if err != nil {
					b.Fatal(err)
				}
				start := time.Now()
				for batch := range slices.Chunk(sentences, 400) {
					p.Parse(batch)
				}
				return time.Since(start).Seconds()
			}
			count := 0
			seconds(parser.Options{Retag: true, Engine: counting{nn.Fast().(nn.TransformerEngine), &count}})
			for b.Loop() {
				b.ReportMetric(100*float64(count)/seconds(parser.Options{Retag: true})/peakRate(), "%peak")
			}
		})
	}
}
