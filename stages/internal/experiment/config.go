package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/internal/usage"
)

// Version is the format version of configs and of stored results.
const Version = 1

// A Config is an experiment: every variant is trained on every data set, once
// for each seed and restart.
type Config struct {
	Version int    `toml:"version"`
	Base    string `toml:"base"` // a built-in experiment that gives what this one leaves out
	Title   string `toml:"title"`

	Training string   `toml:"training"` // as for train -c
	Set      []string `toml:"set"`      // as for train --set
	Vectors  string   `toml:"vectors"`
	Seeds    []uint64 `toml:"seeds"`
	Restarts int      `toml:"restarts"` // for each seed; the best on dev counts

	// Tags that neither a file nor the model itself predicts come from taggers,
	// trained in so many folds with these changes to their settings.
	PredictedTags bool     `toml:"predicted_tags"`
	Folds         int      `toml:"folds"`
	TaggerSet     []string `toml:"tagger_set"`

	Beam     int      `toml:"beam"`
	Score    string   `toml:"score"`  // dev or test
	Params   string   `toml:"params"` // as for eval
	Measures []string `toml:"measures"`

	Data     []Data    `toml:"data"`
	Variants []Variant `toml:"variant"`
}

// Data is a treebank in parts.
type Data struct {
	Name string `toml:"name"`

	// Path is the corpus's file or folder. Where only a user can know it,
	// Corpus is the name by which the command line gives it.
	Corpus string `toml:"corpus"`
	Path   string `toml:"path"`

	// The parts are either a split of the corpus, or files inside it.
	Split   string `toml:"split"`
	Exclude []int  `toml:"exclude"`
	Train   string `toml:"train"`
	Dev     string `toml:"dev"`
	Test    string `toml:"test"`

	// Tags are files of predicted tags: one for the whole of a corpus that is
	// split, else one for each part.
	Tags []string `toml:"tags"`

	Heads    string `toml:"heads"`
	Language string `toml:"language"`

	// CompareWith names the data whose published figures are shown, if not this.
	CompareWith string `toml:"compare_with"`
}

// A Variant is a change to the training settings.
type Variant struct {
	Name  string                        `toml:"name"`
	Set   []string                      `toml:"set"`
	Paper map[string]map[string]float64 `toml:"paper"` // by data, then by measure
}

// Names lists the built-in experiments.
func Names() []string {
	files, _ := fs.Glob(configs.Experiments, "experiments/*.toml")
	for i, file := range files {
		files[i] = strings.TrimSuffix(filepath.Base(file), ".toml")
	}
	return files
}

func builtIn(name string) (string, error) {
	text, err := configs.Experiments.ReadFile("experiments/" + name + ".toml")
	return string(text), err
}

// Load returns a built-in experiment, or else reads a file, whose paths are
// taken from its own folder.
func Load(name string) (*Config, error) {
	text, err := builtIn(name)
	isFile := err != nil
	if isFile {
		text, err = textfile.Read(name)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is neither a file nor one of the built-in experiments: %s", name, strings.Join(Names(), ", "))
	} else if err != nil {
		return nil, err
	}
	c := &Config{
		Title: name, Training: "paper", Seeds: []uint64{1}, Restarts: 1, Folds: 5, Beam: 16, Score: "dev", Params: "proper",
		Measures: []string{"precision", "recall", "f1", "exact", "disc_f1"},
	}
	if err := c.decode(text); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(c.Variants) == 0 {
		c.Variants = []Variant{{Name: "model"}}
	}
	if isFile {
		c.placeIn(filepath.Dir(name))
	}
	if err := c.Validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return c, nil
}

// decode sets the keys that text has, after those of its base.
func (c *Config) decode(text string) error {
	var head struct {
		Version int    `toml:"version"`
		Base    string `toml:"base"`
	}
	keys, err := toml.Decode(text, &head)
	if err != nil {
		return err
	}
	if head.Version > Version {
		return fmt.Errorf("the config has version %d, and this crossbranch reads up to %d", head.Version, Version)
	}
	if head.Base != "" {
		base, err := builtIn(head.Base)
		if err != nil {
			return fmt.Errorf("base %q is not one of %s", head.Base, strings.Join(Names(), ", "))
		}
		if err := c.decode(base); err != nil {
			return err
		}
	}
	// A list of tables replaces the base's, where decoding would merge the two.
	if keys.IsDefined("data") {
		c.Data = nil
	}
	if keys.IsDefined("variant") {
		c.Variants = nil
	}
	if keys, err = toml.Decode(text, c); err != nil {
		return err
	}
	if unknown := keys.Undecoded(); len(unknown) > 0 {
		return fmt.Errorf("unknown key %s", unknown[0])
	}
	return nil
}

// placeIn makes the config's paths relative to the folder that it is in.
func (c *Config) placeIn(folder string) {
	place := func(path *string) {
		if *path != "" {
			*path = within(folder, *path)
		}
	}
	// These may be built-in names instead.
	placeIfFile := func(name *string) {
		if info, err := os.Stat(within(folder, *name)); err == nil && !info.IsDir() {
			place(name)
		}
	}
	place(&c.Vectors)
	placeIfFile(&c.Training)
	placeIfFile(&c.Params)
	for i := range c.Data {
		data := &c.Data[i]
		if data.Corpus == "" && data.Split == "" {
			data.Path = cmp.Or(data.Path, ".")
		}
		place(&data.Path)
		placeIfFile(&data.Heads)
		for i := range data.Tags {
			place(&data.Tags[i])
		}
	}
}

func within(folder, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// Corpora lists the names by which the data's corpora are given.
func (c *Config) Corpora() []string {
	var names []string
	for _, data := range c.Data {
		if data.Corpus != "" && !slices.Contains(names, data.Corpus) {
			names = append(names, data.Corpus)
		}
	}
	return names
}

// Locate takes the place of a corpus: NAME=PATH, or only PATH if the experiment
// has one corpus.
func (c *Config) Locate(corpus string) error {
	names := c.Corpora()
	name, path, named := strings.Cut(corpus, "=")
	if !named || !slices.Contains(names, name) {
		switch len(names) {
		case 0:
			return usage.Errorf("the config names its own files, and takes no --corpus")
		case 1:
			name, path = names[0], corpus
		default:
			return usage.Errorf("--corpus %s: say which it is, as %s=PATH", corpus, strings.Join(names, "=PATH or "))
		}
	}
	for i := range c.Data {
		if c.Data[i].Corpus == name {
			c.Data[i].Path = path
		}
	}
	return nil
}

// The parts of a data set, in the order of Data.Tags.
var parts = []string{"train", "dev", "test"}

// A Part says where to read one part of a data set.
type Part struct {
	Path  string
	Split string // NAME:PART, or empty for the whole of Path
	Tags  string // empty unless a file has the predicted tags
}

// Part returns train, dev or test.
func (d Data) Part(name string) Part {
	part, index := Part{Path: d.Path, Split: d.Split + ":" + name}, 0
	if d.Split == "" {
		index = slices.Index(parts, name)
		part = Part{Path: within(d.Path, []string{d.Train, d.Dev, d.Test}[index])}
	}
	if index < len(d.Tags) {
		part.Tags = d.Tags[index]
	}
	return part
}
