package configs_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/configs/dutch"
	"github.com/crossbranch/crossbranch/configs/english"
	"github.com/crossbranch/crossbranch/configs/german"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// A card is what the manual says of a model on its development set.
type card struct {
	file   []byte
	dev    func(*testing.T) []*tree.Sentence
	scores []float64 // F1 and discontinuous F1, and for Dutch lemmas and secondary edges
}

var cards = map[string]card{
	"fast/nl":     {dutch.Model, alpino, []float64{86.8, 74.9, 97.3, 84.4}},
	"accurate/nl": {dutch.Accurate, alpino, []float64{91.1, 82.3, 97.4, 89.3}},
	"fast/de":     {german.Model, potsdam, []float64{83.1, 59.3}},
	"accurate/de": {german.Accurate, potsdam, []float64{84.6, 64.3}},
	"fast/en":     {english.Model, masc, []float64{88.2, 74.8}},
	"accurate/en": {english.Accurate, masc, []float64{91.2, 81.3}},
}

func alpino(t *testing.T) []*tree.Sentence {
	return testkit.Collect(t, all.Read(testkit.Shared(t, "alpino/full/dev.export.gz"), formats.ReadOptions{}))
}

func potsdam(t *testing.T) (dev []*tree.Sentence) {
	paths, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "pcc/xml"), "*"))
	for _, path := range paths[:len(paths)/2] {
		dev = append(dev, testkit.Collect(t, all.Read(path, formats.ReadOptions{}))...)
	}
	for _, s := range dev {
		s.AttachRoot()
	}
	return dev
}

// masc leaves out the one tree that is broken.
func masc(t *testing.T) (dev []*tree.Sentence) {
	var faults []error
	paths, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "english/masc/dev"), "*"))
	for _, path := range paths {
		for s, err := range all.Read(path, formats.ReadOptions{Traces: formats.AttachTraces}) {
			if err != nil {
				faults = append(faults, err)
				continue
			}
			dev = append(dev, s)
		}
	}
	if len(faults) != 1 {
		t.Fatalf("MASC's dev files have one broken tree, but the faults are %v", faults)
	}
	return dev
}

func TestTheBuiltInModelsAreSmallAndLicensed(t *testing.T) {
	for name, c := range cards {
		model, err := parser.Decode(c.file)
		if err != nil || len(c.file) > 12e6 || model.Info().Licence == "" {
			t.Errorf("%s has %d bytes, or no licence: %v", name, len(c.file), err)
		}
	}
}

func TestTheBuiltInModelsHaveTheirScores(t *testing.T) {
	for name, c := range cards {
		t.Run(name, func(t *testing.T) {
			model, err := parser.Decode(c.file)
			if err != nil {
				t.Fatal(err)
			}
			if model.Info().Encoder != nil && os.Getenv("CROSSBRANCH_DOWNLOAD") == "" {
				t.Skip("CROSSBRANCH_DOWNLOAD does not allow its encoder")
			}
			e := evaluate(t, model, c.dev(t))
			got := []float64{e.All.Brackets.F1(), e.Disc.Brackets.F1(), e.All.LemmaAccuracy(), e.All.Secondary.F1()}[:len(c.scores)]
			if !slices.EqualFunc(got, c.scores, func(a, b float64) bool { return math.Abs(a-b) < 0.051 }) {
				t.Errorf("got %.2f, want %.1f", got, c.scores)
			}
		})
	}
}

func evaluate(t *testing.T, model *parser.Model, gold []*tree.Sentence) *metrics.Evaluation {
	p, err := model.NewParser(parser.Options{Retag: true, Precision: parser.Int8})
	if err != nil {
		t.Fatal(err)
	}
	parses := make([]*tree.Sentence, len(gold))
	for i, s := range gold {
		parses[i] = &tree.Sentence{ID: s.ID, Words: slices.Clone(s.Words)}
	}
	p.Parse(parses)
	e := metrics.NewEvaluation(metrics.Proper())
	for i, s := range gold {
		if err := e.Add(s, parses[i]); err != nil {
			t.Fatal(err)
		}
	}
	return e
}
