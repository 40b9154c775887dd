package bracket

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/sexp"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A reader cuts a file into trees by counting brackets.
type reader struct {
	in    *formats.Input
	yield func(*tree.Sentence, error) bool

	text  []byte // of the tree so far
	first int    // its first line
	depth int

	commentEnd  string // of the comment that is open, if any
	commentLine int

	historical *historical // nil for other corpora

	removed int // empty elements
	notes   int // trees of a historical corpus that have no words
	split   int // words that it has in parts
	traces  traceCounts
}

var (
	// header matches the copyright lines of the Penn Treebank, and the SGML
	// tags around the trees of its relatives.
	header = regexp.MustCompile(`^\s*(\*x\*|<.*>\s*$)`)

	// rootStart matches what can only be a new tree.
	rootStart = regexp.MustCompile(`^\((\s*\(|(ROOT|TOP|VROOT)[\s(])`)
)

func read(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		if in.Traces != "" && in.Traces != formats.DropTraces && in.Traces != formats.AttachTraces {
			yield(nil, in.Fault(0, fmt.Errorf("traces can be drop or attach, not %q", in.Traces)))
			return
		}
		r := &reader{in: in, yield: yield, historical: historicalOf(in)}
		lines := formats.NewLines(in)
		for lines.Next() {
			if !r.addLine(lines.Bytes(), lines.Number()) {
				return
			}
		}
		if err := lines.Err(); err != nil {
			yield(nil, err)
		} else if r.commentEnd != "" {
			yield(nil, in.Fault(r.commentLine, fmt.Errorf("a comment starts here, and no %s ends it", r.commentEnd)))
		} else if r.depth == 0 || r.finish() {
			in.Count("empty elements removed", r.removed)
			in.Count("trees with only a code or comment passed over", r.notes)
			in.Count("split words read as their parts (--surface-tokens reads them whole)", r.split)
			in.Count("phrases attached at their traces", r.traces.attached)
			in.Count("traces with no usable antecedent", r.traces.unresolved)
		}
	}
}

// addLine reports whether to go on.
func (r *reader) addLine(line []byte, number int) bool {
	if r.depth > 0 && r.commentEnd == "" && bytes.HasPrefix(line, []byte("(")) && rootStart.Match(line) && !r.finish() {
		return false
	}
	for line = bytes.TrimSpace(line); len(line) > 0; line = bytes.TrimSpace(line) {
		if r.in.Reading.Has(reading.HistoricalTrees) {
			var skipped bool
			if line, skipped = r.skipComment(line, number); skipped {
				continue
			}
		}
		if r.depth == 0 && line[0] != '(' {
			err := fmt.Errorf("%s stands outside any tree; if the input is prose, pass --from text", record.Excerpt(string(line)))
			return header.Match(line) || r.yield(nil, r.in.BadSentence(number, "", err))
		}
		if r.depth == 0 {
			r.first = number
		}
		end := r.scan(line)
		if r.text, line = append(append(r.text, line[:end]...), ' '), line[end:]; len(r.text) > formats.MaxRecord {
			r.yield(nil, r.in.Fault(r.first, formats.ErrTooLarge))
			return false
		}
		if r.depth == 0 && !r.finish() {
			return false
		}
	}
	return true
}

// scan counts brackets, and returns where in line the tree ends, or its length.
func (r *reader) scan(line []byte) int {
	for i, c := range line {
		if c == '(' && (i == 0 || !sexp.StartsWithBareTag(string(line[i-1:min(i+3, len(line))]))) {
			r.depth++
		} else if c == ')' {
			if r.depth--; r.depth == 0 {
				return i + 1
			}
		}
	}
	return len(line)
}

// finish yields the tree so far, and reports whether to go on.
func (r *reader) finish() bool {
	sentence, err := r.parse(string(r.text))
	r.text, r.depth = r.text[:0], 0
	if r.historical != nil && errors.Is(err, record.ErrNoWords) {
		r.notes++
		return true
	}
	if err != nil {
		err = r.in.BadSentence(r.first, "", err)
	}
	return r.yield(sentence, err)
}

func (r *reader) parse(text string) (*tree.Sentence, error) {
	top, leaves, _, err := sexp.Parse(text)
	if err != nil && r.historical != nil && r.historical.parts {
		top, leaves, _, err = sexp.Parse(emptyPhrase.ReplaceAllString(text, "($1 0)"))
	}
	if err != nil {
		return nil, err
	}
	var id string
	if r.historical != nil {
		id = r.historical.blankOut(top, leaves)
	}
	words := make([]tree.Word, 0, len(leaves))
	for i, leaf := range leaves {
		if leaf.Label == emptyElement {
			leaf.Node.Position = -1
			r.removed++
			continue
		}
		word := r.word(leaf)
		if len(words) > 0 && r.joins(&words[len(words)-1], word) {
			leaf.Node.Position, leaves[i].Label = -1, emptyElement
			continue
		}
		leaf.Node.Position = len(words)
		words = append(words, word)
	}
	attach := r.in.Traces == formats.AttachTraces
	if attach {
		top = r.traces.attach(top, leaves, words)
	}
	if !prune(top) {
		return nil, record.ErrNoWords
	}
	sentence := &tree.Sentence{ID: id, Words: words, Root: record.Rooted(top)}
	if attach {
		sentence.Root.Sort()
	}
	if r.historical != nil && r.historical.parts {
		splitMorphology(sentence)
	}
	if err := sentence.Validate(); err != nil {
		return nil, err
	}
	return sentence, nil
}

// prune splits labels and removes empty elements, and reports whether any word
// is left under node.
func prune(node *tree.Node) bool {
	if node.IsWord() {
		return node.Position >= 0
	}
	node.Label, _, node.Morph = splitFeatures(node.Label)
	node.Label, node.Function = splitLabel(node.Label)
	node.Children = slices.DeleteFunc(node.Children, func(child *tree.Node) bool { return !prune(child) })
	return len(node.Children) > 0
}
