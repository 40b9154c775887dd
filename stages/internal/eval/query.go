package eval

import (
	"slices"
	"strconv"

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
}

func newQueryScorers(e *env.Env, gold *corpus.Corpus, options Options) (scorers []*queryScorer, err error) {
	for _, choice := range options.Queries {
		q, err := queries.Compile(e, choice, gold)
		if err != nil {
			return nil, err
		}
		finder := queries.NewFinder(e.Log, q.Query)
		scorers = append(scorers, &queryScorer{finder: finder, find: finder.NewWorker(), gold: q.NewLint(), parses: q.NewLint()})
	}
	return scorers, nil
}

func (e *evaluator) scoreQueries(gold, parse *tree.Sentence) error {
	if len(e.queries) == 0 {
		return nil
	}
	// One scheme finds the heads of both sides. The schemes go by functions, so a
	// parser that gives none has to be taken at its word.
	rules := e.evaluation.Params.Heads
	rules.Mark(gold)
	if !parse.HasHeads() || corpus.HasFunctions(parse) {
		rules.Mark(parse)
	}
	for _, scorer := range e.queries {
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
	left := map[string]int{}
	for _, match := range wanted {
		left[headWords(match)]++
	}
	q.counts.Gold += len(wanted)
	q.counts.Candidate += len(got)
	for _, match := range got {
		if key := headWords(match); left[key] > 0 {
			left[key]--
			q.counts.Matched++
		}
	}
	return nil
}

// headWords is the same for two matches that count as one.
func headWords(match query.Match) string {
	var key []byte
	for _, node := range match {
		if node.Node != nil {
			key = strconv.AppendInt(key, int64(node.HeadWord()), 10)
		}
		key = append(key, ' ')
	}
	return string(key)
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
