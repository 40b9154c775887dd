package formats

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/crossbranch/crossbranch/internal/spell"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// headSize is how much of an input's start decides its format and encoding.
const headSize = 64 << 10

// Open opens a file, or standard input, and undoes its compression. The bytes
// are not yet decoded: see DecodeText. The caller closes the Input.
func Open(path string, options ReadOptions) (*Input, error) {
	if path == Stdin && options.Stdin != nil {
		return NewInput(options.Stdin, path, options)
	}
	if path == Stdin {
		return NewInput(os.Stdin, path, options)
	}
	file, err := os.Open(path)
	if err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok {
			err = failure.Err // the path is named once
		}
		return nil, &Error{Source: path, Err: err}
	}
	return FromFile(file, options)
}

func openFile(file *os.File, options ReadOptions) (*Input, error) {
	in := &Input{Name: spell.Bytes(file.Name()), ReadOptions: options}
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, in.Fault(0, err)
	case info.IsDir():
		return nil, in.Fault(0, errors.New("is a folder, where a file is needed"))
	case info.Mode().IsRegular():
		steady := steadyFile{file, info}
		in.Random = io.NewSectionReader(steady, 0, info.Size())
		return in, in.decompress(steady)
	}
	return in, in.decompress(file)
}

// NewInput is like Open for bytes that come from r, which Close leaves open.
// A reader that stands for a pipe can say so with a method IsPipe() bool.
func NewInput(r io.Reader, name string, options ReadOptions) (*Input, error) {
	in := &Input{Name: spell.Bytes(name), ReadOptions: options}
	if err := in.decompress(r); err != nil {
		return nil, err
	}
	return in, nil
}

// Close closes the file that Open opened, and gives notice of any bytes that
// DecodeText had to replace.
func (in *Input) Close() error {
	if in.replaced > 0 {
		in.Notice(in.firstReplaced, fmt.Sprintf("bytes that are not UTF-8, from this line on, replaced by U+FFFD: %d", in.replaced))
	}
	if in.file == nil {
		return nil
	}
	file := in.file
	in.file = nil
	return file.Close()
}

func (in *Input) setReader(r io.Reader) {
	if in.pipe != nil && in.Reader != nil {
		in.layers = append(in.layers, in.Reader.Buffered)
	}
	in.Reader = bufio.NewReaderSize(&stickyReader{source: r}, headSize)
}

// A stickyReader repeats its first error, which a look ahead would otherwise
// use up.
type stickyReader struct {
	source io.Reader
	err    error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.source.Read(p)
	}
	return n, s.err
}

type progressReader struct {
	source io.Reader
	report func(bytes int64)
}

func (p progressReader) Read(buffer []byte) (int, error) {
	n, err := p.source.Read(buffer)
	p.report(int64(n))
	return n, err
}

// Spool makes in.Random available for a pipe or a compressed file, by copying
// its bytes to a temporary file. That lasts until Close.
func (in *Input) Spool() error {
	if in.Random != nil {
		return nil
	}
	file, err := os.CreateTemp("", "crossbranch-*")
	if err != nil {
		return in.Fault(0, err)
	}
	// Where an open file can lose its name, not even a crash leaves it behind.
	spool := temporaryFile{file, os.Remove(file.Name()) != nil}
	size, err := io.Copy(file, in.Reader)
	if err = errors.Join(err, in.Close()); err != nil {
		return in.Fault(0, errors.Join(err, spool.Close()))
	}
	in.file, in.pipe, in.Progress = spool, nil, nil // every byte has been reported
	in.Random = io.NewSectionReader(file, 0, size)
	in.setReader(io.NewSectionReader(file, 0, size))
	return nil
}

type temporaryFile struct {
	file  *os.File
	named bool
}

func (t temporaryFile) Close() error {
	err := t.file.Close()
	if t.named {
		err = errors.Join(err, os.Remove(t.file.Name()))
	}
	return err
}

// LookAhead calls look, and then puts back what it has read of in.Reader.
func (in *Input) LookAhead(look func() error) error {
	rest, layers := in.Reader, in.layers
	var seen bytes.Buffer
	in.setReader(io.TeeReader(rest, &seen))
	err := look()
	in.Reader, in.layers = rest, layers
	in.layers = append(in.layers, seen.Len)
	in.setReader(io.MultiReader(&seen, rest))
	return err
}
