package search

import (
	"slices"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/run"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A tally stands for sentences of one document that were searched and not kept: any
// number with no match, or one whose matches need only be counted.
type tally struct{ sentences, words, matches int }

// A skimmer searches trees where they lie, and gives the scan's worker only those whose
// matches are wanted. It serves one goroutine.
type skimmer struct {
	*scan
	work     step.Worker[found]
	matcher  flat.Matcher
	need     flat.Need
	wordNeed flat.Need // the part of that which is quick to test

	// With either of these, a tree must be built before its matches are known.
	isTransformed, usesHeads bool

	// onlyCounts says that a match need not be looked at.
	onlyCounts bool

	batch    run.Skimmed[found]
	built    int            // the batch's words that are in memory
	document *tree.Sentence // of the latest tally
}

// A batch ends at so many results, or words that were searched.
const batchResults, batchSearched = 4096, 1 << 18

func (sc *scan) newSkimmer(work step.Worker[found]) corpus.Skimmer[run.Skimmed[found]] {
	transforms, matcher := sc.corpus.Input().Transforms, sc.query.NewMatcher().Flat()
	need := transforms.Before(matcher.Need())
	return &skimmer{
		scan: sc, work: work, matcher: matcher, need: need, wordNeed: flat.OfWords(need),
		isTransformed: !transforms.Keeps(), usesHeads: sc.query.Uses("head"), onlyCounts: sc.onlyNumbers && len(sc.where) == 0,
	}
}

func (k *skimmer) Wish() skim.Wish {
	uses := k.query.Uses
	wish := skim.Wish{
		Need: k.need, Variety: func() bool { return !k.lint.isDone() },
		Columns: [flat.Columns]bool{flat.Form: uses("word"), flat.Lemma: uses("lemma"), flat.Morph: uses("morph")},
	}
	if k.onlyCounts && !k.isTransformed && k.wordNeed == nil {
		wish.Counted = k.matcher.Counted()
	}
	return wish
}

func (k *skimmer) Take(s *corpus.Sight) (isFull bool, err error) {
	switch {
	case s.Passed > 0:
		k.finder.AddMatches(s.Matches)
		k.pass(s.Sentence, tally{s.Passed, s.PassedWords, s.Matches})
	case s.Build == nil || !k.settles(s):
		err = k.search(s)
	}
	return k.built >= step.BatchWords || len(k.batch.Results) >= batchResults || k.batch.Words >= batchSearched, err
}

// settles deals with a sentence that is laid out, unless it must be built.
func (k *skimmer) settles(s *corpus.Sight) bool {
	t, matches := &s.Tree, 0
	if k.isTransformed && !k.lint.isDone() {
		return false
	}
	switch k.lint.addFlat(t); {
	case !t.Meets(k.wordNeed):
	case !k.isTransformed && !k.usesHeads:
		var err error
		if matches, err = k.matcher.Count(t); err != nil || matches > 0 && !k.onlyCounts {
			return false
		}
	case t.Meets(k.need):
		return false
	}
	k.finder.AddMatches(matches)
	k.pass(s.Sentence, tally{1, len(t.Words), matches})
	return true
}

func (k *skimmer) search(sight *corpus.Sight) error {
	s, err := sight.Whole()
	if err != nil || s == nil {
		return err
	}
	k.lint.add(s)
	results, err := k.work([]*tree.Sentence{s})
	switch {
	case len(results) > 0 && len(results[0].matches) > 0 && !k.onlyCounts:
		k.batch.Results, k.built = append(k.batch.Results, results[0]), k.built+len(s.Words)
	case len(results) > 0:
		k.pass(s, tally{1, len(s.Words), len(results[0].matches)})
		return nil
	}
	k.batch.Sentences, k.batch.Words = k.batch.Sentences+1, k.batch.Words+int64(len(s.Words))
	return err
}

// pass adds a tally for sentences of the same document as s.
func (k *skimmer) pass(s *tree.Sentence, t tally) {
	k.batch.Sentences, k.batch.Words = k.batch.Sentences+int64(t.sentences), k.batch.Words+int64(t.words)
	if !k.tallies {
		return
	}
	if d := k.document; d == nil || d.Source != s.Source || d.DocID != s.DocID || !slices.Equal(d.Fields, s.Fields) {
		k.document = &tree.Sentence{Source: s.Source, DocID: s.DocID, Fields: s.Fields}
	}
	if n := len(k.batch.Results) - 1; n >= 0 && t.matches == 0 {
		if last := &k.batch.Results[n]; last.Sentence == k.document && last.tally.matches == 0 {
			last.tally.sentences, last.tally.words = last.tally.sentences+t.sentences, last.tally.words+t.words
			return
		}
	}
	k.batch.Results = append(k.batch.Results, found{Sentence: k.document, tally: t})
}

func (k *skimmer) Yield() (run.Skimmed[found], error) {
	batch := k.batch
	k.batch, k.built = run.Skimmed[found]{}, 0
	return batch, nil
}
