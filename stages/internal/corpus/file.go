package corpus

import (
	"errors"
	"iter"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/tree"
)

// Sentences are what a format's reader yields.
type Sentences = iter.Seq2[*tree.Sentence, error]

// sentencesOf yields what a file holds, with special formats in place of those of
// their names. If the file is not as it was listed, or does not stay so, they end in
// formats.ErrChanged.
func (c *Corpus) sentencesOf(file inputs.File, opener *inputs.Opener, options formats.ReadOptions, special ...formats.Format) Sentences {
	registry := slices.Clone(all.Formats)
	for _, format := range special {
		registry[slices.IndexFunc(registry, func(f formats.Format) bool { return f.Name == format.Name })] = format
	}
	return func(yield func(*tree.Sentence, error) bool) {
		// goesOn passes on a fault, if any, or in its place the change that explains it.
		goesOn := func(err error) bool {
			if changed := file.CheckUnchanged(); changed != nil {
				yield(nil, changed)
				return false
			}
			return err == nil || yield(nil, err)
		}
		if !goesOn(nil) {
			return
		}
		opened, err := c.open(file, opener, c.optionsFor(file, options))
		if err != nil {
			goesOn(err)
			return
		}
		defer opened.Close()
		for sentence, err := range registry.Read(opened) {
			if err == nil && !yield(sentence, nil) {
				return
			}
			if err != nil && !goesOn(err) {
				return
			}
		}
		goesOn(nil)
	}
}

// open goes on with a pipe that has been begun.
func (c *Corpus) open(file inputs.File, opener *inputs.Opener, options formats.ReadOptions) (*formats.Input, error) {
	switch {
	case !file.Stream:
	case c.streams[file.Path] != nil:
		return c.streams[file.Path], nil
	case c.tapped != nil && c.tapped.path == file.Path:
		return formats.NewInput(c.tapped, file.Path, options)
	}
	return opener.Open(file, options)
}

// takePipes gives the corpus's pipes to one reader.
func (c *Corpus) takePipes() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.drained {
		return errors.New("standard input and pipes can be read only once: store the corpus in a file")
	}
	c.drained = true
	return nil
}

// optionsFor adds those of a file's partition values that become columns.
func (c *Corpus) optionsFor(file inputs.File, options formats.ReadOptions) formats.ReadOptions {
	kept := slices.DeleteFunc(slices.Clone(file.Partition), func(field tree.Field) bool {
		return len(c.in.KeepColumns) > 0 && !slices.Contains(c.in.KeepColumns, field.Name)
	})
	options.Fields = slices.Concat(options.Fields, kept)
	return options
}
