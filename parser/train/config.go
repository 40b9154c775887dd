package train

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/internal/textfile"
	"github.com/crossbranch/crossbranch/oracle"
	"github.com/crossbranch/crossbranch/parser/internal/network"
)

// DefaultConfig names the config that others fall back on.
const DefaultConfig = "default"

// AccurateConfig is the one for a model with a pretrained encoder.
const AccurateConfig = "accurate"

// tuneConfig is laid over one of those when training starts from a model.
const tuneConfig = "tune"

// A Config is the valid settings of a model and of its training.
type Config struct{ settings settings }

type settings struct {
	Oracle oracle.Oracle `toml:"oracle"`
	network.Architecture

	MinCount     int `toml:"min_count"`
	MinCharCount int `toml:"min_char_count"`
	MaxWords     int `toml:"max_words"`

	network.Noise

	Epochs       int     `toml:"epochs"`
	Restarts     int     `toml:"restarts"`
	BatchWords   int     `toml:"batch_words"`
	Chunks       int     `toml:"chunks"`
	LearningRate float32 `toml:"learning_rate"`
	FinalRate    float32 `toml:"final_rate"`
	Clip         float32 `toml:"clip"`
	Averaging    float32 `toml:"averaging"`
	ExtraWords   int     `toml:"extra_words"`
	PartialWords int     `toml:"partial_words"`
	FinalEpochs  int     `toml:"final_epochs"`
	Beam         int     `toml:"beam"`

	Rounded      bool    `toml:"rounded"`
	FrozenEpochs int     `toml:"frozen_epochs,omitzero"`
	AdapterRate  float32 `toml:"adapter_rate,omitzero"`
	ScoreEvery   int     `toml:"score_every,omitzero"`
	DefaultBeam  int     `toml:"default_beam,omitzero"`
}

// ConfigNames lists the built-in configs.
func ConfigNames() []string {
	names, _ := fs.Glob(configs.Training, "training/*.toml") // the pattern is well formed
	for i, name := range names {
		names[i] = strings.TrimSuffix(path.Base(name), ".toml")
	}
	return names
}

// LoadConfig returns a built-in config, or else reads the named TOML file, and
// then applies overrides of the form KEY=VALUE.
func LoadConfig(name string, overrides ...string) (Config, error) {
	s, err := readSettings(name)
	if err != nil {
		return Config{}, err
	}
	return s.override(overrides)
}

func readSettings(names ...string) (s settings, err error) {
	for _, layer := range append([]string{DefaultConfig}, names...) {
		builtIn, err := configs.Training.ReadFile("training/" + layer + ".toml")
		text := string(builtIn)
		if err != nil {
			if text, err = textfile.Read(layer); err != nil {
				return s, fmt.Errorf("%w, and the built-in configs are %s", err, strings.Join(ConfigNames(), ", "))
			}
		}
		if err := s.read(text); err != nil {
			return s, fmt.Errorf("%s: %w", layer, err)
		}
	}
	return s, nil
}

func (s *settings) override(overrides []string) (Config, error) {
	for _, override := range overrides {
		if err := s.set(override); err != nil {
			return Config{}, fmt.Errorf("%s: %w", override, err)
		}
	}
	return Config{*s}, s.validate()
}

func (s *settings) read(text string) error {
	found, err := toml.Decode(text, s)
	if unknown := found.Undecoded(); err == nil && len(unknown) > 0 {
		return fmt.Errorf("there is no setting %s", unknown[0])
	}
	return err
}

func (s *settings) set(override string) error {
	key, value, ok := strings.Cut(override, "=")
	if !ok {
		return errors.New("want KEY=VALUE")
	}
	value = strings.TrimSpace(value)
	if _, err := strconv.ParseFloat(value, 64); err != nil && value != "true" && value != "false" {
		value = strconv.Quote(strings.Trim(value, `"'`))
	}
	return s.read(key + "=" + value)
}

func (s *settings) validate() error {
	const many = 1 << 30
	return errors.Join(s.Validate(),
		network.Within("min_count", s.MinCount, 1, many), network.Within("min_char_count", s.MinCharCount, 1, many),
		network.Within("max_words", s.MaxWords, 0, many), network.Within("dropout", s.Dropout, 0, 0.9),
		network.Within("state_dropout", s.StateDropout, 0, 0.9), network.Within("word_dropout", s.WordDropout, 0, 1),
		network.Within("epochs", s.Epochs, 1, 1<<15), network.Within("restarts", s.Restarts, 1, 1<<15),
		network.Within("batch_words", s.BatchWords, 1, many), network.Within("chunks", s.Chunks, 1, 256),
		network.Within("learning_rate", s.LearningRate, 1e-9, 1), network.Within("final_rate", s.FinalRate, 0, 1),
		network.Within("clip", s.Clip, 1e-3, many), network.Within("averaging", s.Averaging, 0, 100),
		network.Within("extra_words", s.ExtraWords, 0, many), network.Within("final_epochs", s.FinalEpochs, 0, many),
		network.Within("beam", s.Beam, 1, 1024), network.Within("default_beam", s.DefaultBeam, 0, 1024),
		network.Within("frozen_epochs", s.FrozenEpochs, 0, many), network.Within("adapter_rate", s.AdapterRate, 0, 1),
		network.Within("partial_words", s.PartialWords, 0, many), network.Within("score_every", s.ScoreEvery, 0, many))
}

// String returns every setting, as a file that LoadConfig reads.
func (c Config) String() string {
	text, err := toml.Marshal(c.settings)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

// Epochs returns the number of passes over the treebank in each restart.
func (c Config) Epochs() int { return c.settings.Epochs }

// Restarts returns how many models are trained to keep the best.
func (c Config) Restarts() int { return c.settings.Restarts }

// Tagger reports whether the model predicts tags, and so needs none as input.
func (c Config) Tagger() bool { return c.settings.Tagger }
