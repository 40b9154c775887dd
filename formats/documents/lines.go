package documents

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
)

// Wiki is what WikiExtractor makes of a dump: a <doc> for each article, and in it
// a paragraph on each line.
var Wiki = format(formats.Format{
	Name:      "wiki",
	Recognise: regexp.MustCompile(`^\s*<doc id="[^"]*" (revid="[^"]*" )?url="[^"]*" title=.*>\s*[^<\s][^\t\r\n]*[\r\n]`).Match,
	Likely:    regexp.MustCompile(`^\s*<doc( .*)?>\s*[^<\s][^\t\r\n]*[\r\n]`).Match,
}, extractWiki)

var (
	docStart = regexp.MustCompile(`^<doc(\s.*)?>$`)

	docAttribute = regexp.MustCompile(`\s([\w:-]+)="`)

	// wikiTag matches what --links and --html leave in, and what slips through.
	wikiTag = regexp.MustCompile(`</?(a|b|i|p|s|br|h\d|li|ul|ol|ref|sub|sup|span|div|nowiki|onlyinclude|templatestyles)(\s[^<>]*)?/?>`)
)

// docAttributes lets a value have quotes, which old versions do not escape.
func docAttributes(tag string) (attributes []attribute) {
	names := docAttribute.FindAllStringSubmatchIndex(tag, -1)
	for i, name := range names {
		end := len(tag) - len(">")
		if i+1 < len(names) {
			end = names[i+1][0]
		}
		value := strings.TrimSuffix(strings.TrimSpace(tag[name[1]:end]), `"`)
		attributes = append(attributes, attribute{tag[name[2]:name[3]], html.UnescapeString(value)})
	}
	return attributes
}

func extractWiki(in *formats.Input, s *sink) error {
	lines := formats.NewLines(in)
	title, isOpen := "", false
	for !s.stopped && lines.Next() {
		switch line := strings.TrimSpace(lines.Text()); {
		case line == "":
		case line == "</doc>":
			isOpen = false
		case strings.HasPrefix(line, "<doc") && docStart.MatchString(line):
			attributes := docAttributes(line)
			title, isOpen = "", true
			if i := slices.IndexFunc(attributes, func(a attribute) bool { return a.name == "title" }); i >= 0 {
				title = attributes[i].value
			}
			s.openWith(attributes)
		default:
			// An article's first line repeats its title.
			if line = html.UnescapeString(line); line != title {
				s.write(wikiTag.ReplaceAllString(line, ""))
				s.endParagraph()
			}
			title = ""
		}
	}
	if isOpen && !s.stopped && lines.Err() == nil {
		return in.Fault(lines.Number(), fmt.Errorf("the file ends before the </doc> of %s", s.docID))
	}
	return lines.Err()
}

// Numbered is a sentence on each line, after its number and a tab, as in the
// Leipzig corpora.
var Numbered = format(formats.Format{Name: "numbered", Likely: isNumbered}, extractNumbered)

// numberedStart matches a number and a tab, or what a spreadsheet saves in their place.
var numberedStart = regexp.MustCompile(`^("?)(\d+)"?([\t;,|])`)

// splitNumbered returns no number for a line that has none.
func splitNumbered(line string) (number, sentence string) {
	match := numberedStart.FindStringSubmatch(line)
	if match == nil {
		return "", line
	}
	sentence = line[len(match[0]):]
	hasTab := match[3] == "\t"
	if !hasTab && strings.IndexAny(sentence, " 0123456789") == 0 {
		return "", line // 3,5 per cent
	}
	if (!hasTab || match[1] != "") && len(sentence) > 1 && sentence[0] == '"' && strings.HasSuffix(sentence, `"`) {
		sentence = strings.ReplaceAll(sentence[1:len(sentence)-1], `""`, `"`)
	}
	return match[2], sentence
}

// firstLines returns some that are not blank, without the spaces at their ends.
func firstLines(head []byte) (lines []string) {
	for line := range bytes.FieldsFuncSeq(head, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = bytes.TrimSpace(line); len(line) > 0 {
			if lines = append(lines, string(line)); len(lines) == 20 {
				break
			}
		}
	}
	return lines
}

// isNumbered is true if every whole line has a number, and most several words.
func isNumbered(head []byte) bool {
	sample, prose := firstLines(head), 0
	for _, line := range sample {
		number, sentence := splitNumbered(line)
		if number == "" || strings.Contains(sentence, "\t") {
			return false
		}
		if strings.Contains(sentence, " ") {
			prose++
		}
	}
	return 2*prose > len(sample)
}

func extractNumbered(in *formats.Input, s *sink) error {
	lines := formats.NewLines(in)
	for !s.stopped && lines.Next() {
		line := strings.TrimSpace(lines.Text())
		id, sentence := splitNumbered(line)
		if line == "" {
			continue
		}
		if id == "" {
			s.emit(nil, in.BadSentence(lines.Number(), "", fmt.Errorf("%s is not a number, a tab and a sentence", record.Excerpt(line))))
			continue
		}
		s.offset = 0
		s.write(sentence)
		s.endSentence(id)
	}
	return lines.Err()
}

// Utterances is a document on each line, after its id and a tab, as in ParlaMint.
var Utterances = format(formats.Format{Name: "utterances", Likely: hasIDs}, extractUtterances)

var (
	// idStart matches an id and its tab. An id has no space, and a digit or a joint.
	idStart = regexp.MustCompile(`^\S*(\d|\pL[-_./:]\pL)\S* *(\t|$)`)

	// listMark matches what numbers a list or the paragraphs of prose.
	listMark = regexp.MustCompile(`^[(\[§]?\d+\pL?[.)\]]*$`)
)

// hasIDs is true if every line has an id of its own, and most several words.
func hasIDs(head []byte) bool {
	sample, prose, seen := firstLines(head), 0, map[string]bool{}
	for i, line := range sample {
		id, text, _ := strings.Cut(line, "\t")
		isCut := i > 0 && i == len(sample)-1 && text == ""
		if !isCut && (!idStart.MatchString(line) || seen[id] || strings.Contains(text, "\t") || listMark.MatchString(id)) {
			return false
		}
		if seen[id] = true; strings.Contains(text, " ") {
			prose++
		}
	}
	return 2*prose > len(sample)
}

func extractUtterances(in *formats.Input, s *sink) error {
	lines := formats.NewLines(in)
	for !s.stopped && lines.Next() {
		line := strings.TrimSpace(lines.Text())
		id, text, hasTab := strings.Cut(line, "\t")
		switch {
		case line == "":
		case hasTab:
			s.open(strings.TrimSpace(id))
			s.write(text)
			s.endParagraph()
		case idStart.MatchString(line):
			s.leftOut["ids with no text"]++
		default:
			s.emit(nil, in.BadSentence(lines.Number(), "", fmt.Errorf("%s is not an id, a tab and a text", record.Excerpt(line))))
		}
	}
	return lines.Err()
}
