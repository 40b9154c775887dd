package alpino

import (
	"bufio"
	"cmp"
	"io"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/internal/ids"
	"github.com/crossbranch/crossbranch/internal/postag"
	"github.com/crossbranch/crossbranch/tree"
)

// A writer holds each sentence until the next comes, since a lone sentence is
// written as the treebank's own files are, with no element around it.
type writer struct {
	out       *bufio.Writer
	held      []byte
	sentences int
	ids       ids.Namer
	detach    bool // punctuation
}

func newWriter(w io.Writer, options formats.WriteOptions) (formats.Writer, error) {
	out := bufio.NewWriter(w)
	_, err := out.WriteString(xmlbank.Declaration)
	return &writer{out: out, detach: options.DetachPunctuation}, err
}

// Write and Close leave errors to the bufio.Writer, which keeps its first.
func (w *writer) Write(s *tree.Sentence) error {
	if w.sentences++; w.sentences == 2 {
		_, _ = w.out.WriteString("<" + collection + ">\n")
	}
	_, err := w.out.Write(w.held)
	w.held = w.appendSentence(w.held[:0], s)
	return err
}

func (w *writer) Close() error {
	if w.sentences == 0 {
		w.held = append(w.held, "<"+collection+"/>\n"...)
	} else if w.sentences > 1 {
		w.held = append(w.held, "</"+collection+">\n"...)
	}
	_, _ = w.out.Write(w.held)
	return w.out.Flush()
}

func (w *writer) appendSentence(dst []byte, s *tree.Sentence) []byte {
	root := record.RootOrFlat(s)
	if w.detach {
		root = withPunctuationOnTop(root, s.Words)
	}
	p := newPrinter(appendMetadata(append(dst, `<alpino_ds version="1.3">`+"\n"...), s.Fields), root, s.Words)
	p.node(root, 1)
	dst = xmlbank.AppendKnown(append(p.buffer, "  <sentence"...), "sentid", w.ids.Name(s))
	dst = append(dst, '>')
	for i, word := range s.Words {
		if i > 0 {
			dst = append(dst, ' ')
		}
		dst = xmlbank.AppendText(dst, word.Form)
	}
	dst = append(dst, "</sentence>\n"...)
	if s.Comment != "" {
		dst = append(dst, "  <comments>\n"...)
		for line := range strings.SplitSeq(s.Comment, "\n") {
			dst = append(xmlbank.AppendText(append(dst, "    <comment>"...), line), "</comment>\n"...)
		}
		dst = append(dst, "  </comments>\n"...)
	}
	return append(dst, "</alpino_ds>\n"...)
}

// A printer writes one tree.
type printer struct {
	buffer  []byte
	words   []tree.Word
	nodes   int
	indices map[*tree.Node]int      // of the nodes that have secondary edges
	shared  map[*tree.Node][]shared // by secondary parent
	spans   map[*tree.Node]span
}

type shared struct {
	node     *tree.Node
	function string
}

func newPrinter(buffer []byte, root *tree.Node, words []tree.Word) *printer {
	p := &printer{buffer: buffer, words: words, indices: map[*tree.Node]int{}, shared: map[*tree.Node][]shared{}, spans: map[*tree.Node]span{}}
	for node := range root.Preorder() {
		if len(node.Secondary) > 0 {
			p.indices[node] = len(p.indices) + 1
		}
		for _, edge := range node.Secondary {
			p.shared[edge.Parent] = append(p.shared[edge.Parent], shared{node, edge.Function})
		}
	}
	return p
}

type span struct{ begin, end int }

// span covers the children that a phrase shares with another too, as Alpino's does.
func (p *printer) span(n *tree.Node) span {
	if n.IsWord() {
		return span{n.Position, n.Position + 1}
	}
	s, known := p.spans[n]
	if known {
		return s
	}
	s = span{n.First(), n.Last() + 1}
	p.spans[n] = s // secondary edges may lead back here
	widen := func(child *tree.Node) {
		below := p.span(child)
		s = span{min(s.begin, below.begin), max(s.end, below.end)}
	}
	for _, child := range n.Children {
		widen(child)
	}
	for _, child := range p.shared[n] {
		widen(child.node)
	}
	p.spans[n] = s
	return s
}

func (p *printer) node(n *tree.Node, depth int) {
	function, label := n.Function, strings.ToLower(n.Label)
	if depth == 1 {
		function, label = "top", "top"
	}
	p.open(n, function, depth)
	if n.IsWord() {
		p.word(p.words[n.Position])
		return
	}
	p.buffer = append(xmlbank.AppendAttribute(p.buffer, "cat", label), ">\n"...)
	for _, child := range n.Children {
		p.node(child, depth+1)
	}
	for _, child := range p.shared[n] {
		p.open(child.node, child.function, depth+1)
		p.buffer = append(p.buffer, "/>\n"...)
	}
	p.indent(depth)
	p.buffer = append(p.buffer, "</node>\n"...)
}

// open starts a tag with the attributes that a node shares with its traces.
func (p *printer) open(n *tree.Node, function string, depth int) {
	p.indent(depth)
	p.buffer = append(p.buffer, "<node"...)
	p.number("id", p.nodes)
	p.nodes++
	p.number("begin", p.span(n).begin)
	p.number("end", p.span(n).end)
	if index, ok := p.indices[n]; ok {
		p.number("index", index)
	}
	p.buffer = xmlbank.AppendAttribute(p.buffer, "rel", cmp.Or(function, escape.Missing))
}

func (p *printer) word(word tree.Word) {
	tagAttribute := "pos"
	if postag.IsClass(word.Tag) {
		tagAttribute = "pt"
	}
	p.buffer = xmlbank.AppendAttribute(p.buffer, "word", word.Form)
	p.either("lemma", "root", word.Lemma)
	p.either(tagAttribute, "pos", word.Tag)
	p.either("postag", "frame", word.Morph)
	for attribute, value := range postag.Features(word.Morph) {
		p.buffer = xmlbank.AppendAttribute(p.buffer, attribute, value)
	}
	p.buffer = append(p.buffer, "/>\n"...)
}

// either writes a value or, since disco-dop fails on a word that lacks both,
// marks the older attribute for it as unknown.
func (p *printer) either(attribute, older, value string) {
	if value == "" {
		attribute, value = older, escape.Missing
	}
	p.buffer = xmlbank.AppendAttribute(p.buffer, attribute, value)
}

func (p *printer) number(attribute string, value int) {
	p.buffer = xmlbank.AppendAttribute(p.buffer, attribute, strconv.Itoa(value))
}

func (p *printer) indent(depth int) {
	for range depth {
		p.buffer = append(p.buffer, "  "...)
	}
}
