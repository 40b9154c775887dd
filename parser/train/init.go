package train

import (
	"context"
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
)

func loadNetwork(model []byte) (*network.Network, error) {
	file, err := tensorfile.Decode(model, network.ModelFile)
	if err != nil {
		return nil, fmt.Errorf("the model to start from: %w", err)
	}
	return network.Load(file)
}

// LoadConfigFor is LoadConfig for a job whose Init is the given model file. The
// layers are that model's, whatever the config says. Without a name, the config
// is the built-in one for its kind of model, with the small steps that suit a few
// trees. An override or a named config may add an attachment scorer.
func LoadConfigFor(model []byte, name string, overrides ...string) (Config, error) {
	start, err := loadNetwork(model)
	if err != nil {
		return Config{}, err
	}
	names := []string{name}
	if name == "" {
		if names = []string{DefaultConfig, tuneConfig}; start.Adapted != nil {
			names[0] = AccurateConfig
		}
	}
	s, err := readSettings(names...)
	if err != nil {
		return Config{}, err
	}
	layers := withPredictors(start.Architecture, s.Architecture)
	if name != "" && layers.AttachmentWidth == 0 {
		layers = withScorer(layers, s.Architecture)
	}
	s.Architecture = layers
	config, err := s.override(overrides)
	if err != nil {
		return config, err
	}
	return config, checkLayers(config.settings.Architecture, start)
}

// withPredictors returns the layers of one architecture, with the optional
// predictors and the reading of another.
func withPredictors(layers, other network.Architecture) network.Architecture {
	layers.Functions, layers.Lemmas, layers.Secondary = other.Functions, other.Lemmas, other.Secondary
	layers.ModernLetters = other.ModernLetters
	return layers
}

func withScorer(layers, other network.Architecture) network.Architecture {
	layers.AttachmentWidth, layers.AttachmentContext, layers.AttachmentWeight = other.AttachmentWidth, other.AttachmentContext, other.AttachmentWeight
	return layers
}

func checkLayers(wanted network.Architecture, start *network.Network) error {
	if start.AdapterRank == 0 { // a frozen encoder may get adapters
		wanted.AdapterRank = 0
	}
	if start.InnerShare == 0 { // and a whole one may be narrowed
		wanted.InnerShare = 0
	}
	if wanted.AttachmentWeight = start.AttachmentWeight; start.AttachmentWidth == 0 {
		wanted = withScorer(wanted, start.Architecture)
	}
	if withPredictors(start.Architecture, wanted) != wanted {
		return errors.New("the settings that shape the layers must stay those of the model that training starts from")
	}
	return nil
}

// scoreStart makes the model to start from the best so far, so that training
// never ends with a worse one.
func (t *trainer) scoreStart(ctx context.Context) error {
	scores, err := t.score(ctx, t.Init)
	if err != nil {
		return err
	}
	if t.Report != nil {
		t.Report(Epoch{Restart: 1, Dev: scores, Best: true})
	}
	if t.narrows() { // a faster model is asked for, and may be a little worse
		return t.keepBest(t.Init, 0)
	}
	return t.keepBest(t.Init, scores.F1)
}
