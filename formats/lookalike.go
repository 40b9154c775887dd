package formats

import (
	"bytes"
	"regexp"
)

// lookalikes are kinds of text that no format reads, or none that can be told.
// One fits if enough of a text's lines match it. The first that fits counts.
var lookalikes = []lookalikeKind{
	{`\`, regexp.MustCompile(`^\\(documentclass|usepackage|begin|(sub)*section|chapter)[\[{*]`), 1, "LaTeX" + extractFirst},
	{":", regexp.MustCompile(`^Dialogue: .*\d:\d\d:\d\d`), 10, "SubStation subtitles; save them as SRT"},
	{":/", regexp.MustCompile(`^(WARC/1\.\d|MIME-Version: 1|Message-I[Dd]: <)`), 0, "mail or a web archive" + extractFirst},
	{"[{=<", regexp.MustCompile(`\[\[[^\]]+\]\]|^\{\{|^==+[^=]+==+$|<mediawiki`), 10, "wiki markup; extract its text first, as with WikiExtractor"},
	{"\t", regexp.MustCompile(`^(\*[A-Z]{3}|%[a-z]{3}):\t`), 20, "a CHAT transcript; if it is, pass --from chat"},
	{"<", regexp.MustCompile(`^<\?xml|</[A-Za-z][\w:.-]*>|<[A-Za-z][\w:.-]*( [\w:-]+=["'][^<>]*| ?/)>|^<[A-Za-z][\w:.-]*>`), 5,
		"XML or other markup; --from html takes the text from between any tags"},
	{`[]{}"`, regexp.MustCompile(`^([\[\]{}],?$|\{? ?"[^"]+" ?:|\[ ?["{\[])`), 50, "JSON; as JSON Lines, an object a line, it is read as a table"},
	{":", regexp.MustCompile(`^\[?\(?\d\d?:\d\d(:\d\d)?([.,]\d+)?\b`), 20, "lines with time stamps; remove those first, or pass --from subtitles for SRT"},
	{"(", regexp.MustCompile(`^\(+[A-Z][A-Z\d$-]* ?\([A-Z]+ ?\(|\([A-Z$.,]+ [^\s()]+\)\)`), 50, "trees; if it is, pass --from bracket"},
	{"\t", regexp.MustCompile(`\S *\t[\t ]*\S`), 40, "columns; pass --text-column for a table, or --from vertical, conllu, numbered or utterances"},
	{",;|", regexp.MustCompile(`^("[^"]*"|[^\s,;|]*)([,;|]("[^"]*"|[^\s,;|]*))*[,;|]("|[^\s\d]|\d+[,;|]|\d+$)`), 70, "a table; if it is, name its text with --text-column"},
	{"_", regexp.MustCompile(`^(\S+_[A-Z$.,][\w$.,()-]*( |$)){2,}$`), 60, "words with tags after _; with / in its place, --from tagged reads it"},
	{"", regexp.MustCompile(`^\S+$|^\S+( \S+)? [A-Z$][A-Z\d$.,(-]*( \S+)?$`), 100, "a word on each line; with tabs between its columns, --from vertical reads it"},
}

const extractFirst = "; extract its text first"

// lookalike says what a text that is not plain prose looks like, or nothing.
func lookalike(head []byte) string {
	const mostLines, mostBytes, leastWordLines = 60, 300, 5
	var lines [][]byte
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			lines = append(lines, line[:min(len(line), mostBytes)])
		}
		if len(lines) == mostLines {
			break
		}
	}
	for _, kind := range lookalikes {
		if kind.percent == 100 && len(lines) < leastWordLines {
			continue // "Ja." is prose
		}
		if kind.fits(lines) {
			return kind.advice
		}
	}
	return ""
}

type lookalikeKind struct {
	signs   string // such a line has one of these, unless there are none: a quick test
	line    *regexp.Regexp
	percent int
	advice  string
}

func (k lookalikeKind) fits(lines [][]byte) bool {
	needed := max((k.percent*len(lines)+99)/100, 1)
	for i := 0; needed > 0 && needed <= len(lines)-i; i++ {
		if (k.signs == "" || bytes.ContainsAny(lines[i], k.signs)) && k.line.Match(lines[i]) {
			needed--
		}
	}
	return needed == 0
}
