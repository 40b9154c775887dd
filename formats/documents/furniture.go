package documents

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

var (
	// XHTML has these, and a parser of HTML would lose text to either.
	characterData = regexp.MustCompile(`(?s)<!\[CDATA\[.*?\]\]>`)
	emptyInline   = regexp.MustCompile(`(?i)<(span|a|sup)(\s[^<>]*)?/>`)

	pageClass  = regexp.MustCompile(`(?i)\b(page-?(break|num|number|no)|newpage)\b`)
	pageNumber = regexp.MustCompile(`(?i)^\W*((page|pg|p|seite|s|blz|bl)\W*)?(\d+\pL?|[ivxlc]+)?\W*$`)
	noteClass  = regexp.MustCompile(`(?i)\b(noteref|fnanchor|footnote-?(ref|reference|anchor))\b`)
	noteMark   = regexp.MustCompile(`^[\[(]?(\pL+ )?(\d{1,4}\pL?|\pL|[ivx]+|[*†‡]+)[\])]?$`)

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
	if !isPage && !isNote && e.Data != "sup" && !linksWithin(e) {
		return ""
	}
	const mostNodes = 12
	inside := []*html.Node{e}
	for node := range e.Descendants() {
		if inside = append(inside, node); len(inside) > mostNodes {
			return ""
		}
	}
	isRaisedLink := slices.ContainsFunc(inside, linksWithin) && slices.ContainsFunc(inside, func(n *html.Node) bool { return isElement(n, "sup") })
	switch text := textOf(e); {
	case text == "":
	case isPage && pageNumber.MatchString(text):
		return "page numbers"
	case (isNote || isRaisedLink || linksWithin(e) && text[0] == '[') && noteMark.MatchString(text):
		return "footnote marks"
	}
	return ""
}

// linksWithin is true of a link to a place in a page.
func linksWithin(node *html.Node) bool {
	return isElement(node, "a") && strings.Contains(attributeOf(node, "href"), "#")
}
