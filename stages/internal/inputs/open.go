package inputs

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/crossbranch/crossbranch/formats"
)

// An Opener opens one file after another. It keeps its place in an archive from
// one member to the next. The zero Opener is ready, and must be closed.
type Opener struct {
	// Visit, if not nil, is shown the bytes of each plain file that is opened.
	Visit func(File, io.ReaderAt)

	archive archive
	of      *File
}

// Open returns an input that lasts until it is closed or the next is opened.
func (o *Opener) Open(file File, options formats.ReadOptions) (*formats.Input, error) {
	if file.fault != nil {
		return nil, file.fault
	}
	if file.Archive == nil {
		return o.openPlain(file, options)
	}
	if o.of != file.Archive || o.archive.hasPassed(file.member) {
		o.Close()
		opened, err := openArchive(file.Archive.Path)
		if err != nil {
			return nil, &formats.Error{Source: file.Archive.Path, Err: err}
		}
		o.archive, o.of = opened, file.Archive
	}
	content, err := o.archive.open(file.member)
	if err != nil {
		return nil, &formats.Error{Source: file.Path, Err: err}
	}
	return formats.NewInput(content, file.Path, options)
}

func (o *Opener) openPlain(file File, options formats.ReadOptions) (*formats.Input, error) {
	if o.Visit == nil || file.Stream {
		return formats.Open(file.Path, options)
	}
	content, err := os.Open(file.Path)
	if err != nil {
		return nil, &formats.Error{Source: file.Path, Err: errors.Unwrap(err)}
	}
	o.Visit(file, content)
	return formats.FromFile(content, options)
}

// Close closes the archive that is open, if any.
func (o *Opener) Close() {
	if o.archive != nil {
		_ = o.archive.Close() // it was only read
	}
	o.archive, o.of = nil, nil
}

// CheckUnchanged returns formats.ErrChanged, with the file's name, unless the
// file or its archive is as it was when it was listed.
func (f File) CheckUnchanged() error {
	onDisk := cmp.Or(f.Archive, &f)
	if onDisk.Stream {
		return nil
	}
	if now, err := os.Stat(onDisk.Path); err != nil || !isSame(onDisk.stored, now) {
		return &formats.Error{Source: onDisk.Path, Err: formats.ErrChanged}
	}
	return nil
}

func isSame(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()) && os.SameFile(a, b)
}
