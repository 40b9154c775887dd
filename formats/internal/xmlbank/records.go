package xmlbank

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// maxNesting leaves room for the elements around and below a tree's phrases.
const maxNesting = formats.MaxDepth + 10

// A Dialect says where an XML format keeps its sentences.
type Dialect struct {
	Record string   // the element that holds one sentence
	Roots  []string // the root elements that may hold no record at all

	// Outside, if not nil, sees the start of every element that is in no record.
	Outside func(*Element)
}

// Records yields each record of in, whole, and stops at the first error. Several
// documents may follow one another.
func (d Dialect) Records(in *formats.Input) iter.Seq2[*Element, error] {
	return func(yield func(*Element, error) bool) {
		r := newRecordReader(d, in.Reader, in.Reading)
		for {
			record, err := r.next()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, in.Fault(r.line(), r.cause(err)))
				return
			}
			if !yield(record, nil) {
				return
			}
		}
	}
}

type recordReader struct {
	Dialect
	source  *meteredReader
	decoder *xml.Decoder
	version reading.Version

	open    *Element // the innermost element that has not ended
	record  *Element // the record that open is in, if any
	depth   int
	root    string // the name of the first element
	records int
	text    []byte
}

func newRecordReader(d Dialect, r *bufio.Reader, version reading.Version) *recordReader {
	source := &meteredReader{Reader: r}
	decoder := xml.NewDecoder(source)
	decoder.Entity = xml.HTMLEntity
	// An Input is decoded already, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	return &recordReader{Dialect: d, source: source, decoder: decoder, version: version}
}

// token also takes note of the entities that the document declares.
func (r *recordReader) token() (xml.Token, error) {
	token, err := r.decoder.Token()
	if doctype, ok := token.(xml.Directive); ok && bytes.Contains(doctype, []byte("<!ENTITY")) && r.version.Has(reading.Editions) {
		if r.source.entities, err = declaredIn(doctype); err == nil {
			r.decoder.Entity = r.source.entities.expanded
		}
	}
	return token, err
}

func (r *recordReader) next() (*Element, error) {
	for {
		if r.record == nil {
			r.source.used = 0
		}
		line := r.line()
		token, err := r.token()
		if errors.Is(err, io.EOF) && r.records == 0 && r.root != "" && !slices.Contains(r.Roots, r.root) {
			err = fmt.Errorf("the document is a <%s> with no <%s> in it; --from html takes the text from between any tags", r.root, r.Record)
		}
		if err != nil {
			return nil, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			err = r.start(token, line)
		case xml.CharData:
			err = r.characters(token)
		case xml.ProcInst:
			err = r.instruction(token)
		case xml.EndElement:
			if record := r.end(); record != nil {
				return record, nil
			}
		}
		if err != nil {
			return nil, err
		}
	}
}

func (r *recordReader) start(token xml.StartElement, line int) error {
	if r.depth++; r.depth > maxNesting {
		return formats.ErrTooDeep
	}
	e := &Element{Name: token.Name.Local, Line: line, Parent: r.open, attributes: token.Attr}
	if r.root == "" {
		r.root = e.Name
	}
	switch {
	case r.record != nil:
		r.open.Children = append(r.open.Children, e)
	case e.Name == r.Record:
		r.record = e
	case r.Outside != nil:
		r.Outside(e)
	}
	r.open, r.text = e, r.text[:0]
	return nil
}

func (r *recordReader) characters(text []byte) error {
	if r.record != nil {
		r.text = append(r.text, text...)
	} else if stray := bytes.Trim(text, " \t\r\n\ufeff"); r.open == nil && len(stray) > 0 {
		return fmt.Errorf("not XML: %.30q stands outside any element", stray)
	}
	return nil
}

func (r *recordReader) instruction(token xml.ProcInst) error {
	if token.Target != Instruction || r.record == nil {
		return nil
	}
	tag, err := xml.NewDecoder(strings.NewReader("<tag " + string(token.Inst) + "/>")).Token()
	if start, ok := tag.(xml.StartElement); ok {
		r.open.attributes = append(r.open.attributes, start.Attr...)
	}
	return err
}

// end closes the open element, and returns it if it is a record.
func (r *recordReader) end() *Element {
	ended := r.open
	if len(bytes.TrimSpace(r.text)) > 0 {
		ended.Text = string(r.text)
	}
	r.open, r.text = ended.Parent, r.text[:0]
	r.depth--
	if ended != r.record {
		return nil
	}
	r.record = nil
	r.records++
	return ended
}

func (r *recordReader) line() int {
	line, _ := r.decoder.InputPos()
	return line
}

// cause rewords the decoder's complaints, which have a line of their own.
func (r *recordReader) cause(err error) error {
	syntax, ok := errors.AsType[*xml.SyntaxError](err)
	switch {
	case !ok:
		return err
	case r.source.exhausted:
		return errors.New("the file is cut off in the middle of its XML")
	}
	return cmp.Or(r.source.entities.explain(syntax.Msg), errors.New("malformed XML: "+syntax.Msg))
}

// Tokens yields the tokens of in, under the limits of Records, and stops at the
// first error. A token is valid until the next.
func Tokens(in *formats.Input) iter.Seq2[xml.Token, error] {
	return func(yield func(xml.Token, error) bool) {
		r := newRecordReader(Dialect{}, in.Reader, in.Reading)
		for {
			r.source.used = 0
			token, err := r.token()
			switch token.(type) {
			case xml.StartElement:
				if r.depth++; r.depth > maxNesting {
					err = formats.ErrTooDeep
				}
			case xml.EndElement:
				r.depth--
			}
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(nil, in.Fault(r.line(), r.cause(err)))
				return
			}
			if !yield(token, nil) {
				return
			}
		}
	}
}

// A meteredReader fails once a record has used too many bytes. An xml.Decoder
// reads byte by byte.
type meteredReader struct {
	*bufio.Reader
	used      int
	exhausted bool
	entities  *entities // nil unless the document declares some
}

func (m *meteredReader) ReadByte() (byte, error) {
	if m.used++; m.used > formats.MaxRecord {
		return 0, formats.ErrTooLarge
	}
	b, err := m.Reader.ReadByte()
	if err != nil {
		m.exhausted = errors.Is(err, io.EOF)
	} else if m.entities != nil {
		var size int
		size, err = m.entities.charge(b)
		m.used += size
	}
	return b, err
}

// Opening returns the names of the first elements in head, up to limit. It is
// empty if head does not start as XML does.
func Opening(head []byte, limit int) []string {
	if !bytes.HasPrefix(bytes.TrimLeft(head, " \t\r\n\ufeff"), []byte("<")) {
		return nil
	}
	r := newRecordReader(Dialect{}, bufio.NewReader(bytes.NewReader(head)), reading.Today)
	var names []string
	for len(names) < limit {
		token, err := r.decoder.RawToken()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.StartElement:
			names = append(names, token.Name.Local)
		case xml.CharData:
			if len(names) == 0 && r.characters(token) != nil {
				return nil
			}
		}
	}
	return names
}
