package bracket

import (
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/escape"
	"github.com/crossbranch/crossbranch/formats/internal/sexp"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// spmrlLabel matches a label with features, as in ART-NK##lem=der|case=nom##.
var spmrlLabel = regexp.MustCompile(`^([^#]+)##([^#]*=.*|_|)##$`)

// splitFeatures takes apart a label of the SPMRL shared tasks. It returns any
// other as it is.
func splitFeatures(written string) (label, lemma, morph string) {
	if !strings.HasSuffix(written, "##") {
		return written, "", ""
	}
	match := spmrlLabel.FindStringSubmatch(written)
	if match == nil {
		return written, "", ""
	}
	var features []string
	for feature := range strings.SplitSeq(match[2], "|") {
		if value, ok := strings.CutPrefix(feature, "lem="); ok {
			lemma = bracketSigns.Replace(value)
		} else if feature != "_" && feature != "" {
			features = append(features, feature)
		}
	}
	if lemma == escape.Missing || lemma == "_" {
		lemma = ""
	}
	return match[1], lemma, strings.Join(features, "|")
}

// A historical reads the conventions of the Penn historical corpora and IcePaHC.
// There an empty element has an ordinary tag, and a tree holds its own id.
type historical struct {
	lemmas bool // each word has a hyphen and its lemma after it
	parts  bool // word=lemma, TAG^morphology and split words are known
}

var (
	idLeaf          = regexp.MustCompile(`\(ID [^\s()]+\)\s*\)`)
	anyLeaf         = regexp.MustCompile(`\(([^\s()]+)\s+([^\s()]+)\)`)
	emptyPhrase     = regexp.MustCompile(`\((META|CODE)\s*\)`) // what an editor has left of a note
	historicalTrace = regexp.MustCompile(`^\*(\w+\*)?([-=]\d+)*$`)
)

// historicalOf returns nil for any other corpus.
func historicalOf(in *formats.Input) *historical {
	head := in.Head()
	if !idLeaf.Match(head) && !strings.Contains(strings.ToLower(in.Name), ".psd") {
		return nil
	}
	words, hyphenated := 0, 0
	for _, match := range anyLeaf.FindAllSubmatch(head, 200) {
		if leaf := (sexp.Leaf{Label: string(match[1]), Text: string(match[2])}); !isHistoricalNote(leaf) && !isHistoricalTrace(leaf) {
			words++
			if _, lemma := splitLemma(leaf.Text); lemma != "" {
				hyphenated++
			}
		}
	}
	return &historical{lemmas: 4*hyphenated > 3*words, parts: in.Reading.Has(reading.HistoricalTrees)}
}

func isHistoricalNote(leaf sexp.Leaf) bool {
	return slices.Contains([]string{"ID", "CODE", "LB"}, leaf.Label)
}

func isHistoricalTrace(leaf sexp.Leaf) bool {
	return leaf.Text == "0" && !strings.HasPrefix(leaf.Label, "NUM") || leaf.Text[0] == '*' && historicalTrace.MatchString(leaf.Text)
}

// blankOut makes empty elements of what is no word, and returns the tree's id.
func (h *historical) blankOut(top *tree.Node, leaves []sexp.Leaf) (id string) {
	notes := map[*tree.Node]bool{}
	for _, child := range top.Children {
		if child.Label == "METADATA" || child.Label == "CODE" {
			for node := range child.Preorder() {
				notes[node] = true
			}
		}
	}
	for i, leaf := range leaves {
		if leaf.Label == "ID" {
			id = leaf.Text
		}
		if notes[leaf.Node] || isHistoricalNote(leaf) || isHistoricalTrace(leaf) {
			leaves[i].Label = emptyElement
		}
	}
	return id
}

// splitLemma cuts at the middle hyphen, since a word's own are in its lemma too.
func splitLemma(text string) (form, lemma string) {
	parts := strings.Split(text, "-")
	half := (len(parts) + 1) / 2
	form, lemma = strings.Join(parts[:half], "-"), strings.Join(parts[half:], "-")
	if form == "" || lemma == "" {
		return text, ""
	}
	return form, lemma
}

// splitAtEquals cuts word=lemma at the middle sign. Signs that come in pairs mark
// the raised letters of English corpora, as in y=e=.
func splitAtEquals(text string) (form, lemma string) {
	if strings.Count(text, "=")%2 == 0 {
		return text, ""
	}
	parts := strings.Split(text, "=")
	if form = strings.Join(parts[:len(parts)/2], "="); form == "" {
		return text, ""
	}
	return form, strings.Join(parts[len(parts)/2:], "=")
}

// splitMorphology takes labels such as PRO^N^SG apart.
func splitMorphology(s *tree.Sentence) {
	for node := range s.Root.Preorder() {
		label, morph := &node.Label, &node.Morph
		if node.IsWord() {
			label, morph = &s.Words[node.Position].Tag, &s.Words[node.Position].Morph
		}
		if plain, features, _ := strings.Cut(*label, "^"); plain != "" && features != "" {
			*label, *morph = plain, features
		}
	}
}

// joins adds next to the word before it, and reports so, if the two are parts of
// one written word (i@ @m, or IcePaHC's mann$ $inn) and that is what is asked for.
func (r *reader) joins(before *tree.Word, next tree.Word) bool {
	if r.historical == nil || !r.historical.parts || len(before.Form) < 2 || len(next.Form) < 2 {
		return false
	}
	mark := next.Form[:1]
	if mark != "@" && mark != "$" || !strings.HasSuffix(before.Form, mark) {
		return false
	}
	if !r.in.SurfaceTokens {
		r.split++
		return false
	}
	before.Form = strings.TrimSuffix(before.Form, mark) + next.Form[1:]
	return true
}

// word reads a leaf in whichever dialect it is.
func (r *reader) word(leaf sexp.Leaf) tree.Word {
	tag, lemma, morph := splitFeatures(leaf.Label)
	if tag != leaf.Label {
		tag, leaf.Node.Function = splitLabel(tag)
	}
	form := bracketSigns.Replace(leaf.Text)
	if r.historical != nil && r.historical.lemmas {
		form, lemma = splitLemma(form)
	} else if r.historical != nil && r.historical.parts {
		form, lemma = splitAtEquals(form)
	}
	return tree.Word{Form: sexp.Escapes.Undo(form), Lemma: lemma, Tag: sexp.Tag(tag), Morph: morph}
}
