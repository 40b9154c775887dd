package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// A File is one input.
type File struct {
	Path     string // for a member of an archive, as if that were a folder
	Size     int64
	Modified time.Time
	Stream   bool // a pipe or a terminal: it has no size, and can be read once only

	// Partition has the values that the folders above the file give it, as year=2020 does.
	Partition []tree.Field

	Archive *File // that it is in, if any
	member  int   // its place there

	stored fs.FileInfo // of a file on disk
	fault  error       // why an archive could not be listed from here on
}

// A Listing is what some paths hold.
type Listing struct {
	Files   []File
	Folders []string // all that were entered

	// What folders and archives hold that is not corpus: by its name a side file,
	// which users need hardly hear of, or else a stray.
	Side, Strays []string

	rule  Rule
	index Index
}

// An Index knows the files of some folders better than their listing does.
type Index func(folder string) (paths []string, known bool, err error)

// List finds the files of paths in the order given, and those of a folder and
// its sub-folders in natural order. Symbolic links are followed.
func List(paths []string, rule Rule, index Index) (Listing, error) {
	if err := rule.check(); err != nil {
		return Listing{}, err
	}
	listing := Listing{rule: rule, index: index}
	for i, path := range paths {
		if path != formats.Stdin {
			if err := listing.add(path, nil, nil); err != nil {
				return Listing{}, err
			}
			continue
		}
		if slices.Contains(paths[:i], formats.Stdin) {
			return Listing{}, errors.New("standard input (-) can be read only once")
		}
		listing.Files = append(listing.Files, File{Path: path, Stream: true})
	}
	typePartitions(listing.Files)
	return listing, nil
}

// add takes a path and its names from the folder that the user named on.
func (l *Listing) add(path string, names []string, ancestors []fs.FileInfo) error {
	info, err := os.Stat(path)
	if err != nil {
		return &formats.Error{Source: path, Err: errors.Unwrap(err)}
	}
	if info.IsDir() {
		return l.addFolder(path, info, names, ancestors)
	}
	file := File{Path: path, Size: info.Size(), Modified: info.ModTime(), Stream: !info.Mode().IsRegular(), stored: info}
	switch {
	case !l.rule.Reading.Has(reading.FolderRules):
		l.Files = append(l.Files, file)
	case IsArchive(path) && !file.Stream:
		l.addArchive(file, names)
	case len(names) == 0 || l.admits(file, names):
		file.Partition = partitionOf(names)
		l.Files = append(l.Files, file)
	}
	return nil
}

func (l *Listing) addFolder(path string, info fs.FileInfo, names []string, ancestors []fs.FileInfo) error {
	if slices.ContainsFunc(ancestors, func(ancestor fs.FileInfo) bool { return os.SameFile(ancestor, info) }) {
		return fmt.Errorf("%s: a link leads back to a folder that holds it", path)
	}
	l.Folders, ancestors = append(l.Folders, path), append(ancestors, info)
	parts, known, err := l.index(path)
	for i := 0; err == nil && i < len(parts); i++ {
		err = l.add(parts[i], nil, ancestors)
	}
	if known || err != nil {
		return err
	}
	entries, err := os.ReadDir(path)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return compareNatural(a.Name(), b.Name()) })
	for i := 0; err == nil && i < len(entries); i++ {
		child, below := filepath.Join(path, entries[i].Name()), append(slices.Clip(names), entries[i].Name())
		if l.enters(child, below) {
			err = l.add(child, below, ancestors)
		}
	}
	return err
}

// enters applies the part of the rule that holds for folders and files alike.
func (l *Listing) enters(path string, names []string) bool {
	isClosed := l.rule.closes(names)
	if isClosed {
		l.Side = append(l.Side, path)
	}
	return !isClosed
}

// admits applies the rest, to a file.
func (l *Listing) admits(file File, names []string) bool {
	switch l.rule.judge(file, names) {
	case side:
		l.Side = append(l.Side, file.Path)
	case stray:
		l.Strays = append(l.Strays, file.Path)
	default:
		return true
	}
	return false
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
