package documents

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/xmlbank"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// TEI is the XML of the Text Encoding Initiative.
var TEI = format(formats.Format{
	Name:       "tei",
	Extensions: []string{".tei"},
	Recognise:  hasRoot("TEI", "TEI.2", "teiCorpus", "teiCorpus.2"),
}, func(in *formats.Input, s *sink) error { return readTEI(in, &teiReader{wordRun: wordRun{sink: s}}) })

// MarkedSentences is any other XML that has its sentences in <s>, and perhaps its
// words in <w>, as OPUS and the British National Corpus do.
var MarkedSentences = format(formats.Format{Name: "xml-sentences", Recognise: marksSentences}, func(in *formats.Input, s *sink) error {
	s.open(s.fileID())
	return readTEI(in, &teiReader{wordRun: wordRun{sink: s}, isLoose: true})
})

// namedSentence matches one with its id, which HTML's <s> for struck text lacks.
var namedSentence = regexp.MustCompile(`<s [^<>]*\b(id|n)=[^<>]*>[^<\r\n]+</s>`)

func marksSentences(head []byte) bool {
	names := xmlbank.Opening(head, 2000)
	return slices.Contains(names, "s") && !slices.Contains(names, "graph") &&
		(slices.Contains(names, "w") || bytes.HasPrefix(bytes.TrimSpace(head), []byte("<?xml")) || namedSentence.Match(head))
}

func readTEI(in *formats.Input, r *teiReader) error {
	r.header = map[string]string{}
	document := xmlbank.Tokens(in)
	if r.has(reading.Editions) {
		document = r.edited(document)
	} else {
		document = reading.WithoutVariants(document)
	}
	err := walkXML(document, r.sink, r)
	if r.includes > 0 {
		in.Notice(0, fmt.Sprintf("includes other files, which are read only if they are inputs too: %s (%d in all)", strings.Join(r.included, ", "), r.includes))
	}
	return err
}

var (
	teiBlocks = setOf(`ab argument back body byline castItem cell closer dateline div div1 div2 div3 div4 div5 docAuthor
		docImprint epigraph front head item label lg list opener p row salute signed sp speaker text titlePart trailer u`)

	// teiAsides are passed over, and counted.
	teiAsides = map[string]string{"note": "notes", "stage": "stage directions", "figDesc": "descriptions", "desc": "descriptions"}

	// teiUnread are no part of the text as it is read.
	teiUnread = setOf("del rdg fw surplus facsimile sourceDoc standOff linkGrp spanGrp fs")
)

type teiReader struct {
	wordRun
	isLoose bool     // the document is not TEI, and only its sentences are text
	path    []string // the open elements, outermost first

	docID  string
	header map[string]string
	field  string // of the header, that is being read
	depth  int    // of the element that gives field or word, else 0

	word    tree.Word
	content boundedText // of that element
	joins   bool        // a line has been broken inside a word

	speaker  string
	included []string // the first few
	includes int
}

func (r *teiReader) within(name string) bool { return slices.Contains(r.path, name) }

func (r *teiReader) start(e xml.StartElement) bool {
	name := e.Name.Local
	if href := valueOf(e, "href"); name == "include" && href != "" && !r.within("teiHeader") {
		if r.includes++; r.includes <= 3 {
			r.included = append(r.included, href)
		}
	}
	if teiUnread[name] {
		return false
	}
	if kind, ok := teiAsides[name]; ok {
		if !r.within("teiHeader") {
			r.leftOut[kind]++
		}
		return false
	}
	r.path = append(r.path, name)
	switch {
	case r.depth > 0:
		if isLineStart(name) && r.field == "" && r.has(reading.Editions) {
			r.content.add(r.sink, brokenHere)
		}
	case r.isLoose && !r.inSentence && name != "s":
	case name == "TEI" || name == "TEI.2":
		r.docID = r.idOr(e)
		clear(r.header)
	case r.within("teiHeader"):
		r.startHeader(e)
	case name == "text" && !r.within("group"):
		r.open(r.docID, r.attributes()...)
	case !r.has(reading.Editions) || !r.startPrinted(e):
		r.startText(e)
	}
	return true
}

func (r *teiReader) attributes() []attribute {
	attributes := []attribute{{"title", r.header["title"]}, {"author", r.header["author"]}, {"date", r.header["date"]}}
	if r.has(reading.Editions) {
		attributes = append(attributes, attribute{"speaker", r.speaker})
	}
	return attributes
}

func isLineStart(name string) bool { return name == "lb" || name == "pb" || name == "cb" }

// brokenHere stands for the end of a line inside a word. XML has no such character.
const brokenHere = "\x00"

// startPrinted deals with what the page has beside the words, and reports whether e is that.
func (r *teiReader) startPrinted(e xml.StartElement) bool {
	switch name := e.Name.Local; {
	case isLineStart(name) && (valueOf(e, "break") != "no" || endsInHyphen(r.paragraph.String())):
		r.breakLine()
	case name == "pc" && valueOf(e, "force") == "weak" && len(r.words) == 0: // a hyphen in running text
	case name == "speaker":
		r.field, r.depth = name, len(r.path)
	case (name == "sp" || name == "u") && !r.inSentence:
		r.setSpeaker(strings.ReplaceAll(valueOf(e, "who"), "#", ""))
	default:
		return false
	}
	return true
}

func endsInHyphen(text string) bool { return strings.TrimRight(text, "-‐¬⸗\u00ad") != text }

func (r *teiReader) setSpeaker(name string) {
	r.endBlock()
	if name != r.speaker {
		r.speaker = name
		r.describe(r.docID, r.attributes()...)
	}
}

// startWord takes what the attributes say of a word.
func (r *teiReader) startWord(e xml.StartElement) {
	r.adoptLooseText()
	r.depth = len(r.path)
	r.word = tree.Word{Lemma: valueOf(e, "lemma"), Tag: valueOf(e, "pos"), Morph: valueOf(e, "msd")}
	if e.Name.Local == "w" {
		r.word.Tag = valueOf(e, "pos", "type") // older corpora have no pos
	}
	if r.isLoose {
		r.word.Lemma, r.word.Tag = valueOf(e, "lemma", "lem", "hw"), valueOf(e, "c5", "pos", "upos", "type")
	}
	if r.has(reading.NormalForms) {
		r.word.Form, r.word.Normal = valueOf(e, "orig"), tidy(valueOf(e, "norm", "reg"))
	}
}

func (r *teiReader) endWord() {
	content := r.content.take()
	if strings.Contains(content, brokenHere) {
		lines := strings.Split(content, brokenHere)
		for i, line := range lines {
			if lines[i] = strings.TrimSpace(line); endsInHyphen(lines[i]) && i+1 < len(lines) {
				lines[i] += "\n"
			}
		}
		content = r.cutter.Unwrap(strings.Join(lines, ""))
	}
	if r.word.Form == "" {
		r.word.Form = content
	} else {
		r.word.Normal = cmp.Or(r.word.Normal, content)
	}
	r.depth = 0
	r.add(r.word)
}

// startHeader takes the work's own title and author, and the date of its source.
func (r *teiReader) startHeader(e xml.StartElement) {
	name := e.Name.Local
	isWanted := (name == "title" || name == "author") && r.within("titleStmt") || name == "date" && r.within("sourceDesc")
	if isWanted && r.header[name] == "" {
		r.field, r.depth, r.header[name] = name, len(r.path), valueOf(e, "when")
	}
}

func (r *teiReader) startText(e xml.StartElement) {
	switch name := e.Name.Local; {
	case name == "w" || name == "pc" || name == "c":
		r.startWord(e)
	case name == "s" && !r.inSentence:
		r.endBlock()
		r.inSentence, r.id = true, valueOf(e, "id", "n")
	case valueOf(e, "break") == "no":
		r.blank, r.joins = "", true
	case isLineStart(name) || name == "l":
		r.write(" ")
	case teiBlocks[name]:
		r.endBlock()
	}
}

// adoptLooseText makes words of the text that stands between marked words.
func (r *teiReader) adoptLooseText() {
	for _, word := range r.tokenise(r.takeParagraph()) {
		r.add(word)
	}
}

func (r *teiReader) text(characters string) {
	switch {
	case r.depth > 0:
		r.content.add(r.sink, characters)
	case r.isLoose && r.inSentence, !r.isLoose && r.within("text"):
		if r.joins {
			characters = strings.TrimLeftFunc(characters, isSpace)
			r.joins = characters == ""
		}
		for line := range strings.Lines(characters) {
			if r.write(line); strings.HasSuffix(line, "\n") && r.breaksWord() {
				r.breakLine()
			}
		}
	}
}

// breaksWord reports whether a line of the file, with no <lb>, ends inside a word.
// An editor may have wrapped it after any hyphen.
func (r *teiReader) breaksWord() bool {
	text := r.paragraph.String()
	return r.has(reading.Editions) &&
		(strings.HasSuffix(text, "¬") || strings.HasSuffix(text, "\u00ad") || r.in.JoinHyphens && endsInHyphen(text))
}

func (r *teiReader) end(name string) {
	closesContent := r.depth == len(r.path)
	r.path = r.path[:len(r.path)-1]
	switch {
	case closesContent && r.field == "speaker":
		r.field, r.depth = "", 0
		r.leftOut["speakers' names"]++
		r.setSpeaker(cmp.Or(strings.TrimRight(r.content.take(), ".:, "), r.speaker))
	case closesContent && r.field != "":
		content := r.content.take()
		r.header[r.field] = cmp.Or(r.header[r.field], content)
		r.field, r.depth = "", 0
	case closesContent:
		r.endWord()
	case r.depth > 0:
	case name == "s" && !r.within("s"):
		if len(r.words) == 0 {
			r.endSentence(r.id)
		}
		r.adoptLooseText()
		r.finish()
		r.inSentence = false
	case (name == "sp" || name == "u") && !r.inSentence:
		r.setSpeaker("")
	case teiBlocks[name]:
		r.endBlock()
	}
}

func (r *teiReader) endBlock() {
	if r.inSentence {
		r.write(" ")
		return
	}
	if len(r.words) > 0 {
		r.adoptLooseText()
		r.finish()
	}
	r.endParagraph()
}
