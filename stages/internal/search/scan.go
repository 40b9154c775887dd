package search

import (
	"context"
	"slices"

	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A found is a sentence with its matches.
type found struct {
	*tree.Sentence
	matches []queries.Match

	// If this has sentences, Sentence only says which document they are in.
	tally tally
}

// A need says what a scan must give besides the sentences that have a match.
type need struct {
	// uses reports whether a feature is needed, as query.Query.Uses does. If it is
	// nil, whole sentences are.
	uses func(feature string) bool

	// everySentence asks for those with no match too, as a count does for its words.
	everySentence bool

	// tallies may then stand for those, and with onlyNumbers for the others too.
	tallies, onlyNumbers bool

	context int // sentences on each side

	// asStored asks for the corpus's own heads, unless the matches depend on the query's.
	asStored bool
}

// A scan goes through a corpus once for a query's matches. Nothing else does.
type scan struct {
	*Search
	need
	env    *env.Env
	finder *queries.Finder
	lint   *sharedLint
}

func (s *Search) newScan(e *env.Env, n need) *scan {
	return &scan{Search: s, need: n, env: e, finder: queries.NewFinder(e.Log, s.query.Query), lint: &sharedLint{lint: s.query.NewLint()}}
}

// each calls take with what is found, in order, and returns how it was found.
func (sc *scan) each(ctx context.Context, take func(found) error) (step.Settings, error) {
	settings, err := sc.run().Each(ctx, sc.env, take)
	if err == nil {
		sc.report()
	}
	return settings, err
}

// run lacks an output.
func (sc *scan) run() run.Run[found] {
	uses := func(feature string) bool {
		return sc.uses == nil || len(sc.where) > 0 || sc.query.Uses(feature) || sc.uses(feature) ||
			sc.context > 0 && (feature == "word" || feature == "text")
	}
	r := run.Run[found]{Command: "search", Corpus: sc.corpus, Inspect: sc.inspect}
	heads := sc.query.Heads
	if !uses("head") || sc.asStored && !sc.query.Uses("head") && len(sc.where) == 0 {
		heads = nil
	}
	r.Use = corpus.Use{Context: sc.context, IgnoreHeads: !uses("head") || heads != nil}
	if sc.tallies || !sc.everySentence {
		r.NewSkimmer = sc.newSkimmer
	}
	if sc.uses != nil {
		r.Use.Unneeded = unneeded(sc.corpus.Input(), uses)
	}
	if heads != nil {
		r.Notes = step.Settings{"heads": heads.Name()}
	}
	r.Step = step.Step[found]{
		Name: "search", Settings: queries.Settings(sc.query.Query),
		NewWorker: func() (step.Worker[found], error) { return sc.newWorker(heads) },
	}
	return r
}

func (sc *scan) inspect(batch []*tree.Sentence) error {
	for _, s := range batch {
		sc.lint.add(s)
	}
	return nil
}

func (sc *scan) newWorker(heads *tree.HeadRules) (step.Worker[found], error) {
	find := sc.finder.NewWorker()
	wanted, err := sc.newFilter()
	return func(batch []*tree.Sentence) (results []found, err error) {
		for _, s := range batch {
			if heads != nil {
				heads.Mark(s)
			}
			bindings, whole, err := find(s)
			if err != nil {
				return nil, err
			}
			f := found{Sentence: s}
			for _, nodes := range bindings {
				if wanted(s, nodes) {
					f.matches = append(f.matches, queries.Match{Sentence: s, Nodes: nodes, Probability: 1, InBest: true})
				}
			}
			if len(f.matches) > 0 || sc.everySentence && whole {
				results = append(results, f)
			}
		}
		return results, nil
	}, err
}

// newFilter returns the test of the search's conditions, for one goroutine.
func (s *Search) newFilter() (func(*tree.Sentence, query.Match) bool, error) {
	columns := make([]queries.Column, len(s.where))
	for i, c := range s.where {
		var err error
		if columns[i], err = s.query.Column(c.column, s.corpus.Columns()); err != nil {
			return nil, err
		}
	}
	return func(sentence *tree.Sentence, match query.Match) bool {
		for i, column := range columns {
			if column.Value(sentence, match) != s.where[i].value {
				return false
			}
		}
		return true
	}, nil
}

// warnings say why the matches may not be those that were meant.
func (sc *scan) warnings() []string {
	return slices.Concat(sc.finder.Warnings(), sc.lint.lint.Warnings())
}

func (sc *scan) report() {
	sc.env.Log.Info().Int64("matches", sc.finder.Matches()).Msg("found by this run")
	for _, warning := range sc.warnings() {
		sc.env.Log.Warn().Msg(warning)
	}
}

// unneeded names the columns of a table that nothing uses, which the reader is spared.
func unneeded(in corpus.Input, uses func(feature string) bool) []string {
	// The head rules may go by words, tags and functions, and so may the transforms.
	heads := uses("head")
	reshaped := in.RemovePunctuation || in.RootAttach || in.PennGaps || in.Tags != "" || in.Split != ""
	names := []string{"tree", "alternatives", "log_prob", "starts", "ends"}
	for _, columns := range []struct {
		needed bool
		names  []string
	}{
		{uses("word") || heads || reshaped, []string{"words"}},
		{uses("pos") || heads || reshaped, []string{"tags"}},
		{uses("func") || heads || reshaped, []string{"functions", "constituents.function"}},
		{heads || reshaped, []string{"constituents.head"}},
		{uses("confidence"), []string{"constituents.confidence"}},
		{uses("lemma"), []string{"lemmas"}},
		{uses("morph"), []string{"morphs"}},
		{uses("secondary") || in.PennGaps, []string{"secondary_edges"}},
		{uses("comment"), []string{"comment"}},
		{uses("text"), []string{"text"}},
	} {
		if !columns.needed {
			names = append(names, columns.names...)
		}
	}
	return names
}
