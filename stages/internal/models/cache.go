package models

import (
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/parser"
)

// cached is enough for a corpus in three languages, and keeps a loop over many
// model files from filling memory.
const cached = 4

// A Cache keeps the models that were last used, and is safe for concurrent use.
// A nil Cache keeps none.
type Cache struct {
	mutex   sync.Mutex
	entries []loaded // the latest first
}

type loaded struct {
	name  string
	file  fs.FileInfo // nil for a model of the set
	data  *byte       // the start of one of the set
	model *parser.Model
}

// Load is like [Set.Load]. A file that has changed is read again.
func (c *Cache) Load(s Set, name string) (*parser.Model, error) {
	if s.Means(name) {
		return c.Decode(s, name)
	}
	file, err := os.Stat(name)
	if err != nil || !file.Mode().IsRegular() {
		return s.Load(name)
	}
	return c.get(loaded{name: name, file: file}, s.Load)
}

// Decode is like [Set.Decode].
func (c *Cache) Decode(s Set, name string) (*parser.Model, error) {
	if len(s[name]) == 0 {
		return s.Decode(name)
	}
	return c.get(loaded{name: name, data: &s[name][0]}, s.Decode)
}

func (c *Cache) get(wanted loaded, load func(name string) (*parser.Model, error)) (_ *parser.Model, err error) {
	if c == nil {
		return load(wanted.name)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if i := slices.IndexFunc(c.entries, wanted.is); i >= 0 {
		wanted = c.entries[i]
		c.entries = slices.Delete(c.entries, i, i+1)
	} else if wanted.model, err = load(wanted.name); err != nil {
		return nil, err
	}
	c.entries = append([]loaded{wanted}, c.entries[:min(len(c.entries), cached-1)]...)
	return wanted.model, nil
}

func (e loaded) is(other loaded) bool {
	if e.file == nil || other.file == nil {
		return e.file == other.file && e.name == other.name && e.data == other.data
	}
	return os.SameFile(e.file, other.file) && e.file.Size() == other.file.Size() && e.file.ModTime().Equal(other.file.ModTime())
}

// A Shelf is a set of models that each load once.
type Shelf struct {
	Set   Set
	Cache *Cache // may be nil
}

// Load is like [Set.Load].
func (s Shelf) Load(name string) (*parser.Model, error) { return s.Cache.Load(s.Set, name) }

// Decode is like [Set.Decode].
func (s Shelf) Decode(name string) (*parser.Model, error) { return s.Cache.Decode(s.Set, name) }
