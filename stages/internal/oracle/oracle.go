// Package oracle is the oracle command, and its step.
package oracle

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics/stats"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// Table is the name that a table of oracle rows has in its metadata.
const Table = "oracle"

// Run writes a row for each sentence and oracle.
func Run(ctx context.Context, e *env.Env, in corpus.Input, out run.Output, oracles []oracle.Oracle) error {
	layout, err := run.Rows[stats.Row](out, Table)
	if err != nil {
		return err
	}
	if len(out.Columns) == 0 && slices.Contains(oracles, oracle.Minimal) {
		out.Columns = Columns()
	}
	c, err := run.Open(ctx, e, in, out)
	if err != nil {
		return err
	}
	return run.Run[stats.Row]{Command: "oracle", Corpus: c, Step: Step(e.Log, oracles, in.SkipBad), Output: out, Layout: layout}.Do(ctx, e)
}

// Columns are those that rows have by default, and the minimal oracle's.
func Columns() []string {
	return strings.Fields(`id oracle words swaps mean_jump mean_moved transitions source sentence status
		gap_degree phrases discontinuous_phrases ill_nested proved`)
}

// Step derives each tree, whose heads must be marked, with each oracle.
func Step(log zerolog.Logger, oracles []oracle.Oracle, skipBad bool) step.Step[stats.Row] {
	analyser := stats.Analyser{Oracles: Choose(oracles), Transitions: true}
	return step.Rows(Table, Settings(analyser.Oracles), func(s *tree.Sentence) ([]stats.Row, error) {
		analysis, err := Analyse(log, analyser, s, skipBad)
		return analysis.Rows, err
	})
}

// Choose returns each of the oracles once, or the paper's three if there are none.
func Choose(oracles []oracle.Oracle) []oracle.Oracle {
	if len(oracles) == 0 {
		return oracle.All()
	}
	var chosen []oracle.Oracle
	for _, o := range oracles {
		if !slices.Contains(chosen, o) {
			chosen = append(chosen, o)
		}
	}
	return chosen
}

// Settings record a choice of oracles.
func Settings(oracles []oracle.Oracle) step.Settings {
	var names []string
	for _, o := range oracles {
		names = append(names, o.String())
	}
	return step.Settings{"oracles": strings.Join(names, ",")}
}

// Analyse measures a sentence. With skipBad, a tree that no transitions can
// build is logged and gives nothing.
func Analyse(log zerolog.Logger, analyser stats.Analyser, s *tree.Sentence, skipBad bool) (stats.Analysis, error) {
	if s.Root == nil {
		return stats.Analysis{}, corpus.Fault(s, errors.New("has no tree: give a treebank, or the output of parse"))
	}
	analysis, err := analyser.Analyse(s)
	if err != nil && skipBad {
		log.Warn().Msgf("skipped %v", corpus.Fault(s, err))
	} else if err != nil {
		return analysis, usage.Advisef("%w (--skip-bad goes on without it)", corpus.Fault(s, err))
	}
	return analysis, nil
}
