// Package corrections keeps corrected trees in a treebank of their own.
//
// The file is in NEGRA's export format, so that any tool reads it. Each sentence's
// comment has the version, and says which sentence of the corpus it corrects:
//
//	#BOS 1 %% {"correction":1,"source":"novel.txt","sentence":41,"id":"42"}
package corrections

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/export"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
	"github.com/crossbranch/crossbranch/workbench/internal/edit"
	"github.com/crossbranch/crossbranch/workbench/internal/lock"
)

const version = 1

// An Origin is the sentence of a corpus that a tree corrects.
type Origin struct {
	Version int    `json:"correction"` // 0 for a tree that someone has added to the file
	Source  string `json:"source"`
	Number  int64  `json:"sentence"`
	ID      string `json:"id"`
}

// A Correction is one tree of the file.
type Correction struct {
	Origin Origin
	Tree   *tree.Sentence
}

// Corrects reports whether c is of s. Folders do not count, since a corpus may move.
func (c Correction) Corrects(s *tree.Sentence) bool {
	name := func(source string) string { return path.Base(strings.ReplaceAll(source, `\`, "/")) }
	return c.Origin.Version > 0 && c.Origin.Number == s.Number && name(c.Origin.Source) == name(s.Source) &&
		slices.EqualFunc(c.Tree.Words, s.Words, func(a, b tree.Word) bool { return a.Form == b.Form })
}

// Revision differs between corrections that differ. It is empty for no correction.
func (c Correction) Revision() string {
	if c.Tree == nil {
		return ""
	}
	data, _ := edit.New(c.Tree).MarshalJSON() // of strings and numbers
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// A File is the path of a file of corrections, which need not exist yet.
type File string

// Read returns the corrections in the order in which they were first saved.
func (f File) Read() (list []Correction, err error) {
	for s, err := range all.Read(string(f), formats.ReadOptions{From: export.Format.Name}) {
		if errors.Is(err, fs.ErrNotExist) {
			break
		} else if err != nil {
			return nil, err
		}
		c := Correction{Tree: s}
		if strings.HasPrefix(s.Comment, `{"correction"`) {
			err = json.NewDecoder(strings.NewReader(s.Comment)).Decode(&c.Origin)
		}
		if c.Origin.Version > version {
			err = errors.New("it is of a later format than this crossbranch reads: get a newer one")
		}
		if err != nil {
			return nil, &formats.Error{Source: string(f), ID: s.ID, Err: fmt.Errorf("the comment that says what it corrects: %w", err)}
		}
		list = append(list, c)
	}
	return list, nil
}

// Find returns the correction of a sentence, or the zero value.
func (f File) Find(s *tree.Sentence) (Correction, error) {
	list, err := f.Read()
	if i := slices.IndexFunc(list, func(c Correction) bool { return c.Corrects(s) }); i >= 0 {
		return list[i], nil
	}
	return Correction{}, err
}

// ErrOvertaken is the error for a change to a correction that is no longer the latest.
var ErrOvertaken = errors.New("this sentence was saved in another tab or by someone else meanwhile, so your tree is not saved")

// Save makes corrected the correction of a sentence, in place of the one with that revision.
// If corrected is nil, it removes that one. It returns once the whole file is on disk.
func (f File) Save(ctx context.Context, of, corrected *tree.Sentence, revision string) (saved Correction, err error) {
	origin := Origin{version, of.Source, of.Number, of.ID}
	if corrected != nil && !(Correction{origin, corrected}).Corrects(of) {
		return saved, errors.New("the tree has other words than the corpus's sentence")
	}
	err = lock.Folder(ctx, filepath.Dir(string(f)), func() error {
		list, err := f.Read()
		if err != nil {
			return err
		}
		i := slices.IndexFunc(list, func(c Correction) bool { return c.Corrects(of) })
		if i < 0 {
			i, list = len(list), append(list, Correction{})
		}
		if list[i].Revision() != revision {
			return ErrOvertaken
		}
		if list[i].Tree = nil; corrected != nil {
			comment, _ := json.Marshal(origin) // of strings and numbers
			list[i].Tree = &tree.Sentence{Comment: string(comment), Words: corrected.Words, Root: corrected.Root}
		}
		if err := f.write(ctx, list); err != nil {
			return err
		}
		saved, err = f.Find(of)
		return err
	})
	return saved, err
}

// write numbers the trees, since the ids of several sources may be the same.
func (f File) write(ctx context.Context, list []Correction) error {
	var trees []*tree.Sentence
	for _, c := range list {
		if c.Tree != nil {
			c.Tree.ID = strconv.Itoa(len(trees) + 1)
			trees = append(trees, c.Tree)
		}
	}
	return new(stages.Job).Write(ctx, pipeline.Values(trees), stages.Output{Path: string(f), To: export.Format.Name})
}
