package corpus

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/tree"
)

// A Passage is a sentence with its neighbours in the same document.
type Passage struct {
	Before   []*tree.Sentence
	Sentence *tree.Sentence
	After    []*tree.Sentence
}

// ErrNoSentence is what errors.Is finds when a corpus lacks a sentence.
var ErrNoSentence = errors.New("the corpus has no such sentence")

func inOneDocument(a, b *tree.Sentence) bool { return a.Source == b.Source && a.DocID == b.DocID }

// Passage fetches the sentence with a source and a number, and up to around
// sentences on each side. They are transformed as the corpus's are.
func (c *Corpus) Passage(ctx context.Context, e *env.Env, source string, number int64, around int) (Passage, error) {
	first, last := number-int64(around), number+int64(around)
	near, err := c.fetch(ctx, e, source, first, last)
	if err != nil {
		return Passage{}, err
	}
	i := slices.IndexFunc(near, func(s *tree.Sentence) bool { return s.Number == number })
	if i < 0 {
		return Passage{}, fmt.Errorf("%s, sentence %d: %w", source, number, ErrNoSentence)
	}
	start, end := i, i+1
	for start > 0 && inOneDocument(near[start-1], near[i]) {
		start--
	}
	for end < len(near) && inOneDocument(near[end], near[i]) {
		end++
	}
	return Passage{Before: near[start:i:i], Sentence: near[i], After: near[i+1 : end]}, nil
}

// fetch returns a source's sentences from first to last, and reads no further.
func (c *Corpus) fetch(ctx context.Context, e *env.Env, source string, first, last int64) (near []*tree.Sentence, err error) {
	quiet := *e
	quiet.Log = zerolog.Nop() // the corpus's notices are for those who read all of it
	r, err := c.NewReader(&quiet, Use{whole: true})
	if err != nil {
		return nil, err
	}
	if !r.transform.spansFiles() {
		if r.stretch, err = c.locate(ctx, source, first); err != nil {
			return nil, err
		}
	}
	err = pipeline.Run(ctx, r.Placed(), pipeline.ForEach(func(p Placed) error {
		if p.Source == source && p.Number >= first && p.Number <= last {
			near = append(near, p.Sentence)
		}
		if len(near) > 0 && (p.Source != source || p.Number >= last) {
			return errFetched
		}
		return nil
	}))
	if errors.Is(err, errFetched) {
		err = nil
	}
	return near, err
}

var errFetched = errors.New("all has been fetched")

// ContextColumns are the fields that Use.Context adds to each sentence.
func ContextColumns() []tree.Field {
	return []tree.Field{{Name: "context_before"}, {Name: "context_after"}}
}

// withContext gives each sentence the text of its neighbours. It comes before the
// transforms and the shards, which would take neighbours away.
func withContext(input Sentences, around int) Sentences {
	type held struct {
		*tree.Sentence
		text string
	}
	return func(yield func(*tree.Sentence, error) bool) {
		var window []held // of one document
		next := 0         // the first of those that is yet to be passed on
		join := func(neighbours []held) string {
			texts := make([]string, len(neighbours))
			for i, neighbour := range neighbours {
				texts[i] = neighbour.text
			}
			return strings.Join(texts, " ")
		}
		// release passes on all but the last so many.
		release := func(waiting int) bool {
			for ; next < len(window)-waiting; next++ {
				s, fields := window[next].Sentence, ContextColumns()
				fields[0].Value = join(window[max(next-around, 0):next])
				fields[1].Value = join(window[next+1 : min(next+1+around, len(window))])
				fields[0].Null, fields[1].Null = fields[0].Value == "", fields[1].Value == ""
				if s.Fields = slices.Concat(s.Fields, fields); !yield(s, nil) {
					return false
				}
			}
			done := max(next-around, 0)
			window, next = window[done:], next-done
			return true
		}
		for sentence, err := range input {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(window) > 0 && !inOneDocument(window[len(window)-1].Sentence, sentence) {
				if !release(0) {
					return
				}
				window, next = nil, 0
			}
			if window = append(window, held{sentence, Unwrapped(sentence)}); !release(around) {
				return
			}
		}
		release(0)
	}
}

// Text is a sentence as the raw text has it, or else its words with spaces between.
func Text(s *tree.Sentence) string {
	if s.Text != "" {
		return s.Text
	}
	forms := make([]string, len(s.Words))
	for i, word := range s.Words {
		forms[i] = word.Form
	}
	return strings.Join(forms, " ")
}

// Unwrapped is Text for a reader: one line, with one space wherever it has blanks.
func Unwrapped(s *tree.Sentence) string { return strings.Join(strings.Fields(Text(s)), " ") }
