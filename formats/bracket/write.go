package bracket

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/sexp"
	"github.com/crossbranch/crossbranch/internal/penn"
	"github.com/crossbranch/crossbranch/tree"
)

// The ways to resolve a gap, as values of WriteOptions.Gaps.
const (
	refuse = ""
	raise  = "raise" // the part with the head stays the phrase; the rest moves up
	split  = "split" // each part becomes a phrase, with a star after its label
)

func newWriter(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
	gaps := options.Gaps
	if gaps != refuse && gaps != raise && gaps != split && gaps != penn.Gaps {
		return nil, fmt.Errorf("unknown way to resolve gaps %q; use %s, %s or %s", gaps, raise, split, penn.Gaps)
	}
	return record.NewWriter(w, "", func(dst []byte, sentence *tree.Sentence) ([]byte, error) {
		if gaps == penn.Gaps {
			sentence = penn.Restored(sentence)
		}
		pieces, err := resolve(record.RootOrFlat(sentence), gaps)
		if err != nil {
			return nil, err
		}
		pieces[0].node.Label = cmp.Or(options.RootLabel, pieces[0].node.Label) // a copy
		return append(appendTree(dst, pieces[0].node, sentence.Words), '\n'), nil
	}), nil
}

func appendTree(dst []byte, node *tree.Node, words []tree.Word) []byte {
	dst = append(dst, '(')
	if node.IsWord() {
		word := words[node.Position]
		dst = append(sexp.AppendTag(dst, word.Tag), ' ')
		return append(sexp.Escapes.Append(dst, bracketNames.Replace(word.Form)), ')')
	}
	dst = appendLabel(dst, node.Label, node.Function)
	for _, child := range node.Children {
		dst = appendTree(append(dst, ' '), child, words)
	}
	return append(dst, ')')
}

// A piece is a tree with no gap, from word first to word last.
type piece struct {
	node        *tree.Node
	first, last int
}

// resolve returns the pieces that stand for node, which it does not change.
func resolve(node *tree.Node, gaps string) ([]piece, error) {
	if node.IsWord() {
		return []piece{{node, node.Position, node.Position}}, nil
	}
	var below []piece
	for _, child := range node.Children {
		pieces, err := resolve(child, gaps)
		if err != nil {
			return nil, err
		}
		below = append(below, pieces...)
	}
	runs := adjacentRuns(below)
	if len(runs) > 1 && gaps == refuse {
		return nil, fmt.Errorf("the %s from word %d has a gap, which plain brackets cannot hold; "+
			"write discbracket, or pass --gaps %s or --gaps %s, or for English --gaps %s", node.Label, node.First()+1, raise, split, penn.Gaps)
	}
	label, head := node.Label, node.HeadWord()
	if len(runs) > 1 && gaps == split {
		label += "*"
	}
	var pieces []piece
	for _, run := range runs {
		whole := piece{&tree.Node{Label: label, Function: node.Function}, run[0].first, run[len(run)-1].last}
		if gaps == raise && (head < whole.first || head > whole.last) {
			pieces = append(pieces, run...)
			continue
		}
		for _, part := range run {
			whole.node.Children = append(whole.node.Children, part.node)
		}
		pieces = append(pieces, whole)
	}
	return pieces, nil
}

// adjacentRuns sorts pieces, and cuts them at each gap.
func adjacentRuns(pieces []piece) (runs [][]piece) {
	slices.SortFunc(pieces, func(a, b piece) int { return a.first - b.first })
	start := 0
	for i := range pieces {
		if i+1 == len(pieces) || pieces[i+1].first != pieces[i].last+1 {
			runs, start = append(runs, pieces[start:i+1]), i+1
		}
	}
	return runs
}
