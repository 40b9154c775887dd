package documents

import (
	"encoding/xml"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
)

// An editor makes one plain text of a TEI document that offers several: it settles
// each <choice> and <app>, and each word that has words inside it.
type editor struct {
	*sink
	yield func(xml.Token, error) bool
}

// A part is an element, or else text.
type part struct {
	xml.StartElement
	text  string
	parts []*part
}

func (p *part) is(names ...string) bool { return slices.Contains(names, p.Name.Local) }

func (p *part) find(names ...string) *part {
	if i := slices.IndexFunc(p.parts, func(inner *part) bool { return inner.is(names...) }); i >= 0 {
		return p.parts[i]
	}
	return nil
}

func (p *part) writeText(text *strings.Builder) {
	text.WriteString(p.text)
	for _, inner := range p.parts {
		inner.writeText(text)
	}
}

// hasText looks no further than into the parts that are no words.
func (p *part) hasText() bool {
	return strings.TrimSpace(p.text) != "" || slices.ContainsFunc(p.parts, func(inner *part) bool { return !inner.is("w") && inner.hasText() })
}

// edited holds back each element that must be seen whole, and yields what is read of it.
func (s *sink) edited(document tokens) tokens {
	const partBytes = 16 // the least that a part counts for
	return func(yield func(xml.Token, error) bool) {
		var open []*part
		size := 0
		for token, err := range document {
			start, _ := token.(xml.StartElement)
			if name := start.Name.Local; err != nil || len(open) == 0 && name != "choice" && name != "app" && name != "w" {
				if !yield(token, err) {
					return
				}
				continue
			}
			var next *part
			switch token := token.(type) {
			case xml.StartElement:
				next = &part{StartElement: token}
			case xml.CharData:
				next = &part{text: string(token)}
			case xml.EndElement:
				if len(open) == 1 {
					if size = 0; !(editor{s, yield}).pass(open[0], nil) {
						return
					}
				}
				open = open[:len(open)-1]
				continue
			default:
				continue
			}
			if size += partBytes + len(next.text) + attributeBytes(start); size > formats.MaxRecord {
				yield(nil, s.in.Fault(0, formats.ErrTooLarge))
				return
			}
			if len(open) > 0 {
				open[len(open)-1].parts = append(open[len(open)-1].parts, next)
			}
			if next.Name.Local != "" {
				open = append(open, next)
			}
		}
	}
}

func attributeBytes(e xml.StartElement) (size int) {
	for _, a := range e.Attr {
		size += len(a.Name.Local) + len(a.Value)
	}
	return size
}

// pass yields what is read of p, which may be in a word, and reports whether to go on.
func (e editor) pass(p, word *part) bool {
	switch {
	case p.Name.Local == "":
		return e.yield(xml.CharData(p.text), nil)
	case p.is("choice", "app", "rdgGrp"):
		return e.passReading(p, word)
	case p.is("w") && word != nil:
		e.leftOut["parts of words"]++
		return true
	case p.is("w") && !p.hasText() && p.find("w") != nil:
		return e.passParts(p, nil)
	case p.is("w"):
		word = withSpellings(p)
	}
	return e.yield(p.StartElement, nil) && e.passParts(p, word) && e.yield(p.End(), nil)
}

func (e editor) passParts(p, word *part) bool {
	return !slices.ContainsFunc(p.parts, func(inner *part) bool { return !e.pass(inner, word) })
}

// passReading takes the reading that the editor prefers, or else the first.
func (e editor) passReading(p, word *part) bool {
	readings := slices.DeleteFunc(p.parts, func(inner *part) bool { return inner.is("", "note", "wit", "witDetail") })
	if len(readings) == 0 {
		return true
	}
	if len(readings) > 1 {
		e.leftOut["other readings"] += len(readings) - 1
	}
	chosen := readings[max(0, slices.IndexFunc(readings, func(r *part) bool {
		return r.is("lem", "corr", "reg", "expan", "ex") || r.is("rdgGrp") && r.find("lem") != nil
	}))]
	if chosen.is("rdg") {
		return e.passParts(chosen, word)
	}
	return e.pass(chosen, word)
}

// withSpellings makes a word of an original and a regular spelling one that has a norm.
func withSpellings(word *part) *part {
	choice := word.find("choice")
	if choice == nil || choice.find("orig") == nil || choice.find("reg") == nil {
		return word
	}
	original := choice.find("orig")
	choice.parts = []*part{choice.find("reg")}
	var normal strings.Builder
	word.writeText(&normal)
	word.Attr = append(word.Attr, xml.Attr{Name: xml.Name{Local: "norm"}, Value: normal.String()})
	choice.parts[0] = original
	return word
}
