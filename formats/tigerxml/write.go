package tigerxml

import (
	"bufio"
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/internal/ids"
	"github.com/crossbranch/crossbranch/tree"
)

// header declares the features but not their values, which are not known until
// the last sentence.
const header = xmlbank.Declaration + `<corpus id="corpus">
<head>
  <annotation>
    <feature name="word" domain="T"/>
    <feature name="lemma" domain="T"/>
    <feature name="pos" domain="T"/>
    <feature name="morph" domain="FREC"/>
    <feature name="cat" domain="NT"/>
    <edgelabel/>
    <secedgelabel/>
  </annotation>
</head>
<body>
`

// firstPhrase is the number of a sentence's first phrase, as in NEGRA.
const firstPhrase = 500

type writer struct {
	out       *bufio.Writer
	buffer    []byte
	names     ids.Namer
	used      ids.Set // the sentences' ids as XML has them
	sentences int

	prefix  string // of the ids in the current sentence
	numbers map[*tree.Node]int
}

func newWriter(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
	out := bufio.NewWriter(w)
	_, err := out.WriteString(header)
	return &writer{out: out, numbers: map[*tree.Node]int{}}, err
}

func (w *writer) Write(s *tree.Sentence) error {
	w.sentences++
	w.prefix = "s" + strconv.Itoa(w.sentences)
	root := record.RootOrFlat(s)
	leaves, phrases := w.number(root, len(s.Words))

	w.openSentence(s)
	w.text("  <graph")
	w.reference("root", root)
	if s.GapDegree() > 0 {
		w.value("discontinuous", "true")
	}
	w.text(">\n    <terminals>\n")
	for i, leaf := range leaves {
		w.terminal(leaf, s.Words[i])
	}
	w.text("    </terminals>\n    <nonterminals>\n")
	for _, phrase := range phrases {
		w.nonterminal(phrase, phrase == root)
	}
	w.text("    </nonterminals>\n  </graph>\n</s>\n")
	return w.emit()
}

// number numbers the words from 1 and the phrases bottom-up, and returns both in
// that order.
func (w *writer) number(root *tree.Node, words int) (leaves, phrases []*tree.Node) {
	clear(w.numbers)
	leaves = make([]*tree.Node, words)
	var visit func(*tree.Node)
	visit = func(n *tree.Node) {
		if n.IsWord() {
			leaves[n.Position], w.numbers[n] = n, n.Position+1
			return
		}
		for _, child := range n.Children {
			visit(child)
		}
		w.numbers[n] = max(firstPhrase, words+1) + len(phrases)
		phrases = append(phrases, n)
	}
	visit(root)
	return leaves, phrases
}

func (w *writer) terminal(leaf *tree.Node, word tree.Word) {
	w.text("      <t")
	w.reference("id", leaf)
	w.value("word", word.Form)
	w.value("lemma", word.Lemma)
	w.value("pos", word.Tag)
	w.value("morph", word.Morph)
	w.buffer = xmlbank.AppendKnown(w.buffer, "norm", word.Normal)
	if len(leaf.Secondary) == 0 {
		w.text("/>\n")
		return
	}
	w.text(">\n")
	w.secondaryEdges(leaf)
	w.text("      </t>\n")
}

func (w *writer) nonterminal(phrase *tree.Node, isRoot bool) {
	w.text("      <nt")
	w.reference("id", phrase)
	if isRoot {
		w.value("cat", "VROOT")
	} else {
		w.value("cat", phrase.Label)
	}
	w.buffer = xmlbank.AppendKnown(w.buffer, "morph", phrase.Morph)
	w.text(">\n")
	for _, child := range phrase.Children {
		w.edge("edge", child.Function, child)
	}
	w.secondaryEdges(phrase)
	w.text("      </nt>\n")
}

func (w *writer) secondaryEdges(n *tree.Node) {
	for _, edge := range n.Secondary {
		w.edge("secedge", edge.Function, edge.Parent)
	}
}

func (w *writer) edge(element, function string, target *tree.Node) {
	w.text("        <" + element)
	w.value("label", function)
	w.reference("idref", target)
	w.text("/>\n")
}

// openSentence puts what the schema has no place for in a processing instruction,
// which other tools pass over. Some of those read nothing inside a <subcorpus>.
func (w *writer) openSentence(s *tree.Sentence) {
	id := w.names.Name(s)
	valid := id
	if s.ID != "" && id != s.ID {
		valid += "." + w.prefix // treetools knows a sentence by the last number in its id
	}
	valid = w.validID(valid)
	w.text("<s")
	w.value("id", valid)
	w.text(">\n")
	if valid == id {
		id = ""
	}
	if id+s.DocID+s.Comment == "" {
		return
	}
	w.text("  <?" + xmlbank.Instruction)
	w.buffer = xmlbank.AppendKnown(w.buffer, ownID, id)
	w.buffer = xmlbank.AppendKnown(w.buffer, ownDocument, s.DocID)
	w.buffer = xmlbank.AppendKnown(w.buffer, "comment", s.Comment)
	w.text("?>\n")
}

// The names in that instruction.
const (
	ownID       = "original_id"
	ownDocument = "doc_id"
)

var (
	notInName = regexp.MustCompile(`[^A-Za-z0-9_.À-ÖØ-öø-ÿ-]`)
	nodeID    = regexp.MustCompile(`^s\d+_\d+$`)
)

// validID returns an XML name that nothing else has. It has a digit, since
// treetools makes a number of it.
func (w *writer) validID(id string) string {
	id = notInName.ReplaceAllString(id, "_")
	if strings.ContainsAny(id[:1], "0123456789.-") {
		id = "s" + id
	}
	for !strings.ContainsAny(id, "0123456789") || nodeID.MatchString(id) || !w.used.Add(id) {
		id += "-" + strconv.Itoa(w.sentences)
	}
	return id
}

func (w *writer) text(markup string) { w.buffer = append(w.buffer, markup...) }

func (w *writer) value(attribute, value string) {
	w.buffer = xmlbank.AppendAttribute(w.buffer, attribute, cmp.Or(value, escape.Missing))
}

func (w *writer) reference(attribute string, n *tree.Node) {
	w.value(attribute, w.prefix+"_"+strconv.Itoa(w.numbers[n]))
}

func (w *writer) emit() error {
	_, err := w.out.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

func (w *writer) Close() error {
	if w.sentences == 0 {
		w.text(`<subcorpus name="empty"/>` + "\n") // the schema allows no empty body
	}
	w.text("</body>\n</corpus>\n")
	if err := w.emit(); err != nil {
		return err
	}
	return w.out.Flush()
}
