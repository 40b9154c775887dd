package eval

import (
	"cmp"
	"slices"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/tree"
)

// A queryScorer compares a query's matches in gold trees and in their parses.
type queryScorer struct {
	finder       *queries.Finder
	find         func(*tree.Sentence) ([]query.Match, bool, error)
	gold, parses *query.Lint
	counts       metrics.Counts

	heads *tree.HeadRules // nil for the scheme's
	breakdown
}

func newQueryScorers(e *env.Env, gold *corpus.Corpus, options Options) (scorers []*queryScorer, err error) {
	for _, choice := range options.Queries {
		q, err := queries.Compile(e, choice, gold)
		if err != nil {
			return nil, err
		}
		finder := queries.NewFinder(e.Log, q.Query)
		scorer := &queryScorer{finder: finder, find: finder.NewWorker(), gold: q.NewLint(), parses: q.NewLint(), heads: q.Heads}
		if scorer.columns, err = q.Columns(options.By, gold.Columns()); err != nil {
			return nil, err
		}
		scorers = append(scorers, scorer)
	}
	return scorers, nil
}

func (e *evaluator) scoreQueries(gold, parse *tree.Sentence) error {
	for _, scorer := range e.queries {
		// One scheme finds the heads of both sides. The schemes go by functions, so a
		// parser that gives none has to be taken at its word.
		rules := cmp.Or(scorer.heads, e.evaluation.Params.Heads)
		rules.Mark(gold)
		if !parse.HasHeads() || corpus.HasFunctions(parse) {
			rules.Mark(parse)
		}
		if err := scorer.add(gold, parse); err != nil {
			return err
		}
	}
	return nil
}

// add counts nothing in a sentence where the query explodes on either side.
func (q *queryScorer) add(gold, parse *tree.Sentence) error {
	q.gold.Add(gold)
	q.parses.Add(parse)
	wanted, goldIsWhole, err := q.find(gold)
	if err != nil {
		return err
	}
	got, parseIsWhole, err := q.find(parse)
	if err != nil || !goldIsWhole || !parseIsWhole {
		return err
	}
	found, right := agreeing(wanted, got), agreeing(got, wanted)
	q.counts.Gold += len(wanted)
	q.counts.Candidate += len(got)
	for i, match := range wanted {
		q.include(recall, gold, gold, match, found[i])
	}
	for i, match := range got {
		if q.include(precision, gold, parse, match, right[i]); right[i] {
			q.counts.Matched++
		}
	}
	return nil
}

// agreeing reports for each of some matches whether one of the others is the same.
func agreeing(matches, others []query.Match) []bool {
	left := map[string]int{}
	for _, match := range others {
		left[queries.HeadWords(match)]++
	}
	agrees := make([]bool, len(matches))
	for i, match := range matches {
		key := queries.HeadWords(match)
		agrees[i] = left[key] > 0
		left[key]--
	}
	return agrees
}

func (q *queryScorer) report(log zerolog.Logger) {
	for _, warning := range slices.Concat(q.finder.Warnings(), q.gold.Warnings()) {
		log.Warn().Msg(warning)
	}
	for _, warning := range q.parses.Warnings() {
		if !slices.Contains(q.gold.Warnings(), warning) {
			log.Warn().Msgf("in the parses, %s", warning)
		}
	}
}
