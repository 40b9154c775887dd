package main

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/stages/internal/probable"
)

const (
	verdicts   = 100
	fewestGold = 40
	binCount   = 5

	// The targets.
	leastHeld              = 0.9
	widestClause, widestPP = 0.22, 0.35
	furthestFromCalibrated = 0.1

	missMark = " †"
)

// A report has the manual's tables, and marks where they fall short of the targets.
type report struct{ reliability, coverage *texttable.Table }

func newReport() *report {
	bins := []string{"model"}
	for bin := range binCount {
		bins = append(bins, fmt.Sprintf("%.1f to %.1f", float64(bin)/binCount, float64(bin+1)/binCount))
	}
	return &report{
		reliability: &texttable.Table{Header: bins, Names: 1},
		coverage:    &texttable.Table{Header: []string{"model", "query", "gold", "raw", "corrected", "interval", "holds", "on test", "with 200"}, Names: 2},
	}
}

func (r *report) addReliability(s study, c probable.Calibration) {
	var bins [binCount]struct{ count, expected, right float64 }
	for _, t := range s.Test {
		for _, sentence := range t.Sentences {
			for _, candidate := range sentence.Candidates {
				p := c.Probability(probable.Key(t.Query, candidate.Variant), candidate.Evidence)
				bin := &bins[min(int(p*binCount), binCount-1)]
				bin.count, bin.expected, bin.right = bin.count+1, bin.expected+p, bin.right+one(candidate.Right)
			}
		}
	}
	row := []string{s.Model}
	for _, bin := range bins {
		if bin.count == 0 {
			row = append(row, "none")
			continue
		}
		expected, right := bin.expected/bin.count, bin.right/bin.count
		row = append(row, aimed(fmt.Sprintf("%.2f / %.2f", expected, right), math.Abs(expected-right) <= furthestFromCalibrated))
	}
	r.reliability.Add(row...)
}

func (r *report) addCoverage(s study, c probable.Calibration, seeds int) error {
	for i, dev := range s.Dev {
		both := trial{dev.Query, slices.Concat(dev.Sentences, s.Test[i].Sentences)}
		gold, _ := both.counts()
		variants := slices.DeleteFunc(slices.Sorted(maps.Keys(gold)), func(variant string) bool { return gold[variant] < fewestGold })
		if len(variants) == 0 {
			continue
		}
		var few, many, onTest map[string]outcome
		var group errgroup.Group
		group.Go(func() (err error) { few, err = simulate(both, c, verdicts, seeds); return err })
		group.Go(func() (err error) { onTest, err = simulate(s.Test[i], c, verdicts, seeds); return err })
		// A mean width settles much sooner than a share of seeds.
		group.Go(func() (err error) { many, err = simulate(both, c, 2*verdicts, seeds/10+1); return err })
		if err := group.Wait(); err != nil {
			return err
		}
		for _, variant := range variants {
			o, name := few[variant], "@"+probable.Key(dev.Query, variant)
			r.coverage.Add(s.Model, name, fmt.Sprint(gold[variant]), signed(o.rawError), signed(o.error),
				aimed("±"+percent(o.width), o.width <= widest(dev.Query)), aimed(percent(o.held), o.held >= leastHeld),
				percent(onTest[variant].held), "±"+percent(many[variant].width))
		}
	}
	return nil
}

func widest(query string) float64 {
	if slices.Contains(strings.Split(query, "-"), "pp") {
		return widestPP
	}
	return widestClause
}

func percent(share float64) string { return fmt.Sprintf("%d%%", int(math.Round(100*share))) }

func signed(share float64) string {
	if math.Round(100*share) > 0 {
		return "+" + percent(share)
	}
	return strings.Replace(percent(share), "-", "−", 1)
}

// aimed marks a cell that misses its target.
func aimed(cell string, meets bool) string {
	if meets {
		return cell
	}
	return cell + missMark
}

func (r *report) String() string {
	return strings.TrimSpace(r.coverage.Markdown()) + "\n\n" + strings.TrimSpace(r.reliability.Markdown()) + "\n"
}
