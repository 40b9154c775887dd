// Package env holds what surrounds one call of a command: where it logs and
// prints, how many workers it has, and which files it must not write over.
package env

import (
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/usage"
)

// An Env serves one call of a command.
type Env struct {
	Log      zerolog.Logger
	Stdout   io.Writer
	Terminal io.Writer // where a progress bar goes; if nil, progress is logged
	Workers  int

	Protected *Protected
	LastLine  *LastLine
}

// A LastLine is the terminal's, which has room for one thing at a time.
type LastLine struct{ taken atomic.Bool }

// Take reports whether the line was free. If so, the caller must Release it.
func (l *LastLine) Take() bool { return l.taken.CompareAndSwap(false, true) }

// Release frees the line.
func (l *LastLine) Release() { l.taken.Store(false) }

// IsTerminal reports whether w is a terminal.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Protected are the files and folders that are read. The zero value has none, and
// is safe for concurrent use.
type Protected struct {
	mutex sync.Mutex
	paths map[string]bool
}

// Add adds paths. Empty ones do no harm.
func (p *Protected) Add(paths ...string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.paths == nil {
		p.paths = map[string]bool{}
	}
	for _, path := range paths {
		p.paths[path] = true
	}
}

// Has reports whether file is one of the inputs, by whatever name.
func (p *Protected) Has(file os.FileInfo) bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for path := range p.paths {
		input, err := os.Stat(path)
		if path == formats.Stdin {
			input, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(input, file) {
			return true
		}
	}
	return false
}

// CheckFolder refuses a folder for results that is an input, or would become
// part of one.
func (p *Protected) CheckFolder(folder string) error {
	path := filepath.Clean(folder)
	info, err := os.Stat(path)
	for err != nil && path != filepath.Dir(path) {
		path = filepath.Dir(path)
		info, err = os.Stat(path)
	}
	if err == nil && p.Has(info) {
		return usage.Errorf("%s is, or is inside, a folder that is read: put the output elsewhere", folder)
	}
	return nil
}
