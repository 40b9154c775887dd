package index

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
)

// Folder is the name of the folder that has the index of the files beside it. Whatever
// reads a folder of tables passes over a name with a dot in front.
const Folder = ".crossbranch-index"

const extension = ".segment"

// Exists reports whether any file of a folder has been indexed.
func Exists(folder string) bool {
	info, err := os.Stat(filepath.Join(folder, Folder))
	return err == nil && info.IsDir()
}

// A Catalog says what the index of one folder holds.
type Catalog struct {
	// Faults say why some segments cannot be used.
	Faults []error

	folder   string
	stamps   *Stamps
	segments []*segment
	unusable []string
	pieces   map[string][]*Piece // by the name of their file
}

// Open reads the heads of a folder's segments, of which there may be none.
func Open(folder string, stamps *Stamps) *Catalog {
	c := &Catalog{folder: folder, stamps: stamps, pieces: map[string][]*Piece{}}
	entries, err := os.ReadDir(filepath.Join(folder, Folder))
	if err != nil && !errors.Is(err, fs.ErrNotExist) && Exists(folder) {
		c.Faults = append(c.Faults, err)
	}
	for _, entry := range entries {
		path := filepath.Join(folder, Folder, entry.Name())
		if filepath.Ext(path) != extension {
			continue
		}
		s, err := openSegment(path)
		if err != nil {
			c.Faults, c.unusable = append(c.Faults, err), append(c.unusable, path)
			continue
		}
		c.segments = append(c.segments, s)
		for _, p := range s.pieces {
			c.pieces[p.Name] = append(c.pieces[p.Name], p)
		}
	}
	return c
}

// IsEmpty reports whether it has no segment that can be used.
func (c *Catalog) IsEmpty() bool { return len(c.segments) == 0 }

// A Gap is why an index lacks the end of a file.
type Gap int

// The gaps.
const (
	NoGap      Gap = iota
	Unknown        // it has nothing of the file
	Unfinished     // or has lost a segment
	Stale          // the file has changed
	ReadOtherwise
)

// Find returns the pieces that follow each other from a file's start. Those that had bad
// sentences count only with skipBad.
func (c *Catalog) Find(key Key, skipBad bool) (chain []*Piece, gap Gap) {
	pieces := slices.Clone(c.pieces[key.Name])
	if len(pieces) == 0 {
		return nil, Unknown
	}
	if pieces = slices.DeleteFunc(pieces, func(p *Piece) bool { return !c.isCurrent(p) }); len(pieces) == 0 {
		return nil, Stale
	}
	if pieces = slices.DeleteFunc(pieces, func(p *Piece) bool { return p.Key != key || p.Skipped > 0 && !skipBad }); len(pieces) == 0 {
		return nil, ReadOtherwise
	}
	longest := map[int64]*Piece{}
	for _, p := range pieces {
		if other := longest[p.First]; (p.End > p.First || p.IsLast) && (other == nil || p.IsLast || p.End > other.End && !other.IsLast) {
			longest[p.First] = p
		}
	}
	for p := longest[0]; p != nil; p = longest[p.End] {
		if chain = append(chain, p); p.IsLast {
			return chain, NoGap
		}
	}
	return chain, Unfinished
}

func (c *Catalog) isCurrent(p *Piece) bool {
	return c.stamps.Holds(filepath.Join(c.folder, p.OnDisk), p.Stamp)
}

// Tidy removes the segments that cannot be used, reading each whole to see, and those
// whose files have all changed or gone. Where files have only been copied or touched, it
// notes their new times. The catalog is then out of date.
func (c *Catalog) Tidy() (removed int, err error) {
	for _, s := range c.segments {
		body, err := s.readBody()
		if err != nil || !slices.ContainsFunc(s.pieces, c.isCurrent) {
			c.unusable = append(c.unusable, s.path)
		} else if c.restamp(s) {
			if err := atomicfile.WriteFile(s.path, append(body, s.ending()...)); err != nil {
				return 0, err
			}
		}
	}
	for _, path := range c.unusable {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return 0, err
		}
	}
	return len(c.unusable), nil
}

func (c *Catalog) restamp(s *segment) (changed bool) {
	for _, p := range s.pieces {
		path := filepath.Join(c.folder, p.OnDisk)
		if now, err := quickStamp(path); err == nil && now != p.Stamp.quick() && c.isCurrent(p) {
			now.Checksum = p.Stamp.Checksum
			p.Stamp, changed = now, true
		}
	}
	return changed
}
