package draw

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"strings"
)

// renderSVG puts attributes on the elements, since a style sheet would leak into
// a page that embeds the image.
func renderSVG(w io.Writer, pictures []*picture) error {
	out := bufio.NewWriter(w)
	width, height := stacked(pictures)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d"
 font-family="Helvetica, Arial, Liberation Sans, sans-serif" text-anchor="middle" stroke-linecap="square">
<rect width="100%%" height="100%%" fill="white"/>
`, width, height)
	top := 0
	for _, p := range pictures {
		for _, line := range p.paths {
			writeSVGPath(out, line, top)
		}
		for _, t := range p.texts {
			writeSVGText(out, t, top)
		}
		top += p.height
	}
	fmt.Fprintln(out, "</svg>")
	return out.Flush()
}

func writeSVGPath(out io.Writer, line path, top int) {
	fmt.Fprint(out, `<path d="`)
	writeSVGSegments(out, line, top)
	fmt.Fprintf(out, "\" fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"/>\n", pens[line.style].color, line.width())
}

func writeSVGSegments(out io.Writer, line path, top int) {
	for _, s := range line.segments {
		switch s.kind {
		case moveTo:
			fmt.Fprint(out, "M")
		case lineTo:
			fmt.Fprint(out, "L")
		case hopTo:
			fmt.Fprintf(out, "A%d %[1]d 0 0 1 ", hopRadius)
		}
		fmt.Fprint(out, s.to.x, top+s.to.y)
	}
}

func writeSVGText(out io.Writer, t text, top int) {
	pen, attributes := pens[t.style], ""
	if pen.bold {
		attributes += ` font-weight="bold"`
	}
	if t.monospace {
		attributes += ` font-family="DejaVu Sans Mono, Menlo, Consolas, monospace"`
		t.text = strings.ReplaceAll(t.text, " ", "\u00a0") // ordinary spaces would collapse
	}
	element := fmt.Sprintf(`<text x="%d" y="%d" font-size="%d" fill="%s"%s>%s</text>`,
		t.at.x, top+t.at.y, pen.size, pen.color, attributes, html.EscapeString(t.text))
	if !t.centred {
		element = `<g text-anchor="start">` + element + "</g>"
	}
	fmt.Fprintln(out, element)
}
