package workbench

import (
	"cmp"
	"slices"

	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/brackets"
	"github.com/crossbranch/crossbranch/workbench/internal/corrections"
)

// A ranking has the least certain of a corpus's first sentences. A stored one does not change.
type ranking struct {
	doubts []doubt // the least certain first
	seen   int64
	rounds int64
	whole  bool
}

type doubt struct {
	sentence  *tree.Sentence
	certainty float64
}

const (
	wordsPerRound = 10_000 // that are parsed again: some seconds' worth
	wordsPerBatch = 300
	keptDoubts    = 1000
	shownDoubts   = 50
)

func (k *ranking) add(s *tree.Sentence, best []tree.Alternative) {
	d := doubt{&tree.Sentence{Source: s.Source, Number: s.Number, ID: s.ID, DocID: s.DocID, Text: s.Text, Words: s.Words}, brackets.Certainty(s, best)}
	// It goes after those that are as certain, so that ties are in the corpus's order.
	i, _ := slices.BinarySearchFunc(k.doubts, d, func(a, b doubt) int { return cmp.Or(cmp.Compare(a.certainty, b.certainty), -1) })
	k.doubts = slices.Insert(k.doubts, i, d)
	k.doubts = k.doubts[:min(len(k.doubts), keptDoubts)]
}

func (k *ranking) render(corrected []corrections.Correction) object {
	sentences := []object{}
	for _, d := range k.doubts {
		if len(sentences) < shownDoubts && !slices.ContainsFunc(corrected, func(c corrections.Correction) bool { return c.Corrects(d.sentence) }) {
			sentences = append(sentences, object{"place": placeOf(d.sentence), "text": textOf(d.sentence), "certainty": d.certainty})
		}
	}
	return object{"sentences": sentences, "seen": k.seen, "rounds": k.rounds, "whole": k.whole}
}

// doubts has the least certain sentences that are not corrected yet. It takes one more round
// if the page asks for more than there have been.
func doubts(r *request, c *corpus) (any, error) {
	rounds, err := r.number("rounds")
	if err != nil {
		return nil, err
	}
	corrected, err := c.corrections().Read()
	if err != nil {
		return nil, err
	}
	k := *cmp.Or(c.ranking.Load(), new(ranking))
	if !k.whole && k.rounds < max(rounds, 1) {
		k.doubts = slices.Clone(k.doubts)
		if err := k.extend(r, c, func() { r.report(k.render(corrected)) }); err != nil {
			return nil, err
		}
		c.ranking.Store(&k)
	}
	return k.render(corrected), nil
}

// extend parses a round's words again. Trees that have their confidence cost nothing.
func (k *ranking) extend(r *request, c *corpus, report func()) (err error) {
	var p *parser.Parser
	var batch, parses []*tree.Sentence
	flush := func() error {
		if p == nil && len(batch) > 0 {
			if p, err = c.newParser(r.ctx, false); err != nil {
				return err
			}
		}
		if len(batch) > 0 {
			p.Parse(parses)
		}
		for i, s := range batch {
			k.add(s, bestTrees(parses[i]))
		}
		batch, parses = nil, nil
		return nil
	}
	var place int64
	words, flushed := 0, 0
	k.rounds++
	for s, err := range c.Sentences(r.ctx) {
		if err != nil {
			return err
		}
		if place++; place <= k.seen || s.Root == nil {
			continue
		}
		if words >= wordsPerRound {
			return flush()
		}
		if k.seen = place; brackets.HasConfidence(s) {
			k.add(s, nil)
		} else {
			batch, parses, words = append(batch, s), append(parses, &tree.Sentence{Words: slices.Clone(s.Words)}), words+len(s.Words)
		}
		if words-flushed >= wordsPerBatch {
			if flushed, err = words, flush(); err != nil {
				return err
			}
		}
		if len(k.doubts) > 0 && r.isDue() {
			report()
		}
	}
	k.whole = true
	return flush()
}
