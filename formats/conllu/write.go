package conllu

import (
	"cmp"
	"io"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/internal/ids"
	"github.com/crossbranch/crossbranch/tree"
)

const textKey = "text = "

var (
	featureList = regexp.MustCompile(`^[A-Z][A-Za-z\d]*(\[[a-z\d]+\])?=[A-Z\d][A-Za-z\d,]*(\|[A-Z][A-Za-z\d]*(\[[a-z\d]+\])?=[A-Z\d][A-Za-z\d,]*)*$`)
	oneLine     = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ")
)

type encoder struct {
	ids      ids.Namer
	document string
	heads    *tree.HeadRules // for trees with no heads marked; nil until recognised
}

func newWriter(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
	return record.NewWriter(w, "", new(encoder).encode), nil
}

func (e *encoder) encode(dst []byte, s *tree.Sentence) ([]byte, error) {
	// An id has no spaces in UD.
	named := tree.Sentence{Source: s.Source, Number: s.Number, ID: strings.Join(strings.Fields(s.ID), "_")}
	id, original := e.ids.Name(&named), recall(s)
	if original != nil && original.isUnchangedIn(s) {
		if original.document != nil {
			e.document = s.DocID
		}
		return original.appendAgain(e.appendDocument(dst, s), id), nil
	}
	dst = appendComment(e.appendDocument(dst, s), idKey+" = "+id)
	dst, text := appendComments(dst, s)
	mapped := needsMapping(s.Words)
	if mapped {
		dst = appendComment(dst, mappedComment)
	}
	var arcs *dependencies
	if s.Root != nil {
		arcs = dependenciesOf(e.withHeads(s))
	}
	var ranges map[string]row
	if original != nil {
		ranges = original.ranges()
	}
	joined := joinedToNext(s.Words, text)
	for i, word := range s.Words {
		columns := wordColumns(word, mapped, joined[i])
		columns[idColumn] = strconv.Itoa(i + 1)
		if arcs != nil {
			arcs.fill(&columns, i)
		}
		if original != nil {
			original.restore(&columns, i, word, mapped)
		}
		if token, ok := ranges[columns[idColumn]]; ok {
			dst = appendRow(dst, token.columns)
		}
		dst = appendRow(dst, columns[:])
	}
	return append(dst, '\n'), nil
}

func appendRow(dst []byte, columns []string) []byte {
	for _, column := range columns {
		dst = append(append(dst, plain(cmp.Or(column, conll.Missing))...), '\t')
	}
	dst[len(dst)-1] = '\n'
	return dst
}

// plain keeps text on its line and in its column, and composed as UD requires.
func plain(text string) string {
	if text = norm.NFC.String(text); !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	return escape.Controls(oneLine.Replace(text))
}

// withHeads returns s or, if its heads are not marked, a copy in which they are.
func (e *encoder) withHeads(s *tree.Sentence) *tree.Sentence {
	if s.HasHeads() {
		return s
	}
	marked := &tree.Sentence{Words: s.Words, Root: s.Root.Clone()}
	rules := e.heads
	if rules == nil {
		var recognised bool
		// A few words may fit any tag set.
		if rules, recognised = headrules.Recognise([]*tree.Sentence{s}); recognised && len(s.Words) >= 10 {
			e.heads = rules
		}
	}
	rules.Mark(marked)
	return marked
}

func (e *encoder) appendDocument(dst []byte, s *tree.Sentence) []byte {
	if s.DocID == e.document {
		return dst
	}
	if e.document = s.DocID; s.DocID == "" {
		return appendComment(dst, "newdoc")
	}
	return appendComment(dst, "newdoc id = "+s.DocID)
}

// appendComments also returns the sentence's text as it has written it.
func appendComments(dst []byte, s *tree.Sentence) ([]byte, string) {
	text := record.Line(s)
	for line := range strings.Lines(s.Comment) {
		line = strings.TrimSpace(line)
		if own, ok := strings.CutPrefix(line, textKey); ok {
			text = own
		} else {
			dst = appendComment(dst, line)
		}
	}
	if text == "" {
		text = spacedForms(s.Words)
	}
	return appendComment(dst, textKey+text), text
}

func appendComment(dst []byte, comment string) []byte {
	return append(append(append(dst, "# "...), plain(comment)...), '\n')
}

func spacedForms(words []tree.Word) string {
	var text strings.Builder
	for i, word := range words {
		if i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(word.Form)
	}
	return text.String()
}

// joinedToNext tells which words text has no space after. A word that is not in
// the text as it stands, such as a part of a multiword token, is passed over.
func joinedToNext(words []tree.Word, text string) []bool {
	const lookAhead = 16 // bytes: enough to get past such a token
	joined := make([]bool, len(words))
	for i, word := range words[:len(words)-1] {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		start := strings.Index(text[:min(len(text), len(word.Form)+lookAhead)], word.Form)
		if start >= 0 && strings.Count(text[:start], " ") <= 1 {
			text = text[start+len(word.Form):]
			joined[i] = strings.HasPrefix(text, words[i+1].Form)
		}
	}
	return joined
}

func wordColumns(word tree.Word, mapped, joined bool) (columns [columnCount]string) {
	columns[formColumn], columns[lemmaColumn], columns[uposColumn] = word.Form, word.Lemma, word.Tag
	if mapped {
		columns[uposColumn], columns[xposColumn] = uposOf(word), word.Tag
	}
	var misc []string
	if word.Morph == "" || featureList.MatchString(word.Morph) {
		columns[featsColumn] = word.Morph
	} else {
		misc = append(misc, morphKey+miscEscaper.Replace(word.Morph))
	}
	if word.Normal != "" {
		misc = append(misc, normalKey+miscEscaper.Replace(word.Normal))
	}
	if joined {
		misc = append(misc, "SpaceAfter=No")
	}
	columns[miscColumn] = strings.Join(misc, "|")
	return columns
}

// fill sets the columns of the word at position i that hold dependencies. UD
// wants enhanced ones in all of a file's sentences or in none.
func (d *dependencies) fill(columns *[columnCount]string, i int) {
	columns[headColumn], columns[deprelColumn] = strconv.Itoa(d.basic[i].head), d.basic[i].relation
	arcs := make([]string, len(d.enhanced[i]))
	for j, arc := range d.enhanced[i] {
		arcs[j] = strconv.Itoa(arc.head) + ":" + arc.relation
	}
	columns[depsColumn] = strings.Join(arcs, "|")
}
