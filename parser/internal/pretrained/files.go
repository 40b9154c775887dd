// Package pretrained runs a BERT or XLM-R model from Hugging Face as an encoder
// of words. A parser's model holds only an Encoder, which names the Files and
// says what training has added to them.
package pretrained

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/crossbranch/crossbranch/parser/internal/pretrained/hub"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained/subword"
)

const (
	configFile    = "config.json"
	tokenizerFile = "tokenizer.json"
	weightsFile   = "model.safetensors"

	// settingsFile is among a model's files only if it overrules tokenizerFile.
	settingsFile = "tokenizer_config.json"
)

// An Identity says exactly which pretrained model is meant.
type Identity struct {
	Name     string            `json:"name"`               // on the hub, or a folder
	Revision string            `json:"revision,omitempty"` // the hub's commit; empty for a folder
	Hashes   map[string]string `json:"sha256"`             // of each file
}

// Cached reports whether Open would need no download.
func (id Identity) Cached() bool {
	return id.Revision == "" || hub.FromEnvironment().Cached(id.Name, id.Revision, slices.Collect(maps.Keys(id.Hashes)))
}

// Files are a pretrained model on disk. They are safe for concurrent use.
type Files struct {
	Identity
	Folder string

	config    config
	tokenizer *subword.Tokenizer
	weights   *weights
}

// A Source says where to look for a model.
type Source struct {
	Folder   string // if empty, the hub's cache, and then the hub
	Progress func(file string, done, total int64)
}

// Open finds a model and checks it against the hashes of id. For a new model, id
// has only a name, which is a folder's if there is such a folder.
func Open(ctx context.Context, id Identity, source Source) (*Files, error) {
	f := &Files{Identity: id, Folder: source.Folder}
	f.Hashes = map[string]string{}
	// The small files come first, and may show that the large one is of no use.
	small := []hub.File{{Name: configFile}, {Name: tokenizerFile}}
	if id.Hashes == nil || id.Hashes[settingsFile] != "" {
		small = append(small, hub.File{Name: settingsFile, Optional: id.Hashes == nil})
	}
	if err := f.get(ctx, id, source, small...); err != nil {
		return nil, err
	}
	if err := f.readSmall(id.Hashes == nil); err != nil {
		return nil, err
	}
	if err := f.get(ctx, id, source, hub.File{Name: weightsFile}); err != nil {
		return nil, err
	}
	var err error
	f.weights, err = openWeights(filepath.Join(f.Folder, weightsFile))
	return f, err
}

// get sees to it that f.Folder has some files, as id has them.
func (f *Files) get(ctx context.Context, id Identity, source Source, files ...hub.File) error {
	for i := range files {
		files[i].SHA256 = id.Hashes[files[i].Name]
	}
	if source.Folder == "" {
		if err := f.locate(ctx, id, source, files); err != nil {
			return fmt.Errorf("cannot get the encoder %s: %w; with no network, copy its %s, %s and %s to a folder, and give that as the encoder",
				id.Name, err, configFile, tokenizerFile, weightsFile)
		}
	}
	for _, file := range files {
		path := filepath.Join(f.Folder, file.Name)
		hash, err := hashFile(path)
		switch {
		case file.Optional && errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return fmt.Errorf("%w; an encoder's folder needs %s, %s and %s", err, configFile, tokenizerFile, weightsFile)
		case id.Hashes != nil && hash != file.SHA256:
			return wrongFile(path, id, source)
		default:
			f.Hashes[file.Name] = hash
		}
	}
	return nil
}

func (f *Files) locate(ctx context.Context, id Identity, source Source, files []hub.File) (err error) {
	info, statErr := os.Stat(f.Name)
	trainedFromFolder := id.Revision == "" && id.Hashes != nil
	if f.Revision == "" && statErr == nil && info.IsDir() {
		f.Folder = f.Name
		return nil
	}
	if trainedFromFolder || !hub.IsName(f.Name) {
		return fmt.Errorf("there is no folder %s", f.Name)
	}
	client := hub.FromEnvironment()
	if !hub.QuietProgress() {
		client.Progress = source.Progress
	}
	f.Folder, f.Revision, err = client.Snapshot(ctx, f.Name, f.Revision, files...)
	return err
}

func wrongFile(path string, id Identity, source Source) error {
	problem := fmt.Sprintf("%s is damaged, or is not the file that the model was trained with", path)
	switch {
	case id.Revision == "":
		return fmt.Errorf("%s: copy it again from %s", problem, id.Name)
	case source.Folder != "":
		return fmt.Errorf("%s: copy it again from %s at revision %s", problem, id.Name, id.Revision)
	}
	if blob, err := filepath.EvalSymlinks(path); err == nil {
		path = blob
	}
	return fmt.Errorf("%s: delete %s, and it is downloaded again", problem, path)
}

func hashFile(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}

// readSmall refuses, for a new model, a tokeniser that would cut otherwise than in
// Hugging Face's libraries. A trained model goes on cutting as it has learnt to.
func (f *Files) readSmall(isNew bool) (err error) {
	if f.config, err = parseFile(filepath.Join(f.Folder, configFile), parseConfig); err != nil {
		return err
	}
	var settings subword.Settings
	if f.Hashes[settingsFile] != "" {
		if settings, err = parseFile(filepath.Join(f.Folder, settingsFile), subword.ParseSettings); err != nil {
			return err
		}
	}
	f.tokenizer, err = parseFile(filepath.Join(f.Folder, tokenizerFile), func(data []byte) (*subword.Tokenizer, error) {
		t, err := subword.Parse(data, settings)
		if err == nil && isNew {
			err = t.Unheeded
		}
		return t, err
	})
	if err == nil && !f.tokenizer.Overruled {
		delete(f.Hashes, settingsFile)
	}
	return err
}

func parseFile[T any](path string, parse func([]byte) (T, error)) (parsed T, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return parsed, err
	}
	if parsed, err = parse(data); err != nil {
		return parsed, fmt.Errorf("%s: %w", path, err)
	}
	return parsed, nil
}
