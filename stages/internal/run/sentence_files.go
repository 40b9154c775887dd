package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/internal/ids"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
)

// draftFolder holds the files until all are written. Readers pass over its name.
const draftFolder = ".unfinished"

// writeSentenceFiles gives each sentence a file that is named after its id, as
// the Alpino treebank does.
func (a *active[T]) writeSentenceFiles(ctx context.Context) error {
	draft := filepath.Join(a.Output.Path, draftFolder)
	if err := a.prepareFolder(draft); err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	var (
		total dataset.Tally
		words int64
		namer ids.Namer
		names fileNames
	)
	start := time.Now()
	err := pipeline.Run(ctx, a.allOutcomes(), pipeline.ForEach(func(o outcome[T]) error {
		total.Add(o.tally)
		words += o.words
		for i, s := range a.Layout.sentences(o.results) {
			s.ID = namer.Name(s)
			if err := a.writeOne(filepath.Join(draft, names.next(s.ID)+".xml"), o.results[i]); err != nil {
				return err
			}
		}
		return nil
	}))
	if err == nil {
		err = moveAll(draft, a.Output.Path)
	}
	if err == nil {
		a.summarise(total, words, time.Since(start))
	}
	return err
}

func (a *active[T]) prepareFolder(draft string) error {
	if err := (Folder{Env: a.env, Path: a.Output.Path}).Make(); err != nil {
		return err
	}
	entries, err := os.ReadDir(a.Output.Path)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return usage.Errorf("%s holds %s: choose a new or empty folder", a.Output.Path, entry.Name())
		}
	}
	if err := os.RemoveAll(draft); err != nil { // of a run that was killed
		return err
	}
	return os.Mkdir(draft, 0o777)
}

func (a *active[T]) writeOne(path string, result T) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	w, err := a.Layout.NewWriter(file, a.Output.WriteOptions)
	if err == nil {
		err = errors.Join(w.Write(result), w.Close())
	}
	return errors.Join(err, file.Close())
}

func moveAll(from, to string) error {
	entries, err := os.ReadDir(from)
	for i := 0; err == nil && i < len(entries); i++ {
		err = os.Rename(filepath.Join(from, entries[i].Name()), filepath.Join(to, entries[i].Name()))
	}
	if err != nil {
		return fmt.Errorf("%s is not whole: %w", to, err)
	}
	return nil
}

// fileNames makes of ids names that any system takes, that are not hidden, and
// that differ even where letter case does not count.
type fileNames struct {
	taken ids.Set
	given int
	shape string // of the first name
}

var (
	notInFileName = regexp.MustCompile(`^[._]|[^\pL\pN.,_-]`)
	separators    = strings.NewReplacer(".", "_", "-", "_")
)

func (f *fileNames) next(id string) string {
	const longest = 200 // bytes
	f.given++
	name := notInFileName.ReplaceAllString(id, "-")
	name = strings.ToValidUTF8(name[:min(len(name), longest)], "")
	// disco-dop sorts names part by part, and fails where a number meets a word.
	switch f.shape = cmp.Or(f.shape, shapeOf(name)); {
	case shapeOf(name) == f.shape:
	case f.shape[0] == '0':
		name = strconv.Itoa(f.given) + "-" + separators.Replace(name)
	default:
		name = "s" + separators.Replace(name)
	}
	for !f.taken.Add(strings.ToLower(name)) {
		name += "-" + strconv.Itoa(f.given)
	}
	return name
}

// shapeOf has a 0 for each part of a name that is a number, and an a for any other.
func shapeOf(name string) string {
	var shape []byte
	for part := range strings.SplitSeq(strings.ReplaceAll(name, ".", "-"), "-") {
		if part != "" && strings.Trim(part, "0123456789") == "" {
			shape = append(shape, '0')
		} else {
			shape = append(shape, 'a')
		}
	}
	return string(shape)
}
