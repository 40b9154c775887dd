package conllu

import (
	"regexp"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
)

// Format is CoNLL-U.
var Format = formats.Format{
	Name:       "conllu",
	Extensions: []string{".conllu", ".conll", ".conllx", ".conll06", ".conll09"},
	Holds:      formats.Capacity{Heads: true},
	Recognise:  start.Match,
	Likely:     looseStart.Match,
	Read:       read,
	NewWriter:  newWriter,
}

// start matches comments or markup and then the first line of a sentence: ten columns
// with tabs between them, or with spaces and a number or _ for a head.
var start = regexp.MustCompile(`^(\s*[#<][^\r\n]*[\r\n])*\s*(1|1-\d+|0\.1)` +
	`((\t[^\t\r\n]+){9}|( +\S+){5} +(\d+|_) +\S+ +(_|\d\S*) +\S+)[ \t]*([\r\n]|$)`)

// looseStart matches the start of CoNLL-2009, and of a file with a fault in its
// first lines: UD's comments, or a first word with many columns, some of them _.
var looseStart = regexp.MustCompile(`^(\s*#[^\r\n]*[\r\n])*\s*(# (sent_id|newdoc id|global\.columns) =|` +
	`(\d+_)?1(-\d+)?([\t ]+[^\s]+){2,}[\t ]+_([\t ]+[^\s]+){3,}[ \t]*([\r\n]|$))`)

// The columns of a word's line.
const (
	idColumn = iota
	formColumn
	lemmaColumn
	uposColumn
	xposColumn
	featsColumn
	headColumn
	deprelColumn
	depsColumn
	miscColumn
	columnCount
)

const (
	// headFunction labels the edge from a word to the phrase that it projects, so
	// that heads survive in formats that have only functions.
	headFunction = "hd"

	idKey = "sent_id"

	// morphKey holds, in MISC, morphology that is not a list of features.
	morphKey = "Morph="

	// normalKey holds, in MISC, the normal form. It is UD's; other corpora have the rest.
	normalKey = "CorrectForm="
)

var normalItem = regexp.MustCompile(`^(CorrectForm|ModernForm|(?i:norm|normali[sz]ed(Form)?))=`)

// MISC escapes as UDPipe has them.
var (
	miscEscaper   = strings.NewReplacer(`\`, `\\`, "|", `\p`)
	miscUnescaper = strings.NewReplacer(`\\`, `\`, `\p`, "|")
)
