package parser

import (
	"cmp"
	"errors"
	"slices"

	"github.com/crossbranch/crossbranch/parser/internal/form"
	"github.com/crossbranch/crossbranch/parser/internal/given"
	"github.com/crossbranch/crossbranch/tree"
)

// Past these limits a sentence has the status split. A longer sentence is
// parsed in pieces, and of a longer word the model reads only both ends.
const (
	maxWords     = 200
	maxWordBytes = 1000
)

var errNoScores = errors.New("the model's scores are no numbers")

// A job is a sentence as the model reads it.
type job struct {
	words  []tree.Word
	pieces []piece
	given  *given.Constraints // may be nil
	unkept []*tree.Conflict
}

func (p *Parser) prepare(sentence *tree.Sentence) job {
	j := job{words: sentence.Words}
	if p.runner.ModernLetters {
		j.words = form.Modern(j.words)
	}
	j.pieces = cut(j.words)
	if sentence.Given == nil {
		return j
	}
	j.given, j.unkept = given.New(p.model.inOwnTerms(sentence.Given), len(j.words))
	start := 0
	for i := range j.pieces {
		end := start + len(j.pieces[i].words)
		j.pieces[i].given, start = j.given.Within(start, end), end
	}
	return j
}

// A piece is the words of one search, and its result.
type piece struct {
	words      []tree.Word
	given      *given.Constraints // may be nil
	unlabelled []tree.Alternative // the trees, until nothing can fail any more
	trees      []tree.Alternative // none if the search failed
	overBudget bool
	failure    error // why it has no tree
}

// cut divides words into pieces within the limit, after the last punctuation
// in the second half of each if there is any.
func cut(words []tree.Word) []piece {
	var pieces []piece
	for len(words) > 0 {
		end := min(len(words), maxWords)
		for i := end; len(words) > maxWords && i > maxWords/2; i-- {
			if (tree.Word{Form: words[i-1].Form}).IsPunctuation() {
				end = i
				break
			}
		}
		pieces, words = append(pieces, piece{words: words[:end]}), words[end:]
	}
	return pieces
}

// assemble gives a sentence the result of its pieces.
func (p *Parser) assemble(sentence *tree.Sentence, j *job) {
	pieces := j.pieces
	parse := &tree.Parse{Status: statusOf(sentence.Words, pieces), Unkept: j.unkept}
	sentence.Root, sentence.Parse = nil, parse
	if len(pieces) == 0 {
		return
	}
	for i, read := range j.words {
		word := &sentence.Words[i]
		word.Tag, word.Morph, word.Lemma = read.Tag, read.Morph, read.Lemma
	}
	for i := range pieces {
		if piece := &pieces[i]; len(piece.trees) == 0 {
			parse.Failure = cmp.Or(piece.failure, errNoScores)
			piece.trees = []tree.Alternative{{Root: flat(len(piece.words))}}
		} else if p.options.Confidence {
			markConfidence(piece.trees)
		}
	}
	trees := pieces[0].trees
	if len(pieces) > 1 {
		trees = []tree.Alternative{join(pieces)}
	}
	if j.given != nil && parse.Status != tree.StatusOK {
		trees = p.mendAll(trees, j.given)
	}
	sentence.Root, parse.LogProb = trees[0].Root, trees[0].LogProb
	if p.options.KBest > 0 {
		parse.Alternatives = trees
	}
}

func statusOf(words []tree.Word, pieces []piece) tree.Status {
	switch {
	case len(pieces) == 0 || slices.ContainsFunc(pieces, func(p piece) bool { return len(p.trees) == 0 }):
		return tree.StatusFailed
	case len(pieces) > 1 || slices.ContainsFunc(words, func(w tree.Word) bool { return len(w.Form) > maxWordBytes }):
		return tree.StatusSplit
	case pieces[0].overBudget:
		return tree.StatusBudget
	}
	return tree.StatusOK
}

func flat(words int) *tree.Node {
	root := &tree.Node{Label: tree.RootLabel}
	for i := range words {
		root.Children = append(root.Children, &tree.Node{Position: i, Head: i == 0})
	}
	return root
}

// join hangs what is under the later pieces' best roots under the first's.
func join(pieces []piece) tree.Alternative {
	whole, offset := pieces[0].trees[0], len(pieces[0].words)
	for _, piece := range pieces[1:] {
		best := piece.trees[0]
		for node := range best.Root.Preorder() {
			if node.IsWord() {
				node.Position += offset
			}
		}
		best.Root.HeadChild().Head = false
		whole.Root.Children = append(whole.Root.Children, best.Root.Children...)
		whole.LogProb += best.LogProb
		offset += len(piece.words)
	}
	return whole
}
