package documents

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

const noteMark = `[\[(]?(\pL+ )?(\d{1,4}\pL?|\b[a-zA-Z]\b|\b[ivx]+\b|[*†‡]+)[\])]?`

var (
	// XHTML has these, and a parser of HTML would lose text to either.
	characterData = regexp.MustCompile(`(?s)<!\[CDATA\[.*?\]\]>`)
	emptyInline   = regexp.MustCompile(`(?i)<(span|a|sup)(\s[^<>]*)?/>`)

	pageClass  = regexp.MustCompile(`(?i)\b(page-?(break|num|number|no)|newpage|pb)\b`)
	pageNumber = regexp.MustCompile(`(?i)^\W*((page|pg|p|seite|s|blz|bl)\W*)?(\d+\pL?|[ivxlc]+)?\W*$`)
	noteClass  = regexp.MustCompile(`(?i)\b(noteref|fnanchor|footnote-?(ref|reference|anchor))\b`)
	noteMarks  = regexp.MustCompile(`^` + noteMark + `([,;–-]? ?` + noteMark + `)*$`)

	// Without a link, these raised marks are still a note's. So is a raised number
	// after punctuation, a year or a word that is too long for a unit.
	signMark    = regexp.MustCompile(`^(\[.+\]|\(?\d+\)|[*†‡]+\)?)$`)
	numberMarks = regexp.MustCompile(`^\d{1,3}([,–-] ?\d{1,3})*$`)
	noBase      = regexp.MustCompile(`(\pL{4}|\d{4}|[.,;:!?"”“’»«])$`)

	raised = strings.NewReplacer("0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
)

// asHTML spells what only XHTML has as HTML does.
func asHTML(page []byte) []byte {
	return emptyInline.ReplaceAll(characterData.ReplaceAllFunc(page, func(section []byte) []byte {
		return []byte(html.EscapeString(string(section[len("<![CDATA[") : len(section)-len("]]>")])))
	}), nil)
}

// removeFurniture takes footnote marks and page numbers out from under node. Other
// raised digits stay raised, so that 10³ is not 103.
func (s *sink) removeFurniture(node *html.Node) {
	for child := range node.ChildNodes() {
		if child.Type != html.ElementNode {
			continue
		}
		if kind := furnitureKind(child); kind != "" {
			s.leftOut[kind]++
			child.Type = html.CommentNode
		} else if text := child.FirstChild; child.Data == "sup" && text != nil && text.Type == html.TextNode && strings.Trim(text.Data, "0123456789") == "" {
			text.Data = raised.Replace(text.Data)
		} else {
			s.removeFurniture(child)
		}
	}
}

// furnitureKind returns nothing for an element that is part of the text.
func furnitureKind(e *html.Node) string {
	kinds := attributeOf(e, "epub:type") + " " + attributeOf(e, "role") + " " + attributeOf(e, "class")
	isPage, isNote := len(kinds) > 2 && pageClass.MatchString(kinds), len(kinds) > 2 && noteClass.MatchString(kinds)
	if !isPage && !isNote && e.Data != "sup" && !isElement(e, "a") {
		return ""
	}
	const mostNodes = 12
	inside := []*html.Node{e}
	for node := range e.Descendants() {
		if inside = append(inside, node); len(inside) > mostNodes {
			return ""
		}
	}
	has := func(name string) bool {
		return slices.ContainsFunc(inside, func(node *html.Node) bool { return isElement(node, name) })
	}
	switch text := textOf(e); {
	case text == "":
	case isPage && pageNumber.MatchString(text):
		return "page numbers"
	case !noteMarks.MatchString(text):
	case isNote, has("a") && has("sup"), linksWithin(e) && text[0] == '[', e.Data == "sup" && isUnlinkedNote(e, text):
		return "footnote marks"
	}
	return ""
}

func isUnlinkedNote(raised *html.Node, mark string) bool {
	if signMark.MatchString(mark) {
		return true
	}
	before := raised.PrevSibling
	for before != nil && before.LastChild != nil {
		before = before.LastChild
	}
	const enough = 16 // bytes for four letters
	return before != nil && before.Type == html.TextNode && numberMarks.MatchString(mark) &&
		noBase.MatchString(before.Data[max(0, len(before.Data)-enough):])
}

// linksWithin is true of a link to a place in a page.
func linksWithin(node *html.Node) bool {
	return isElement(node, "a") && strings.Contains(attributeOf(node, "href"), "#")
}
