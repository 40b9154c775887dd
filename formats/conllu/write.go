package conllu

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/internal/conll"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

const textKey = "text = "

var (
	universalTags = strings.Fields("ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X")
	featureList   = regexp.MustCompile(`^[^=|\s]+=[^=|\s]+(\|[^=|\s]+=[^=|\s]+)*$`)
	oneLine       = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ")
)

type encoder struct {
	document string
	heads    *tree.HeadRules // for trees with no heads marked; nil until recognised
}

func newWriter(w io.Writer, _ formats.WriteOptions) (formats.Writer, error) {
	return record.NewWriter(w, "", new(encoder).encode), nil
}

func (e *encoder) encode(dst []byte, s *tree.Sentence) ([]byte, error) {
	dst, text := e.appendComments(dst, s)
	var arcs *dependencies
	if s.Root != nil {
		arcs = dependenciesOf(e.withHeads(s))
	}
	universal := !slices.ContainsFunc(s.Words, func(w tree.Word) bool { return !slices.Contains(universalTags, w.Tag) })
	joined := joinedToNext(s.Words, text)
	for i, word := range s.Words {
		columns := wordColumns(word, universal, joined[i])
		columns[idColumn] = strconv.Itoa(i + 1)
		if arcs != nil {
			arcs.fill(&columns, i)
		}
		for _, column := range columns {
			dst = append(append(dst, oneLine.Replace(cmp.Or(column, conll.Missing))...), '\t')
		}
		dst[len(dst)-1] = '\n'
	}
	return append(dst, '\n'), nil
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

// appendComments also returns the sentence's text as it has written it.
func (e *encoder) appendComments(dst []byte, s *tree.Sentence) ([]byte, string) {
	if s.DocID != e.document {
		if e.document = s.DocID; s.DocID == "" {
			dst = appendComment(dst, "newdoc")
		} else {
			dst = appendComment(dst, "newdoc id = "+s.DocID)
		}
	}
	if s.ID != "" {
		dst = appendComment(dst, "sent_id = "+s.ID)
	}
	text := s.Text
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
	return append(append(append(dst, "# "...), oneLine.Replace(comment)...), '\n')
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

func wordColumns(word tree.Word, universal, joined bool) (columns [columnCount]string) {
	columns[formColumn], columns[lemmaColumn] = word.Form, word.Lemma
	if universal {
		columns[uposColumn] = word.Tag
	} else {
		columns[xposColumn] = word.Tag
	}
	var misc []string
	if word.Morph == "" || featureList.MatchString(word.Morph) {
		columns[featsColumn] = word.Morph
	} else {
		misc = append(misc, morphKey+miscEscaper.Replace(word.Morph))
	}
	if joined {
		misc = append(misc, "SpaceAfter=No")
	}
	columns[miscColumn] = strings.Join(misc, "|")
	return columns
}

// fill sets the columns of the word at position i that hold dependencies.
func (d *dependencies) fill(columns *[columnCount]string, i int) {
	columns[headColumn], columns[deprelColumn] = strconv.Itoa(d.basic[i].head), d.basic[i].relation
	if d.enhanced == nil {
		return
	}
	arcs := make([]string, len(d.enhanced[i]))
	for j, arc := range d.enhanced[i] {
		arcs[j] = strconv.Itoa(arc.head) + ":" + arc.relation
	}
	columns[depsColumn] = strings.Join(arcs, "|")
}
