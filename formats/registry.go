package formats

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// A Registry is the formats to choose from. Of two that both fit an input or
// an extension, the earlier is taken.
type Registry []Format

// ErrUnrecognised is the cause of the error for text that no format claims, in
// a Registry without raw text.
var ErrUnrecognised = errors.New("is in no known format; name one with --from")

// fallback names the format of text that nothing else claims.
const fallback = "text"

// Named returns the format with the given name.
func (r Registry) Named(name string) (Format, error) {
	if format, ok := r.find(func(f Format) bool { return strings.EqualFold(f.Name, name) }); ok {
		return format, nil
	}
	return Format{}, fmt.Errorf("unknown format %q; the formats are %s", name, strings.Join(r.Names(), ", "))
}

// Names lists the formats' names.
func (r Registry) Names() []string {
	names := make([]string, len(r))
	for i, format := range r {
		names[i] = format.Name
	}
	return names
}

// ForOutput returns the format to write: the one named to or, if that is
// empty, the one that the extension of path stands for, before any .gz.
func (r Registry) ForOutput(path, to string) (Format, error) {
	if to != "" {
		format, err := r.Named(to)
		if err == nil && format.NewWriter == nil {
			return Format{}, fmt.Errorf("the %s format is read but not written", format.Name)
		}
		return format, err
	}
	writable := slices.DeleteFunc(slices.Clone(r), func(f Format) bool { return f.NewWriter == nil })
	if format, ok := writable.byExtension(path); ok {
		return format, nil
	}
	return Format{}, fmt.Errorf("%s: the extension names no format to write; choose with --to from %s",
		path, strings.Join(writable.Names(), ", "))
}

func (r Registry) find(fits func(Format) bool) (Format, bool) {
	if i := slices.IndexFunc(r, fits); i >= 0 {
		return r[i], true
	}
	return Format{}, false
}

func (r Registry) byExtension(path string) (Format, bool) {
	extension, _ := splitExtension(path)
	return r.find(func(f Format) bool { return slices.Contains(f.Extensions, extension) })
}

func (r Registry) byContent(head []byte, binary bool) (Format, bool) {
	return r.find(func(f Format) bool { return f.Binary == binary && f.Recognise != nil && f.Recognise(head) })
}

// Detect returns the format of a newly opened input, and decodes the input if
// that format is text. The first that applies decides: in.From, the content,
// the extension. What is left is raw text.
func (r Registry) Detect(in *Input) (Format, error) {
	if in.From == "" {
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
	if err = in.DecodeText(); err == nil && in.file != nil {
		in.buffered(headSize) // a reader sees as much of a file with a named format as without
	}
	return format, err
}

func (r Registry) recognise(in *Input) (Format, error) {
	// A binary stream may come batch by batch, so wait for little of it.
	if format, ok := r.byContent(in.buffered(magicSize), true); ok {
		return format, nil
	}
	if err := refuseForeign(in.buffered(headSize)); err != nil {
		return Format{}, in.Fault(0, err)
	}
	if err := in.DecodeText(); err != nil {
		return Format{}, err
	}
	head := in.buffered(headSize)
	if format, ok := r.byContent(head, false); ok {
		return format, nil
	}
	return r.guess(in, head)
}

// guess chooses a format for text whose content does not name one.
func (r Registry) guess(in *Input, head []byte) (Format, error) {
	format, known := r.byExtension(in.Name)
	if known && format.Binary {
		return format, in.Fault(0, fmt.Errorf("does not start as %s does, whatever its name says", format.Name))
	}
	if err := refuseNonText(in.Name, head); err != nil {
		return format, in.Fault(0, err)
	}
	if !known {
		var err error
		if format, err = r.Named(fallback); err != nil {
			return format, in.Fault(0, ErrUnrecognised)
		}
	}
	other, ok := r.find(func(f Format) bool { return f.Resembles != nil && f.Resembles(head) })
	if ok && format.Name == fallback {
		in.Notice(0, fmt.Sprintf("is read as raw text, but looks like %s; if it is, pass --from %[1]s", other.Name))
	}
	return format, nil
}

// Read yields the sentences of a newly opened input. It fills in Source,
// Number and ID where the format does not store them; a bad sentence uses up a
// number. Reading goes on after an error that Skippable accepts.
func (r Registry) Read(in *Input) iter.Seq2[*tree.Sentence, error] {
	return func(yield func(*tree.Sentence, error) bool) {
		sentences, err := r.start(in)
		if err != nil {
			yield(nil, err)
			return
		}
		var number int64
		for sentence, err := range sentences {
			if err == nil {
				identify(sentence, in.Name, number)
			} else if !errors.As(err, new(*Error)) {
				err = in.Fault(0, err)
			}
			if !yield(sentence, err) || err != nil && !Skippable(err) {
				return
			}
			number++
		}
		if number == 0 {
			in.Notice(0, "has no sentences")
		}
	}
}

func (r Registry) start(in *Input) (iter.Seq2[*tree.Sentence, error], error) {
	if _, err := in.Reader.Peek(1); errors.Is(err, io.EOF) {
		return func(func(*tree.Sentence, error) bool) {}, nil
	} else if err != nil {
		return nil, in.Fault(0, err)
	}
	format, err := r.Detect(in)
	if err != nil {
		return nil, err
	}
	if format.Read == nil {
		return nil, in.Fault(0, fmt.Errorf("the %s format is written but not read", format.Name))
	}
	return format.Read(in), nil
}

func identify(sentence *tree.Sentence, source string, number int64) {
	if sentence.Source == "" {
		sentence.Source, sentence.Number = source, number
	}
	if sentence.ID == "" {
		sentence.ID = strconv.FormatInt(sentence.Number+1, 10)
	}
}
