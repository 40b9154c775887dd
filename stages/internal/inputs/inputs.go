// Package inputs turns the paths that a user names into a list of files, and
// shares such a list out between shards.
package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/formats"
)

// A File is one input.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
	Stream   bool // a pipe or a terminal: it has no size, and can be read once only
}

// A Listing is what some paths hold.
type Listing struct {
	Files   []File
	Folders []string // all that were entered
	Hidden  []string // what was left out for a name that starts with a dot

	index Index
}

// An Index knows the files of some folders better than their listing does.
type Index func(folder string) (paths []string, known bool, err error)

// List finds the files of paths in the order given, and those of a folder and
// its sub-folders in natural order. Symbolic links are followed.
func List(paths []string, index Index) (Listing, error) {
	listing := Listing{index: index}
	for i, path := range paths {
		if path != formats.Stdin {
			if err := listing.add(path, nil); err != nil {
				return Listing{}, err
			}
			continue
		}
		if slices.Contains(paths[:i], formats.Stdin) {
			return Listing{}, errors.New("standard input (-) can be read only once")
		}
		listing.Files = append(listing.Files, File{Path: path, Stream: true})
	}
	return listing, nil
}

func (l *Listing) add(path string, ancestors []fs.FileInfo) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
	}
	if !info.IsDir() {
		l.Files = append(l.Files, File{Path: path, Size: info.Size(), Modified: info.ModTime(), Stream: !info.Mode().IsRegular()})
		return nil
	}
	if slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
		return fmt.Errorf("%s: a link leads back to a folder that holds it", path)
	}
	l.Folders = append(l.Folders, path)
	children, known, err := l.index(path)
	if err == nil && !known {
		children, err = l.visible(path)
	}
	if err != nil {
		return err
	}
	for _, child := range children {
		if err := l.add(child, append(ancestors, info)); err != nil {
			return err
		}
	}
	return nil
}

func (l *Listing) visible(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	var paths []string
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); strings.HasPrefix(entry.Name(), ".") {
			l.Hidden = append(l.Hidden, path)
		} else {
			paths = append(paths, path)
		}
	}
	return paths, err
}

// TotalSize returns the bytes in files, or 0 if one of them is a stream.
func TotalSize(files []File) int64 {
	var total int64
	for _, file := range files {
		if file.Stream {
			return 0
		}
		total += file.Size
	}
	return total
}
