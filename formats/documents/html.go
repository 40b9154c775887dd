package documents

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// HTML is a web page.
var HTML = format(formats.Format{
	Name:       "html",
	Extensions: []string{".html", ".htm", ".xhtml"},
	Recognise:  pageStart.Match,
	Likely:     fragmentStart.Match,
}, extractPage)

var (
	pageStart     = regexp.MustCompile(`(?is)^\s*(<\?xml[^>]*>\s*|<!--.*?-->\s*)*<(!doctype\s+html|html[\s>])`)
	fragmentStart = regexp.MustCompile(`(?is)^\s*(<!--.*?-->\s*)*<(head|body|meta|title|div|p|h[1-6]|article|section|main|ul|table)[\s>]`)

	blocks = setOf(`address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption
		figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre section summary table td th tr ul`)

	// unseen are the elements whose text a reader of the page does not read.
	unseen = setOf("head title script style template noscript iframe object canvas audio video svg math rp rt select datalist textarea button")
)

// maxPage bounds HTML and Markdown, which are held in memory whole.
const maxPage = formats.MaxRecord

var errPage = errors.New("is larger than the limit of 16 MiB for one page; cut it into its documents")

func readPage(in *formats.Input) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(in.Reader, maxPage+1))
	if err == nil && len(data) > maxPage {
		err = errPage
	}
	if err != nil {
		return nil, in.Fault(0, err)
	}
	return data, nil
}

// emptyElement matches XHTML's <script/>, which in HTML would hide all that follows.
var emptyElement = regexp.MustCompile(`(?i)<(script|style|title|textarea|iframe)(\s[^<>]*)?/>`)

func (s *sink) parsePage(data []byte) (*html.Node, error) {
	if s.has(reading.PageFurniture) {
		data = asHTML(data)
	}
	page, err := html.Parse(bytes.NewReader(emptyElement.ReplaceAll(data, nil)))
	if err != nil {
		return nil, s.in.Fault(0, err)
	}
	if s.has(reading.PageFurniture) {
		s.removeFurniture(page)
	}
	return page, nil
}

func extractPage(in *formats.Input, s *sink) error {
	data, err := readPage(in)
	if err != nil {
		return err
	}
	page, err := s.parsePage(data)
	if err != nil {
		return err
	}
	var title, url, author, date string
	for node := range page.Descendants() {
		name := strings.ToLower(cmp.Or(attributeOf(node, "name"), attributeOf(node, "property")))
		switch {
		case isElement(node, "title") && node.FirstChild != nil:
			title = cmp.Or(title, tidy(node.FirstChild.Data))
		case isElement(node, "link") && attributeOf(node, "rel") == "canonical":
			url = attributeOf(node, "href")
		case isElement(node, "meta") && name == "author":
			author = attributeOf(node, "content")
		case isElement(node, "meta") && (name == "date" || name == "article:published_time"):
			date = attributeOf(node, "content")
		}
	}
	s.open(s.fileID(), attribute{"title", title}, attribute{"author", author}, attribute{"date", date}, attribute{"url", url})
	s.walk(page)
	return nil
}

func isElement(node *html.Node, name string) bool {
	return node != nil && node.Type == html.ElementNode && node.Data == name && node.Namespace == ""
}

func attributeOf(node *html.Node, name string) string {
	if i := slices.IndexFunc(node.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return node.Attr[i].Val
	}
	return ""
}

// walk writes the text that a browser shows of a node.
func (s *sink) walk(node *html.Node) {
	role := attributeOf(node, "role")
	switch {
	case s.stopped, node.Type == html.CommentNode:
	case node.Type == html.TextNode:
		s.write(node.Data)
	case unseen[node.Data] && node.Type == html.ElementNode, role == "doc-noteref", role == "doc-backlink":
	case isHidden(node):
		s.leftOut["hidden elements"]++
	case isElement(node, "nav"), role == "navigation":
		s.endParagraph()
		s.leftOut["menus"]++
	case isElement(node, "pre") && isElement(node.FirstChild, "code"):
		s.endParagraph()
		s.leftOut["blocks of code"]++
	case isElement(node, "br") && followsBreak(node):
		s.endParagraph()
	case isElement(node, "br"):
		s.write(" ")
	default:
		s.walkChildren(node)
	}
}

func (s *sink) walkChildren(node *html.Node) {
	if blocks[node.Data] {
		s.endParagraph()
		defer s.endParagraph()
	}
	for child := range node.ChildNodes() {
		s.walk(child)
	}
}

func isHidden(node *html.Node) bool {
	return slices.ContainsFunc(node.Attr, func(a html.Attribute) bool {
		return a.Key == "hidden" || a.Key == "style" && strings.Contains(strings.ReplaceAll(a.Val, " ", ""), "display:none")
	})
}

func followsBreak(node *html.Node) bool {
	before := node.PrevSibling
	if before != nil && before.Type == html.TextNode && strings.TrimSpace(before.Data) == "" {
		before = before.PrevSibling
	}
	return isElement(before, "br")
}
