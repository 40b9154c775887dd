package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/recipe"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
)

// A Run is one model of the grid.
type Run struct {
	Data    *Data
	Variant *Variant
	Seed    uint64
	Restart int // from 1
}

// Runs lists the grid. Within a data set, every variant has its first seed
// before any has its second, so that an unfinished table is of use early.
func (c *Config) Runs() []Run {
	var runs []Run
	for d := range c.Data {
		for restart := 1; restart <= c.Restarts; restart++ {
			for _, seed := range c.Seeds {
				for v := range c.Variants {
					runs = append(runs, Run{Data: &c.Data[d], Variant: &c.Variants[v], Seed: seed, Restart: restart})
				}
			}
		}
	}
	return runs
}

// TrainingSeed is what train --seed takes to make this model. For the first
// restart it is the run's own seed.
func (r Run) TrainingSeed() uint64 { return r.Seed + uint64(r.Restart-1)<<32 }

func (r Run) String() string {
	return fmt.Sprintf("%s, %s, seed %d, restart %d", r.Data.Name, r.Variant.Name, r.Seed, r.Restart)
}

// Folder returns where the run's files are in an experiment's folder.
func (r Run) Folder(root string) string {
	return filepath.Join(r.Data.Folder(root), slug(r.Variant.Name), fmt.Sprintf("seed-%d-restart-%d", r.Seed, r.Restart))
}

// Folder returns where the runs on a data set are in an experiment's folder.
func (d Data) Folder(root string) string { return filepath.Join(root, "runs", slug(d.Name)) }

// A Result is what a finished run leaves.
type Result struct {
	Version int    `json:"version"`
	Program string `json:"program_version"`

	// Recipe is all that shapes the scores besides the seed.
	Recipe map[string]string `json:"recipe"`

	DevF1   float64            `json:"dev_f1"` // which chooses among restarts
	Scores  map[string]float64 `json:"scores"` // by measure
	Model   string             `json:"model_hash"`
	Seconds float64            `json:"seconds"`
}

const resultFile = "result.json"

// Save marks the run as finished.
func (r Run) Save(root string, result Result) error {
	result.Version = Version
	text, err := json.MarshalIndent(result, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(filepath.Join(r.Folder(root), resultFile), append(text, '\n'))
}

// Result returns nil if the run is not finished, and an error if it was made by
// another recipe.
func (r Run) Result(root string, now map[string]string) (*Result, error) {
	path := filepath.Join(r.Folder(root), resultFile)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var result Result
	err = json.Unmarshal(text, &result)
	if result.Version > Version {
		return nil, fmt.Errorf("%s has version %d, and this crossbranch reads up to %d", path, result.Version, Version)
	}
	if err != nil || len(result.Scores) == 0 {
		return nil, fmt.Errorf("%s is damaged: remove it to repeat the run", path)
	}
	for _, key := range slices.Sorted(maps.Keys(now)) {
		was, known := result.Recipe[key]
		if !known {
			was = recipe.Off(key)
		}
		if was != now[key] {
			return nil, usage.Advisef("%s was made with %s %q, which is now %q: use another folder, or --overwrite",
				r.Folder(root), key, was, now[key])
		}
	}
	return &result, nil
}

type measure struct {
	heading string // %d stands for the cut-off
	of      func(*metrics.Evaluation) float64
}

var measures = map[string]measure{
	"precision":      {"P", func(e *metrics.Evaluation) float64 { return e.All.Brackets.Precision() }},
	"recall":         {"R", func(e *metrics.Evaluation) float64 { return e.All.Brackets.Recall() }},
	"f1":             {"F1", func(e *metrics.Evaluation) float64 { return e.All.Brackets.F1() }},
	"exact":          {"exact", func(e *metrics.Evaluation) float64 { return e.All.ExactMatch() }},
	"disc_precision": {"disc. P", func(e *metrics.Evaluation) float64 { return e.Disc.Brackets.Precision() }},
	"disc_recall":    {"disc. R", func(e *metrics.Evaluation) float64 { return e.Disc.Brackets.Recall() }},
	"disc_f1":        {"disc. F1", func(e *metrics.Evaluation) float64 { return e.Disc.Brackets.F1() }},
	"disc_exact":     {"disc. exact", func(e *metrics.Evaluation) float64 { return e.Disc.ExactMatch() }},
	"cutoff_f1":      {"F1 ≤%d", func(e *metrics.Evaluation) float64 { return e.Cutoff.Brackets.F1() }},
	"pos":            {"tags", func(e *metrics.Evaluation) float64 { return e.All.TagAccuracy() }},
	"function_f1":    {"functions", func(e *metrics.Evaluation) float64 { return e.All.Functions.F1() }},
}

// Scores returns every measure of an evaluation.
func Scores(e *metrics.Evaluation) map[string]float64 {
	scores := map[string]float64{}
	for name, m := range measures {
		scores[name] = m.of(e)
	}
	return scores
}
