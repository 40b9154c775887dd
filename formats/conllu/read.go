package conllu

import (
	"errors"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

type reader struct {
	in       *formats.Input
	document string

	// What trees have no place for.
	ranges, emptyNodes, lostEdges, partial int
}

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		r, next := reader{in: in}, new(block)
		for lines, err := range conll.Blocks(in) {
			if err != nil {
				yield(nil, err)
				return
			}
			if lines = next.takeComments(lines); len(lines) == 0 {
				continue
			}
			if !yield(r.sentence(next, lines)) {
				return
			}
			next = new(block)
		}
		if next.id != "" {
			yield(nil, in.BadSentence(0, next.id, errors.New("the file ends before the sentence's words")))
			return
		}
		const onlyHere = ", which only CoNLL-U output keeps"
		in.Count("multiword tokens read as their words (--surface-tokens reads them whole)", r.ranges)
		in.Count("empty nodes"+onlyHere, r.emptyNodes)
		in.Count("enhanced dependencies on a word or node that projects no phrase"+onlyHere, r.lostEdges)
		in.Count("sentences read without a tree, since some of their words have no head", r.partial)
	}
}

// sentence completes a block that has its comments.
func (r *reader) sentence(b *block, lines []conll.Line) (*tree.Sentence, error) {
	if b.document != nil {
		r.document = *b.document
	}
	s := &tree.Sentence{ID: b.id, DocID: r.document}
	fault := b.takeRows(lines)
	if fault == nil && r.in.SurfaceTokens {
		s.Words = b.surfaceTokens()
	} else if fault == nil {
		r.countExtras(b)
		s.Words, s.Verbatim = b.words(r.in.Reading.Has(reading.NormalForms)), verbatim(b)
		if r.in.Arcs {
			s.Given, fault = givenArcs(b.rows)
		} else {
			s.Root, fault = r.project(b.rows, s.Words)
		}
	}
	if fault != nil {
		return nil, r.in.BadSentence(fault.line, s.ID, fault.cause)
	}
	if err := s.Validate(); err != nil {
		return nil, r.in.BadSentence(b.firstLine(), s.ID, err)
	}
	s.Comment = b.comment(s.Words)
	return s, nil
}

func (b *block) firstLine() int {
	if len(b.all) == 0 {
		return 0
	}
	return b.all[0].line
}

func (r *reader) countExtras(b *block) {
	for _, row := range b.all {
		if id := row.columns[idColumn]; strings.Contains(id, "-") {
			r.ranges++
		} else if strings.Contains(id, ".") {
			r.emptyNodes++
		}
	}
}
