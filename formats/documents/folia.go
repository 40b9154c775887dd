package documents

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// FoLiA is the XML of SoNaR and of Frog.
var FoLiA = format(formats.Format{
	Name:       "folia",
	Extensions: []string{".folia"},
	Recognise:  hasRoot("FoLiA"),
}, func(in *formats.Input, s *sink) error {
	return walkXML(xmlbank.Tokens(in), s, &foliaReader{wordRun: wordRun{sink: s}, attributes: []attribute{{name: "title"}}})
})

var (
	// foliaUnread holds other versions of the text, or parts of words.
	foliaUnread = setOf("original suggestion alt altlayers morphology phonology str hiddenw desc comment foreign-data gap annotations")

	// foliaStructure are the elements that may have text of their own.
	foliaStructure = setOf("text speech div p s w head list item caption figure event utt quote note part table row cell entry term def ex label")
)

// A foliaElement is an open element of structure. FoLiA may repeat a text at each
// level, and the lowest that has it counts.
type foliaElement struct {
	word   tree.Word // for any element, Form is its text
	isRead bool      // by way of what is inside it
}

type foliaReader struct {
	wordRun
	docID      string
	attributes []attribute

	elements  []foliaElement // outermost first
	sentences int            // that are open: a quotation holds further ones
	meta      string         // the id of the open <meta>
	inText    bool
	content   boundedText

	class     string // of the text that is read: current, or until that shows the first
	isNormal  bool   // the open <t> is a word's normal form
	usesOther bool   // text has been read that is not current
}

const currentClass = "current"

// normalClasses name the text in modern or standard spelling.
var normalClasses = setOf("contemporary modern normal normalised normalized norm")

// wantsClass reports whether a <t> of that class is read.
func (r *foliaReader) wantsClass(class string) bool {
	class = cmp.Or(class, currentClass)
	if class == currentClass || r.class == "" && r.has(reading.Editions) {
		r.class = class
	}
	r.isNormal = class != r.class && normalClasses[class] && r.has(reading.NormalForms)
	return class == r.class || r.isNormal
}

func (r *foliaReader) start(e xml.StartElement) bool {
	name, class := e.Name.Local, valueOf(e, "class")
	switch {
	case foliaUnread[name], name == "t" && !r.wantsClass(class):
		return false
	case r.inText && (name == "br" || name == "t-hspace" || name == "t-whitespace"):
		r.content.add(r.sink, " ")
	case name == "FoLiA":
		r.docID = r.idOr(e)
	case name == "meta":
		r.meta = valueOf(e, "id")
	case foliaStructure[name]:
		r.startStructure(e)
	case len(r.elements) == 0:
	case name == "t":
		r.inText = true
	case name == "lemma":
		r.innermost().word.Lemma = cmp.Or(r.innermost().word.Lemma, class)
	case name == "pos" && r.innermost().word.Tag == "":
		r.innermost().word.Tag, r.innermost().word.Morph = tagOf(class, valueOf(e, "head"))
	}
	return true
}

// tagOf spells a tag of CGN, such as N(soort,mv), as Alpino does.
func tagOf(class, head string) (tag, morph string) {
	if main, _, isCGN := strings.Cut(class, "("); isCGN && main != "$" && strings.HasSuffix(class, ")") {
		return strings.ToLower(main), class
	}
	if head != "" {
		return head, class
	}
	return class, ""
}

func (r *foliaReader) innermost() *foliaElement { return &r.elements[len(r.elements)-1] }

func (r *foliaReader) startStructure(e xml.StartElement) {
	if len(r.elements) == 0 {
		r.open(r.docID, r.attributes...)
	}
	r.elements = append(r.elements, foliaElement{})
	if e.Name.Local != "s" {
		return
	}
	if r.sentences++; r.sentences == 1 {
		r.finish()
		r.inSentence, r.id = true, valueOf(e, "id")
	}
}

func (r *foliaReader) text(characters string) {
	if r.inText || r.meta != "" {
		r.content.add(r.sink, characters)
	}
}

func (r *foliaReader) end(name string) {
	switch {
	case name == "meta" && r.meta == "title":
		r.attributes[0].value, r.meta = r.content.take(), ""
	case name == "meta" && r.meta != "":
		r.attributes, r.meta = append(r.attributes, attribute{r.meta, r.content.take()}), ""
	case name == "t" && r.inText && len(r.elements) > 0 && r.isNormal:
		r.innermost().word.Normal, r.inText = r.content.take(), false
	case name == "t" && r.inText && len(r.elements) > 0:
		r.innermost().word.Form, r.inText = r.content.take(), false
	case foliaStructure[name] && len(r.elements) > 0:
		r.endStructure(name)
	}
}

func (r *foliaReader) endStructure(name string) {
	element := *r.innermost()
	if r.elements = r.elements[:len(r.elements)-1]; len(r.elements) > 0 && (element.isRead || element.word.Form != "") {
		r.innermost().isRead = true
	}
	if element.word.Form != "" && r.class != currentClass && !r.usesOther {
		r.usesOther = true
		r.in.Notice(0, fmt.Sprintf("has text that is not of the class current; its class %q is read", r.class))
	}
	if name == "w" {
		r.add(element.word)
		return
	}
	if !element.isRead {
		r.write(element.word.Form + " ")
	}
	if name == "s" {
		r.sentences--
	}
	if r.sentences > 0 {
		return
	}
	if name == "s" && len(r.words) == 0 {
		r.endSentence(r.id)
	}
	r.inSentence = false
	r.finish()
	r.endParagraph()
}
