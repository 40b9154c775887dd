package experiment

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/texttable"
	"github.com/crossbranch/crossbranch/metrics"
)

// Results are those of the runs that are finished.
type Results map[Run]*Result

// A Row is one measure of one variant on one data set.
type Row struct {
	Data      string   `table:"data"`
	Part      string   `table:"part"`
	Variant   string   `table:"variant"`
	Measure   string   `table:"measure"`
	Mean      *float64 `table:"mean"`
	SD        *float64 `table:"sd"` // the sample standard deviation; nil for one seed
	Seeds     int32    `table:"seeds"`
	Restarts  int32    `table:"restarts"`
	Paper     *float64 `table:"paper"`
	PaperData *string  `table:"paper_data"`
}

// A RunRow is one measure of one model.
type RunRow struct {
	Data     string  `table:"data"`
	Variant  string  `table:"variant"`
	Seed     int64   `table:"seed"`
	Restart  int32   `table:"restart"`
	Selected bool    `table:"selected"` // whether it is its seed's best restart
	DevF1    float64 `table:"dev_f1"`
	Measure  string  `table:"measure"`
	Score    float64 `table:"score"`
	Model    string  `table:"model_hash"`
}

// best returns the restart that did best on dev, or nil unless all are finished.
func (c *Config) best(results Results, of Run) *Result {
	var best *Result
	for of.Restart = 1; of.Restart <= c.Restarts; of.Restart++ {
		result := results[of]
		if result == nil {
			return nil
		}
		if best == nil || result.DevF1 > best.DevF1 {
			best = result
		}
	}
	return best
}

// RunRows returns the scores of each finished run.
func (c *Config) RunRows(results Results) []RunRow {
	var rows []RunRow
	for _, run := range c.Runs() {
		result := results[run]
		if result == nil {
			continue
		}
		selected := result == c.best(results, run)
		for _, name := range c.Measures {
			rows = append(rows, RunRow{
				Data: run.Data.Name, Variant: run.Variant.Name, Seed: int64(run.Seed), Restart: int32(run.Restart),
				Selected: selected, DevF1: result.DevF1, Measure: name, Score: result.Scores[name], Model: result.Model,
			})
		}
	}
	return rows
}

// Rows returns the means over the seeds that are finished, by data set, variant
// and measure.
func (c *Config) Rows(results Results) []Row {
	var rows []Row
	for d := range c.Data {
		for v := range c.Variants {
			var chosen []*Result
			for _, seed := range c.Seeds {
				if best := c.best(results, Run{Data: &c.Data[d], Variant: &c.Variants[v], Seed: seed}); best != nil {
					chosen = append(chosen, best)
				}
			}
			for _, name := range c.Measures {
				rows = append(rows, c.row(c.Data[d], c.Variants[v], name, chosen))
			}
		}
	}
	return rows
}

func (c *Config) row(data Data, variant Variant, measure string, seeds []*Result) Row {
	row := Row{Data: data.Name, Part: c.Score, Variant: variant.Name, Measure: measure, Seeds: int32(len(seeds)), Restarts: int32(c.Restarts)}
	var scores metrics.Moments
	for _, result := range seeds {
		scores.Add(result.Scores[measure])
	}
	if len(seeds) > 0 {
		row.Mean = new(scores.Mean())
	}
	if len(seeds) > 1 {
		row.SD = new(scores.SampleSD())
	}
	paperData := cmp.Or(data.CompareWith, data.Name)
	if figure, ok := variant.Paper[paperData][measure]; ok {
		row.Paper, row.PaperData = &figure, &paperData
	}
	return row
}

// Table lays out the rows, with the paper's figures under ours. The cut-off is
// that of the scoring parameters.
func (c *Config) Table(results Results, cutoff int) *texttable.Table {
	table := &texttable.Table{Title: c.Title, Header: []string{"variant", "source"}, Names: 2}
	for _, name := range c.Measures {
		table.Header = append(table.Header, strings.Replace(measures[name].heading, "%d", strconv.Itoa(cutoff), 1))
	}
	table.Header = append(table.Header, "seeds")
	for rows := range slices.Chunk(c.Rows(results), len(c.Measures)) {
		ours, paper := []string{rows[0].Variant, "ours, " + rows[0].Data}, []string{"", ""}
		for _, row := range rows {
			ours, paper = append(ours, figure(row.Mean, row.SD)), append(paper, figure(row.Paper, nil))
			if row.PaperData != nil {
				paper[1] = "paper, " + *row.PaperData
			}
		}
		table.Add(append(ours, fmt.Sprint(rows[0].Seeds))...)
		if paper[1] != "" {
			table.Add(paper...)
		}
	}
	table.Notes = []string{
		fmt.Sprintf("Scored on %s with the %s parameters, at beam %d.", c.Score, c.Params, c.Beam),
		fmt.Sprintf("Ours: mean ± standard deviation over seeds. Restarts for each seed, of which the best on dev counts: %d.", c.Restarts),
	}
	if missing := len(c.Runs()) - len(results); missing > 0 {
		table.Title += " (unfinished)"
		table.Notes = append(table.Notes, fmt.Sprintf("Runs that are not finished: %d of %d.", missing, len(c.Runs())))
	}
	return table
}

func figure(value, sd *float64) string {
	switch {
	case value == nil:
		return "-"
	case sd == nil:
		return fmt.Sprintf("%.2f", *value)
	}
	return fmt.Sprintf("%.2f ± %.2f", *value, *sd)
}
