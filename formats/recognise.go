package formats

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// ErrUnrecognised is the cause of the error for text that no format claims, in
// a Registry without raw text.
var ErrUnrecognised = errors.New("is in no known format; name one with --from")

// LinesFormat names raw text with a sentence on each line. With a text column, it
// says so of a table's documents, and the table's own format is recognised.
const LinesFormat = "lines"

// The formats of text that nothing else claims, without and with a column named.
const (
	fallback      = "text"
	tableFallback = "csv"
)

// Detect returns the format of a newly opened input, and decodes the input if
// that format is text. The first that applies decides: in.From, content that is
// plain to see, the extension, a text column's name, content that is likely.
// What is left is raw text.
func (r Registry) Detect(in *Input) (Format, error) {
	r = r.asOf(in.Reading)
	if in.From == "" || in.From == LinesFormat && in.TextColumn != "" {
		return r.recognise(in)
	}
	format, err := r.Named(in.From)
	if err != nil || format.Binary {
		return format, err
	}
	head := in.buffered(magicSize)
	if other, ok := r.byContent(head, true); ok {
		return format, in.Fault(0, fmt.Errorf("looks like %s, not %s", other.Name, format.Name))
	}
	if err := refuseForeign(head); err != nil {
		return format, in.Fault(0, err)
	}
	if err = in.DecodeText(); err == nil && in.pipe == nil && in.file != nil {
		in.Head() // a reader sees as much of a file with a named format as without
	}
	return format, err
}

func (r Registry) byContent(head []byte, binary bool) (Format, bool) {
	return r.find(func(f Format) bool { return f.Binary == binary && f.Recognise != nil && f.Recognise(head) })
}

// unsettled matches a start that says too little: the opening lines of XML,
// CoNLL-U, export, brackets, subtitles, Markdown or a table.
var unsettled = regexp.MustCompile(`^\s*(|<(?s:.*)|((# |%%|\*x\*).*\s*)+|\([^)]*|\d+|---\s(?s:.*)|.*\t.*|\S+[,;]\S+)\s*$`)

// maxUnsettled is after how many bytes a pipe that pauses is judged in any case.
const maxUnsettled = 4096

func (r Registry) recognise(in *Input) (Format, error) {
	// A binary stream may come batch by batch, so wait for little of it.
	if format, ok := r.byContent(in.buffered(magicSize), true); ok {
		return format, nil
	}
	if format, ok := r.byContent(in.Head(), true); ok {
		return format, nil
	}
	if err := refuseForeign(in.Head()); err != nil {
		return Format{}, in.Fault(0, err)
	}
	if err := in.DecodeText(); err != nil {
		return Format{}, err
	}
	for {
		head := in.Head()
		if tcfStart.Match(head) && in.Reading.Has(reading.MoreFormats) {
			return Format{}, in.Fault(0, errTCF)
		}
		if format, ok := r.byContent(head, false); ok {
			return format, nil
		}
		if in.pipe == nil || len(head) > maxUnsettled || !unsettled.Match(head) || !in.await() {
			return r.guess(in, in.Head())
		}
	}
}

// guess chooses a format for text whose content does not name one.
func (r Registry) guess(in *Input, head []byte) (Format, error) {
	format, known := r.byExtension(in.Name)
	if known && format.Binary {
		return format, in.Fault(0, fmt.Errorf("does not start as %s does, whatever its name says", format.Name))
	}
	if err := refuseNonText(head); err != nil {
		return format, in.Fault(0, err)
	}
	if known && format.Name != fallback {
		return format, nil
	}
	if table, err := r.Named(tableFallback); err == nil && in.TextColumn != "" {
		return table, nil
	}
	if likely, ok := r.find(func(f Format) bool { return f.Likely != nil && f.Likely(head) }); ok {
		in.Notice(0, fmt.Sprintf("looks like %s, and is read so; if it is prose, pass --from %s", likely.Name, fallback))
		return likely, nil
	}
	format, err := r.Named(fallback)
	if err != nil {
		return format, in.Fault(0, ErrUnrecognised)
	}
	if doubt := r.doubt(head); doubt != "" {
		in.Notice(0, "is read as raw text, but looks like "+doubt)
	}
	return format, nil
}

// doubt says what else than prose a text may be, and what to do if it is.
func (r Registry) doubt(head []byte) string {
	if other, ok := r.find(func(f Format) bool { return f.Resembles != nil && f.Resembles(head) }); ok {
		return fmt.Sprintf("%s; if it is, pass --from %[1]s", other.Name)
	}
	return lookalike(head)
}
