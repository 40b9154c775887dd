package dataset

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/usage"
)

// An Addition is more input for a finished data set. Its shards are numbered on from
// those before it, whose records and parts it never touches.
type Addition struct {
	Program string  `json:"program"`
	Shards  int     `json:"shards"`
	Inputs  []Input `json:"inputs"`
}

// rounds are the run itself, and then each addition.
func (r Run) rounds() []Addition {
	return append([]Addition{{r.Program, r.Shards, r.Inputs}}, r.Additions...)
}

func (r Run) allShards() (shards int) {
	for _, round := range r.rounds() {
		shards += round.Shards
	}
	return shards
}

func (r Run) hasShards() bool {
	wrong := func(round Addition) bool { return round.Shards < 1 || round.Shards > MaxShards }
	return !slices.ContainsFunc(r.rounds(), wrong) && r.allShards() <= MaxShards
}

// Inputs are the run's and those of its additions.
func (s *Set) Inputs() (inputs []Input) {
	for _, round := range s.Run.rounds() {
		inputs = append(inputs, round.Inputs...)
	}
	return inputs
}

// Holdings are the inputs whose rows a data set has.
type Holdings map[string]Input

// Holdings leaves out the inputs of a last round that is unfinished.
func (s *Set) Holdings() Holdings {
	rounds := s.Run.rounds()
	if s.CheckFinished() != nil {
		rounds = rounds[:len(rounds)-1]
	}
	held := Holdings{}
	for _, round := range rounds {
		for _, input := range round.Inputs {
			held[fullPath(input.Path)] = input
		}
	}
	return held
}

// fullPath is the same however a file is named.
func fullPath(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

// Has reports whether the file's rows are in the data set. It is an error if they
// are, and the file has changed since.
func (h Holdings) Has(file Input) (bool, error) {
	stored, ok := h[fullPath(file.Path)]
	if !ok {
		return false, nil
	}
	stored.Path = file.Path
	if change := firstInputChange([]Input{stored}, []Input{file}); change != "" {
		return true, usage.Advisef("%s, and --add keeps the rows that it gave: put what is new in a file of its own, or start again with --overwrite", change)
	}
	return true, nil
}

// grow makes run the last round of a data set, unless it is that already, and returns
// the number of its first shard.
func grow(dir string, run Run) (first int, err error) {
	set, err := Open(dir)
	if err != nil {
		return 0, err
	}
	stored, rounds := set.Run, set.Run.rounds()
	last, unfinished := rounds[len(rounds)-1], set.CheckFinished()
	expected := stored
	if expected.Shards, expected.Inputs = run.Shards, run.Inputs; unfinished != nil {
		expected.Shards, expected.Inputs = last.Shards, last.Inputs
	}
	found := strings.Join(changes(expected, run), "; ")
	switch held, _ := set.Holdings().Has(run.Inputs[0]); {
	case found != "" && unfinished != nil:
		return 0, fmt.Errorf("%w, and must be finished by the command that left it so: %s", unfinished, found)
	case found != "":
		return 0, usage.Advisef("--add needs the settings that %s was made with: %s", dir, found)
	case unfinished != nil:
		return stored.allShards() - last.Shards, nil //nolint:nilerr // this run is the one that finishes it
	case held:
		return 0, fmt.Errorf("another run has just added %s to %s", run.Inputs[0].Path, dir)
	}
	first, stored.FormatVersion = stored.allShards(), FormatVersion
	stored.Additions = append(stored.Additions, Addition{run.Program, run.Shards, withChecksums(run.Inputs)})
	if !stored.hasShards() {
		return 0, fmt.Errorf("%s cannot grow past %d shards", dir, MaxShards)
	}
	return first, writeJSON(filepath.Join(dir, runName), stored)
}

// checkAdditions keeps the command that began a data set from calling it finished too soon.
func checkAdditions(dir string) error {
	set, err := Open(dir)
	if err != nil {
		return err
	}
	if err := set.CheckFinished(); err != nil {
		return usage.Advisef("%w; the command with --add that left it so resumes it", err)
	}
	return nil
}

// ModelOf names the model that parsed the data set in dir, if its first part says so.
func ModelOf(dir string) string {
	set, err := Open(dir)
	if err != nil || len(set.Paths()) == 0 {
		return ""
	}
	first, _ := table.Describe(set.Paths()[0]) // a damaged part is reported by whoever reads it
	return cmp.Or(first.Metadata["model"], first.Metadata["model_file"])
}
