package stages

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/metrics"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// A scored is a gold sentence, then its parses, with a comparison for each parse.
type scored struct {
	sentences   []*tree.Sentence
	comparisons []*metrics.Comparison
}

// A pairing reads the gold trees and one or more sets of parses in step.
type pairing struct {
	names  []string // gold first
	params *metrics.Params

	checkIDs, goldStoresIDs bool
}

// compare returns the scores of the inputs after the first, which is gold.
func (j *Job) compare(sides []Input, params *metrics.Params, ignoreIDs bool) (pipeline.Source[[]scored], error) {
	p := pairing{params: params, checkIDs: !ignoreIDs}
	var sources []pipeline.Source[*tree.Sentence]
	var paths []string
	for _, in := range sides {
		if slices.Contains(paths, formats.Stdin) && slices.Contains(in.Paths, formats.Stdin) {
			return nil, usage.Errorf("standard input (-) can be only one of the inputs")
		}
		in.ignoreHeads = true
		source, err := j.Read(in)
		if err != nil {
			return nil, err
		}
		sources, paths = append(sources, source), append(paths, in.Paths...)
		p.names = append(p.names, strings.Join(in.Paths, ", "))
	}
	p.goldStoresIDs = storesIDs(sides[0])
	batches := pipeline.Through(inStep(sources), pipeline.Batch(batchWords, func(s []*tree.Sentence) int {
		if s[0] == nil {
			return 1
		}
		return len(s[0].Words)
	}))
	// One goroutine scores faster than the files are read, and finds faults in order.
	place := 0
	return pipeline.Through(batches, pipeline.Map(func(batch [][]*tree.Sentence) ([]scored, error) {
		results := make([]scored, 0, len(batch))
		for _, sentences := range batch {
			place++
			if !slices.ContainsFunc(sentences, func(s *tree.Sentence) bool { return s != nil }) && place > 1 {
				break
			}
			result, err := p.score(place, sentences)
			if err != nil {
				return nil, err
			}
			results = append(results, result)
		}
		return results, nil
	})), nil
}

// inStep sends the next sentence of every source at once, with nil for a source
// that has ended. What it sends last has such a nil.
func inStep(sources []pipeline.Source[*tree.Sentence]) pipeline.Source[[]*tree.Sentence] {
	const readAhead = 64
	return func(ctx context.Context, out chan<- []*tree.Sentence) error {
		reading, stop := context.WithCancel(ctx)
		var group sync.WaitGroup
		defer group.Wait()
		defer stop()
		channels, results := make([]chan *tree.Sentence, len(sources)), make([]error, len(sources))
		for i, source := range sources {
			channels[i] = make(chan *tree.Sentence, readAhead)
			group.Go(func() {
				defer close(channels[i])
				results[i] = source(reading, channels[i])
			})
		}
		for {
			next := make([]*tree.Sentence, len(sources))
			for i, channel := range channels {
				if next[i] = <-channel; next[i] == nil && results[i] != nil {
					return results[i]
				}
			}
			if err := pipeline.Send(ctx, out, next); err != nil || slices.Contains(next, nil) {
				return err
			}
		}
	}
}

// score compares the sentences at a place, counted from 1.
func (p pairing) score(place int, sentences []*tree.Sentence) (scored, error) {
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
			hint := ""
			if err == nil {
				hint = " (the words are the same: --ignore-ids goes on)"
			}
			err = fmt.Errorf("the parse in its place has the id %s%s", parse.ID, hint)
		}
		if err != nil {
			return scored{}, fmt.Errorf("%s: sentence %s (number %d) does not match %s: %w", p.names[0], gold.ID, place, p.names[i+1], err)
		}
		result.comparisons = append(result.comparisons, comparison)
	}
	return result, nil
}

// idsDiffer goes only by ids that a file gave. Parses of plain text are numbered
// from 1, whatever they are then stored in.
func (p pairing) idsDiffer(gold, parse *tree.Sentence) bool {
	counted := func(s *tree.Sentence) bool { return s.ID == strconv.FormatInt(s.Number+1, 10) }
	if gold.ID == parse.ID || counted(parse) || counted(gold) && !p.goldStoresIDs {
		return false
	}
	// The export format turns TIGER's s12 into 12.
	return strings.TrimPrefix(gold.ID, "s") != strings.TrimPrefix(parse.ID, "s")
}

// storesIDs reports whether an input is one file in a format that must have ids.
func storesIDs(in Input) bool {
	if len(in.Paths) != 1 || !isRegularFile(in.Paths[0]) {
		return false
	}
	opened, err := formats.Open(in.Paths[0], formats.ReadOptions{From: in.From, Encoding: in.Encoding})
	if err != nil {
		return false
	}
	defer opened.Close()
	format, err := all.Formats.Detect(opened)
	return err == nil && slices.Contains([]string{"export", "export3", "tigerxml"}, format.Name)
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
