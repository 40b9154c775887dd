package corpus

import (
	"context"
	"errors"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// A spanReader is one worker of [readTasks].
type spanReader[T any] struct {
	*Reader
	isRaw bool // whether every sentence is wanted whole

	skimmer Skimmer[T] // nil until there is work
	sight   Sight
	pieces  *index.Reader
	files   inputs.Opener

	harvest harvest[T]
	out     chan<- harvest[T]
}

// A stretchRead is the records of a file from first up to end.
type stretchRead struct {
	file                int
	first, end, skipped int64
	isLast              bool
}

func (w *spanReader[T]) start(newSkimmer func(*Sight) (Skimmer[T], error)) (err error) {
	if w.skimmer != nil {
		return nil
	}
	if w.skimmer, err = newSkimmer(&w.sight); err != nil {
		return err
	}
	w.sight.Wish, w.sight.heads, w.pieces = w.skimmer.Wish(), w.heads.rules.Load(), index.NewReader(&w.sight.Glance)
	w.sight.reshape, err = step.Start(step.Chain(w.transform.steps()...))
	return err
}

func (w *spanReader[T]) close() {
	if w.files.Close(); w.pieces != nil {
		w.pieces.Close()
	}
}

// readTask makes an event of an error, so that the first in the corpus is reported.
func (w *spanReader[T]) readTask(ctx context.Context, spans []span, out chan<- harvest[T]) (err error) {
	defer close(out)
	w.out, w.harvest = out, harvest[T]{groupOf: -1}
	if spans[0].group != nil {
		w.harvest.groupOf = spans[0].file
	}
	for i := 0; i < len(spans) && err == nil; i++ {
		s := spans[i]
		spans[i], w.harvest.events = span{}, append(w.harvest.events, s.events...)
		if w.sight.source = spell.Bytes(w.corpus.files[s.file].Path); s.piece != nil {
			err = w.readPiece(ctx, s)
		} else {
			err = w.readSpan(ctx, s)
		}
		w.harvest.bytes += s.bytes
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if fault := err; fault != nil {
		w.later(func() error { return fault })
	}
	return w.yield(ctx)
}

func (w *spanReader[T]) later(e event) { w.harvest.events = append(w.harvest.events, e) }

func (w *spanReader[T]) yield(ctx context.Context) (err error) {
	h := w.harvest
	w.harvest = harvest[T]{groupOf: h.groupOf}
	h.made, err = w.skimmer.Yield()
	if w.sight.covered = w.sight.covered[:0]; err != nil {
		return err
	}
	return pipeline.Send(ctx, w.out, h)
}

// take shows the skimmer a sentence, and returns how many that stands for.
func (w *spanReader[T]) take(ctx context.Context, s *tree.Sentence) (sentences int, isFull bool, err error) {
	if ctx.Err() != nil {
		return 0, false, context.Cause(ctx)
	}
	sight := &w.sight
	sentences, words := 1, len(s.Words)
	if sight.Sentence = s; sight.Passed > 0 {
		sentences, words = sight.Passed, sight.PassedWords
	} else if sight.Build != nil {
		words, sight.Tree.ID, sight.Tree.Comment, sight.Tree.Fields = len(sight.Tree.Words), s.ID, s.Comment, s.Fields
	}
	isFull, err = w.skimmer.Take(sight)
	if sight.Forget(); err != nil {
		return 0, false, err
	}
	w.harvest.sentences, w.harvest.words = w.harvest.sentences+sentences, w.harvest.words+words
	return sentences, isFull, nil
}

func (w *spanReader[T]) recordsOf(s span) Sentences {
	if s.records != nil {
		return func(yield func(*tree.Sentence, error) bool) {
			for i := 0; i < len(s.records) && yield(s.records[i].sentence, s.records[i].fault); i++ {
				s.records[i] = record{}
			}
		}
	}
	glance := &w.sight.Glance
	if w.isRaw {
		glance = nil
	}
	special := table.Skimmed(glance)
	if s.group != nil {
		special = formats.Registry{s.group(glance)}
	}
	file := w.corpus.files[s.file]
	return w.corpus.sentencesOf(file, &w.files, w.optionsWith(file, &w.harvest.events), special...)
}

func (w *spanReader[T]) readSpan(ctx context.Context, s span) error {
	read := stretchRead{file: s.file, first: max(s.first, s.from), end: s.first}
	note := func() {
		if read.end > read.first || read.isLast {
			w.sight.covered = append(w.sight.covered, read)
		}
		read = stretchRead{file: s.file, first: read.end, end: read.end}
	}
	defer note()
	for sentence, fault := range w.recordsOf(s) {
		goesOn := fault == nil || w.in.SkipBad && formats.Skippable(fault)
		if goesOn && read.end < read.first {
			w.sight.Forget()
			read.end++
			continue
		}
		isFull := false
		if fault == nil {
			if _, isFull, fault = w.take(ctx, sentence); fault != nil && !formats.Skippable(fault) {
				return fault
			}
			goesOn = fault == nil || w.in.SkipBad
		}
		if fault != nil {
			w.later(func() error { return w.skip(w.corpus.files[s.file], fault) })
			w.harvest.isFinal = !goesOn
		}
		if !goesOn {
			note()
			return w.yield(ctx)
		}
		if read.end++; fault != nil {
			read.skipped++
		}
		if isFull {
			note()
			if err := w.yield(ctx); err != nil {
				return err
			}
		}
	}
	read.isLast = s.isLast
	return nil
}

// readPiece goes on with the file itself if the index turns out to be damaged.
func (w *spanReader[T]) readPiece(ctx context.Context, s span) error {
	if skipped := int(s.piece.Skipped); skipped > 0 {
		w.later(func() error { w.badSentences += skipped; return nil })
	}
	done, damage := w.takeAll(ctx, w.pieces.Skim(s.piece, w.sight.source))
	if !errors.Is(damage, index.ErrDamaged) {
		return damage
	}
	w.sight.Forget()
	w.later(func() error { w.noteDamage(damage); return nil })
	_, err := w.takeAll(ctx, func(yield func(*tree.Sentence, error) bool) {
		var number int64
		for sentence, fault := range w.recordsOf(span{file: s.file}) {
			switch number++; {
			case number > s.piece.End:
				return
			case formats.Skippable(fault), fault == nil && number <= s.piece.First:
			case fault == nil && done > 0:
				done--
			case !yield(sentence, fault):
				return
			}
			w.sight.Forget()
		}
	})
	w.sight.Forget()
	return err
}

// takeAll counts the sentences that it has taken, up to the first error.
func (w *spanReader[T]) takeAll(ctx context.Context, sentences Sentences) (done int, err error) {
	for sentence, err := range sentences {
		if err != nil {
			return done, err
		}
		count, isFull, err := w.take(ctx, sentence)
		if done += count; isFull {
			err = w.yield(ctx)
		}
		if err != nil {
			return done, err
		}
	}
	return done, nil
}

func (r *Reader) noteDamage(damage error) {
	if message := damage.Error(); message != r.lastDamage {
		r.lastDamage = message
		r.env.Log.Warn().Msgf("%s, so the corpus itself is read in its place; %s", message, howToMend)
	}
}
