package eval

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/corpus"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A scored is a gold sentence, then its parses, with a comparison for each parse.
type scored struct {
	sentences   []*tree.Sentence
	comparisons []*metrics.Comparison
}

// A pairing reads the gold trees and one or more sets of parses in step.
type pairing struct {
	names   []string // gold first
	readers []*corpus.Reader
	params  *metrics.Params

	checkIDs, goldStoresIDs bool
}

// newPairing opens the sides, of which the first is gold.
func newPairing(ctx context.Context, e *env.Env, sides []corpus.Input, params *metrics.Params, ignoreIDs bool) (*pairing, error) {
	p := &pairing{params: params, checkIDs: !ignoreIDs}
	var paths []string
	for _, in := range sides {
		if slices.Contains(paths, formats.Stdin) && slices.Contains(in.Paths, formats.Stdin) {
			return nil, usage.Errorf("standard input (-) can be only one of the inputs")
		}
		reader, err := corpus.Read(ctx, e, in, corpus.Use{IgnoreHeads: true})
		if err != nil {
			return nil, err
		}
		paths = append(paths, in.Paths...)
		p.readers, p.names = append(p.readers, reader), append(p.names, strings.Join(in.Paths, ", "))
	}
	gold := p.readers[0].Corpus()
	p.goldStoresIDs = len(gold.Files()) == 1 && gold.Format().Holds.IDs
	// Marked heads play no part in secondary edges, as the two sides may have been marked differently.
	p.params.Heads = queries.HeadsOf(cmp.Or(gold.Scheme(), "alpino"))
	return p, nil
}

func (p *pairing) settings() step.Settings {
	settings := step.Settings{"command": "eval", "params": p.params.Name, "labels": strings.Join(p.params.Labels, ",")}
	for _, reader := range p.readers {
		settings = settings.With(reader.Settings())
	}
	return p.readers[1].Findings().With(settings)
}

// scores is the source of the scored sentences, in batches.
func (p *pairing) scores() pipeline.Source[[]scored] {
	var sources []pipeline.Source[*tree.Sentence]
	for _, reader := range p.readers {
		sources = append(sources, reader.Sentences())
	}
	scores := pipeline.Through(corpus.Together(sources...), p.scoreEach)
	return pipeline.Through(scores, pipeline.Batch(step.BatchWords, func(s scored) int { return len(s.sentences[0].Words) }))
}

// scoreEach is a stage. One goroutine scores faster than the files are read, and
// finds faults in order.
func (p *pairing) scoreEach(ctx context.Context, in <-chan []*tree.Sentence, out chan<- scored) error {
	place := 0
	err := pipeline.Each(ctx, in, func(sentences []*tree.Sentence) error {
		place++
		result, err := p.score(place, sentences)
		if err != nil {
			return err
		}
		return pipeline.Send(ctx, out, result)
	})
	if err == nil && place == 0 {
		return fmt.Errorf("%s has no sentences to score", p.names[0])
	}
	return err
}

// score compares the sentences at a place, counted from 1.
func (p *pairing) score(place int, sentences []*tree.Sentence) (scored, error) {
	if ended := slices.Index(sentences, nil); ended >= 0 && place == 1 {
		return scored{}, fmt.Errorf("%s has no sentences to score", p.names[ended])
	} else if ended >= 0 {
		longer := slices.IndexFunc(sentences, func(s *tree.Sentence) bool { return s != nil })
		return scored{}, fmt.Errorf("%s ends after %d sentences, and %s goes on with sentence %s",
			p.names[ended], place-1, p.names[longer], sentences[longer].ID)
	}
	gold, result := sentences[0], scored{sentences: sentences}
	for i, parse := range sentences[1:] {
		comparison, err := p.params.Compare(gold, parse)
		if p.checkIDs && p.idsDiffer(gold, parse) {
			err = otherID(parse, err == nil)
		}
		if err != nil {
			return scored{}, fmt.Errorf("%s: sentence %s (number %d) does not match %s: %w", p.names[0], gold.ID, place, p.names[i+1], err)
		}
		result.comparisons = append(result.comparisons, comparison)
	}
	return result, nil
}

func otherID(parse *tree.Sentence, sameWords bool) error {
	if sameWords {
		return usage.Advisef("the parse in its place has the id %s (the words are the same: --ignore-ids goes on)", parse.ID)
	}
	return fmt.Errorf("the parse in its place has the id %s", parse.ID)
}

// idsDiffer goes only by ids that a file gave. Parses of plain text are numbered
// from 1, whatever they are then stored in.
func (p *pairing) idsDiffer(gold, parse *tree.Sentence) bool {
	counted := func(s *tree.Sentence) bool { return s.ID == strconv.FormatInt(s.Number+1, 10) }
	if gold.ID == parse.ID || counted(parse) || counted(gold) && !p.goldStoresIDs {
		return false
	}
	// A writer puts a file's name in front of an id that would repeat.
	if strings.HasSuffix(parse.ID, "-"+gold.ID) || strings.HasSuffix(gold.ID, "-"+parse.ID) {
		return false
	}
	// The export format turns TIGER's s12 into 12.
	return strings.TrimPrefix(gold.ID, "s") != strings.TrimPrefix(parse.ID, "s")
}
