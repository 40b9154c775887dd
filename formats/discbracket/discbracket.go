package discbracket

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/sexp"
	"github.com/crossbranch/crossbranch/tree"
)

// Format is the discbracket format.
var Format = formats.Format{
	Name:       "discbracket",
	Extensions: []string{".discbracket", ".dbr"},
	Columns:    formats.LineColumn,
	Recognise:  firstLine.Match,
	Read: func(in *formats.Input) iter.Seq2[*tree.Sentence, error] {
		return record.ReadLines(in, Parse)
	},
	NewWriter: func(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
		return record.NewWriter(w, "", encoder{options.RootLabel}.encode), nil
	},
}

// firstLine matches opening brackets down to a leaf that has a position.
var firstLine = regexp.MustCompile(`^\s*(\([^\s()]*[ \t]*)+\(([^\s()]+|\$\()[ \t]+\d+(=[^\s()]+[ \t]*\)|\)([^\r\n]*\))?[ \t]+[^\s()])`)

var commentEscapes = escape.New("")

type encoder struct{ rootLabel string }

func (e encoder) encode(dst []byte, sentence *tree.Sentence) ([]byte, error) {
	root := *record.RootOrFlat(sentence)
	root.Label = cmp.Or(e.rootLabel, root.Label)
	dst = Append(dst, &root, sentence.Words)
	if sentence.Comment != "" {
		dst = commentEscapes.AppendLine(append(dst, '\t'), sentence.Comment)
	}
	return append(dst, '\n'), nil
}

// Append appends the tree under root to dst, with no line end.
func Append(dst []byte, root *tree.Node, words []tree.Word) []byte {
	dst = append(dst, '(')
	if root.IsWord() {
		word := &words[root.Position]
		dst = append(sexp.AppendTag(dst, word.Tag), ' ')
		dst = append(strconv.AppendInt(dst, int64(root.Position), 10), '=')
		return append(sexp.Escapes.Append(dst, word.Form), ')')
	}
	dst = sexp.Escapes.AppendValue(dst, root.Label)
	for _, child := range root.Children {
		dst = Append(append(dst, ' '), child, words)
	}
	return append(dst, ')')
}

// Parse reads one tree in either dialect, and returns a sentence with its
// Words, Root and Comment.
func Parse(line string) (*tree.Sentence, error) {
	top, leaves, rest, err := sexp.Parse(line)
	if err != nil {
		return nil, err
	}
	sentence := &tree.Sentence{Words: make([]tree.Word, len(leaves))}
	var forms []string
	switch after := strings.TrimSpace(rest); {
	case !strings.Contains(leaves[0].Text, "="):
		if forms = strings.Fields(after); len(forms) != len(leaves) {
			return nil, fmt.Errorf("the tree has %d leaves without words, and %d words follow it", len(leaves), len(forms))
		}
	case after != "" && !strings.HasPrefix(strings.TrimLeft(rest, " "), "\t") && (after[0] == '(' || after[0] == ')'):
		return nil, fmt.Errorf("%s follows the bracket that closes the tree", record.Excerpt(after))
	default:
		sentence.Comment = commentEscapes.Undo(after)
	}
	if err := place(sentence.Words, leaves, forms); err != nil {
		return nil, err
	}
	for node := range top.Preorder() {
		node.Label = sexp.Escapes.Undo(node.Label)
	}
	sentence.Root = record.Rooted(top)
	sentence.Root.Sort()
	if err := sentence.Validate(); err != nil {
		return nil, err
	}
	return sentence, nil
}

// place gives each leaf its position and fills in its word, whose form is in
// the leaf if forms is nil.
func place(words []tree.Word, leaves []sexp.Leaf, forms []string) error {
	first := 1
	if slices.ContainsFunc(leaves, func(l sexp.Leaf) bool { return l.Text == "0" || strings.HasPrefix(l.Text, "0=") }) {
		first = 0
	}
	for _, leaf := range leaves {
		digits, form, _ := strings.Cut(leaf.Text, "=")
		number, err := strconv.Atoi(digits)
		if err != nil || (form == "") == (forms == nil) {
			return fmt.Errorf("the leaf %s is not of the form 0=word", record.Excerpt(leaf.Text))
		}
		position := number - first
		if position < 0 || position >= len(words) {
			return fmt.Errorf("position %d is out of range for %d words", number, len(words))
		}
		if words[position].Form != "" {
			return fmt.Errorf("two leaves have position %d", number)
		}
		if forms != nil {
			form = forms[position]
		}
		leaf.Node.Position = position
		words[position] = tree.Word{Form: sexp.Escapes.Undo(form), Tag: sexp.Tag(leaf.Label)}
	}
	return nil
}
