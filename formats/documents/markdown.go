package documents

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	goldmarkhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"github.com/crossbranch/crossbranch/formats"
)

// Markdown is CommonMark, with GitHub's tables and footnotes and with front matter.
var Markdown = format(formats.Format{
	Name:       "markdown",
	Extensions: []string{".md", ".markdown", ".qmd", ".rmd"},
	Likely:     frontMatter.Match,
	Resembles:  resemblesMarkdown,
}, extractMarkdown)

var (
	markdownLine = regexp.MustCompile("(?m)^#{1,6} \\S|^```|\\]\\((https?:|\\.?/)|\\*\\*\\pL[^*\n]*\\*\\*")

	// slowLine matches what takes the parser time that grows with its square.
	slowLine = regexp.MustCompile(`(?m)^[>*+\d. \t-]{1000}`)
)

func resemblesMarkdown(head []byte) bool {
	head = head[:min(len(head), 8<<10)]
	return bytes.ContainsAny(head, "#`]*") && markdownLine.Match(head)
}

// The parser's time can grow with the square of these.
const (
	maxMarkdownBlock = 256 << 10 // bytes between two empty lines
	maxTableCells    = 200_000   // short rows are filled up
	maxLinksOnLine   = 500
)

// extractMarkdown reads the page that the Markdown stands for.
func extractMarkdown(in *formats.Input, s *sink) error {
	data, err := readPage(in)
	if err != nil {
		return err
	}
	data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	if err := checkMarkdown(in, data); err != nil {
		return err
	}
	settings, data := s.takeFrontMatter(data)
	var rendered bytes.Buffer
	converter := goldmark.New(
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.TaskList, extension.Footnote),
		goldmark.WithRendererOptions(goldmarkhtml.WithUnsafe())) // the HTML is only read for its text
	if err := converter.Convert(data, &rendered); err != nil {
		return in.Fault(0, err)
	}
	page, err := s.parsePage(rendered.Bytes())
	if err != nil {
		return err
	}
	var tables []*html.Node
	for node := range page.Descendants() {
		if isElement(node, "h1") && settings[0].value == "" {
			settings[0].value = textOf(node)
		} else if isElement(node, "table") {
			tables = append(tables, node)
		}
	}
	for _, table := range tables {
		table.Parent.RemoveChild(table)
		s.leftOut["tables"]++
	}
	s.openWith(settings)
	s.walk(page)
	return nil
}

func checkMarkdown(in *formats.Input, data []byte) error {
	var block struct{ bytes, lines, columns int } // since the latest empty line
	number := 0
	for line := range bytes.Lines(data) {
		number++
		block.bytes, block.lines = block.bytes+len(line), block.lines+1
		block.columns = max(block.columns, bytes.Count(line, []byte("|")))
		switch {
		case len(bytes.TrimSpace(line)) == 0:
			block.bytes, block.lines, block.columns = 0, 0, 0
		case block.lines*block.columns > maxTableCells:
			return in.Fault(number, fmt.Errorf("the table has more than the limit of %d cells", maxTableCells))
		case len(line) >= formats.MaxDepth && slowLine.Match(line):
			return in.Fault(number, formats.ErrTooDeep)
		case bytes.Count(line, []byte("](")) > maxLinksOnLine:
			return in.Fault(number, fmt.Errorf("the line has more than the limit of %d links", maxLinksOnLine))
		case block.bytes > maxMarkdownBlock:
			return in.Fault(number, fmt.Errorf("no empty line comes within the limit of %d KiB; if this is prose, pass --from text", maxMarkdownBlock>>10))
		}
	}
	return nil
}

func textOf(element *html.Node) string {
	var text strings.Builder
	for node := range element.Descendants() {
		if node.Type == html.TextNode {
			text.WriteString(node.Data)
		}
	}
	return tidy(text.String())
}
