package pretrained

import (
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
)

// Settings say how a parser uses a pretrained model.
type Settings struct {
	Pretrained       string `json:"pretrained,omitempty" toml:"pretrained,omitempty"`              // its name or folder; empty for none
	PretrainedLayers int    `json:"pretrained_layers,omitempty" toml:"pretrained_layers,omitzero"` // from the bottom
	MixedLayers      int    `json:"mixed_layers,omitempty" toml:"mixed_layers,omitzero"`           // the top ones, whose mean is the output
	AdapterRank      int    `json:"adapter_rank,omitempty" toml:"adapter_rank,omitzero"`           // 0 leaves the model frozen

	// InnerShare is how many of the feed-forward units run; 0 is all.
	InnerShare float32 `json:"inner_share,omitempty" toml:"inner_share,omitzero"`
}

const maxRank = 256

// Validate names a setting that is out of range.
func (s *Settings) Validate() error {
	switch {
	case s.Pretrained == "":
		return nil
	case s.PretrainedLayers < 1 || s.PretrainedLayers > maxLayers:
		return fmt.Errorf("pretrained_layers is %d, but must be from 1 to %d", s.PretrainedLayers, maxLayers)
	case s.MixedLayers < 1 || s.MixedLayers > s.PretrainedLayers:
		return fmt.Errorf("mixed_layers is %d, but must be from 1 to pretrained_layers", s.MixedLayers)
	case s.AdapterRank < 0 || s.AdapterRank > maxRank:
		return fmt.Errorf("adapter_rank is %d, but must be from 0 to %d", s.AdapterRank, maxRank)
	case !(s.InnerShare >= 0 && s.InnerShare < 1):
		return fmt.Errorf("inner_share is %v, but must be below 1, or 0 for all", s.InnerShare)
	}
	return nil
}

// A Base is a pretrained model as it was measured before training.
type Base struct {
	Identity
	Width      int `json:"width"`
	InnerWidth int `json:"inner_width"`

	// Kept lists each layer's feed-forward units that run. It is nil if all do.
	Kept [][]int `json:"kept,omitempty"`

	// Moments has a row of means and one of standard deviations. Its columns are
	// the inputs of every product, layer by layer, and then the output.
	Moments nn.Matrix `json:"-"`
}

// The products of a layer.
const (
	attention = iota // queries, keys and values
	attended
	expand
	contract
	products
)

var productNames = [products]string{"attention", "attended", "expand", "contract"}

// shape is that of a product in a layer with so many feed-forward units.
func (b *Base) shape(product, inner int) (in, out int) {
	w := b.Width
	return [products]int{w, w, w, inner}[product], [products]int{3 * w, w, inner, w}[product]
}

// column returns where the moments of a product's input start. The output's
// follow the last layer's.
func (b *Base) column(layer, product int) int {
	return layer*(3*b.Width+b.InnerWidth) + product*b.Width
}

// An Encoder is all that a parser's model holds of a pretrained one.
type Encoder struct {
	Settings
	*Base
	adapters [][products]*nn.Adapter // none for a frozen model
}

// Declare returns an encoder whose adapters are declared in p.
func Declare(p *nn.Params, settings Settings, base *Base) (*Encoder, error) {
	if base == nil || base.Width < 1 || base.Width > maxWidth || base.InnerWidth < 1 || base.InnerWidth > maxWidth ||
		base.Moments.Rows != 2 || base.Moments.Cols != base.column(settings.PretrainedLayers, 0)+base.Width {
		return nil, errors.New("the pretrained encoder's description does not match the settings")
	}
	if err := base.validateKept(settings.PretrainedLayers); err != nil {
		return nil, err
	}
	e := &Encoder{Settings: settings, Base: base}
	if settings.AdapterRank == 0 {
		return e, nil
	}
	e.adapters = make([][products]*nn.Adapter, settings.PretrainedLayers)
	for layer := range e.adapters {
		for product := range products {
			in, out := base.shape(product, base.inner(layer))
			e.adapters[layer][product] = p.Adapter(adapterName(layer, product), in, out, settings.AdapterRank)
			e.adapters[layer][product].Smooth(base.smoothing(layer, product))
		}
	}
	return e, nil
}

func adapterName(layer, product int) string {
	return fmt.Sprintf("pretrained.%d.%s", layer, productNames[product])
}
