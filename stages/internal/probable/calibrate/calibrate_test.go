package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

func TestEachFastModelHasItsOwnCalibration(t *testing.T) {
	var file probable.File
	if _, err := toml.Decode(configs.Calibration, &file); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"nl", "de", "en"} {
		model, err := builtIn.Decode(name)
		if err != nil {
			t.Fatal(err)
		}
		if !slices.ContainsFunc(file.Models, func(c probable.Calibration) bool { return c.Hash == model.Info().Hash }) {
			t.Errorf("%s has changed: run this package's program, as its comment says", name)
		}
	}
}

// madeUpTrial has a parser that is too sure of itself, and blind to one match in twenty.
func madeUpTrial(seed uint64) []trial {
	random, t := rand.New(rand.NewPCG(seed, 0)), trial{Query: "mine"}
	for range 1500 {
		support := random.Float64()
		c := candidate{Evidence: probable.Evidence{Support: support, InBest: support > 0.7, Words: 20}, Right: random.Float64() < 0.25+0.5*support}
		gold := int(one(c.Right) + one(c.Right && random.IntN(20) == 0))
		t.Sentences = append(t.Sentences, sentence{Words: 20, Gold: map[string]int{"": gold}, Candidates: []candidate{c}})
	}
	return []trial{t}
}

func TestAFitMeetsTheTargetsAndAWrongOneIsMarked(t *testing.T) {
	s := study{Model: "toy", Dev: madeUpTrial(1), Test: madeUpTrial(2)}
	c, r := fit(s), newReport()
	if own := c.Queries["mine"]; math.Abs(float64(own.Unseen)/float64(own.Seen)-0.05) > 0.02 {
		t.Errorf("the query has %+v", own)
	}
	r.addReliability(s, c)
	if err := r.addCoverage(s, c, 20); err != nil || strings.Count(r.String(), "| toy ") != 2 || strings.Contains(r.String(), missMark) {
		t.Errorf("got %v and\n%s", err, r)
	}
	c.Weights[0]++
	if r.addReliability(s, c); !strings.Contains(r.String(), missMark) {
		t.Error("a wrong calibration meets its target")
	}
}
