package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/stages"
)

// A library has the input, whose id is empty, and the texts that were added to the folder.
type library struct {
	server *server
	input  stages.Input
	folder string
	open   func(stages.Input) (*stages.Corpus, error)

	mutex  sync.Mutex
	opened map[string]*corpus
}

// An added text has a folder of its own in textsFolder, and is whole once that has a treesFile.
const textsFolder, treesFile = "texts", "trees.parquet"

// openLibrary reports a wrong input or option at once.
func (s *server) openLibrary(ctx context.Context, in stages.Input) (*library, error) {
	for _, path := range in.Paths {
		if info, err := os.Stat(path); path == formats.Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return nil, fmt.Errorf("%s is a pipe, which can be read only once: save it in a file", path)
		}
	}
	if _, err := stages.NamedQueries(s.Query); err != nil {
		return nil, err
	}
	if s.Model != "" {
		if _, err := s.job.Model(s.Model); err != nil {
			return nil, err
		}
	}
	folder, err := workFolder(s.Folder, in.Paths)
	if err != nil {
		return nil, err
	}
	l := &library{server: s, input: in, folder: folder, opened: map[string]*corpus{}}
	l.open = func(in stages.Input) (*stages.Corpus, error) { return s.job.Open(ctx, in) }
	if len(in.Paths) == 0 {
		return l, nil
	}
	c, err := l.corpus("")
	if err != nil {
		return nil, err
	}
	_, err = c.first(ctx, startSentences)
	return l, err
}

func workFolder(named string, inputs []string) (string, error) {
	beside := "crossbranch"
	if len(inputs) > 0 {
		beside, _ = filepath.Abs(inputs[0]) // it fails only where the next call does
	}
	folder, err := filepath.Abs(cmp.Or(named, beside+".workbench"))
	for _, input := range inputs {
		input, _ = filepath.Abs(input)
		if inside, err := filepath.Rel(input, folder); err == nil && filepath.IsLocal(inside) {
			return "", fmt.Errorf("%s is inside the corpus, which is never changed: name another folder for your work", folder)
		}
	}
	return folder, err
}

func (l *library) corpus(id string) (*corpus, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if c := l.opened[id]; c != nil {
		return c, nil
	}
	in, folder := l.input, l.folder
	if id != "" {
		if !slices.ContainsFunc(l.texts(), func(t addedText) bool { return t.ID == id }) {
			return nil, fmt.Errorf("there is no text %.80q here: choose one under Start", id)
		}
		folder = filepath.Join(l.folder, textsFolder, id)
		in = stages.Input{Paths: []string{filepath.Join(folder, treesFile)}}
	}
	if len(in.Paths) == 0 {
		return nil, errors.New("there is no corpus yet: add a text under Start")
	}
	opened, err := l.open(in)
	if err != nil {
		return nil, err
	}
	c := &corpus{Corpus: opened, server: l.server, name: cmp.Or(id, l.inputName()), input: in, folder: folder}
	in.RootAttach = true
	c.attached = sync.OnceValues(func() (*stages.Corpus, error) { return l.open(in) })
	c.reparsing = sync.OnceValue(c.chooseModel)
	l.opened[id] = c
	return c, nil
}

// forget has each corpus opened anew.
func (l *library) forget() {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	clear(l.opened)
}

func (l *library) inputName() string {
	paths := l.input.Paths
	if len(paths) == 0 {
		return ""
	}
	first, _ := filepath.Abs(paths[0]) // workFolder has done so
	if len(paths) > 1 {
		return fmt.Sprintf("%s and %d more", filepath.Base(first), len(paths)-1)
	}
	return filepath.Base(first)
}

type addedText struct {
	ID    string    `json:"id"`
	Added time.Time `json:"added"`
}

// texts has the newest first.
func (l *library) texts() []addedText {
	texts := []addedText{}
	entries, _ := os.ReadDir(filepath.Join(l.folder, textsFolder)) // there may be none yet
	for _, entry := range entries {
		if info, err := os.Stat(filepath.Join(l.folder, textsFolder, entry.Name(), treesFile)); err == nil {
			texts = append(texts, addedText{entry.Name(), info.ModTime()})
		}
	}
	slices.SortFunc(texts, func(a, b addedText) int { return b.Added.Compare(a.Added) })
	return texts
}

func (s *server) listLibrary(*request) (any, error) {
	languages := []object{}
	for _, name := range s.job.ModelNames() {
		if language := text.LanguageName(name); language != "" && len(name) == len("nl") {
			languages = append(languages, object{"code": name, "name": language})
		}
	}
	return object{"input": s.library.inputName(), "texts": s.library.texts(), "folder": s.library.folder, "languages": languages, "maxUpload": maxUpload}, nil
}
