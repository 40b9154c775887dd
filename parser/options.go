package parser

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
)

// DefaultBeam is the paper's beam width.
const DefaultBeam = 16

const maxBeam = 1024

// The precisions of the fast engine.
const (
	Float32 = "float32"
	Int8    = "int8"
)

// Options are the choices of a Parser. The zero value is a good one.
type Options struct {
	Beam int // DefaultBeam if 0; 1 is greedy

	// KBest asks for up to that many distinct trees, as Parse.Alternatives. The
	// best is the same without it.
	KBest int

	// Confidence gives each phrase its share of the probability of the KBest
	// trees, or of as many as the beam is wide.
	Confidence bool

	// Retag replaces the tags and morphologies that words already have.
	Retag bool

	// Precision is Float32 or Int8. If empty, it is the faster on this processor.
	Precision string

	// Engine, if not nil, replaces the fast engine.
	Engine nn.Engine
}

// complete checks o and fills in its defaults, with an engine of its own.
func (o Options) complete(model *Model) (Options, error) {
	o.Beam = cmp.Or(o.Beam, DefaultBeam)
	if err := errors.Join(network.Within("the beam", o.Beam, 1, maxBeam), network.Within("kbest", o.KBest, 0, maxBeam)); err != nil {
		return o, err
	}
	if o.Retag && !model.info.Tagger {
		return o, errors.New("cannot retag: the model has no tagger")
	}
	if o.Precision == "" {
		o.Precision = Float32
		if o.Engine == nil && nn.Int8IsFaster() {
			o.Precision = Int8
		}
	}
	switch {
	case o.Precision != Float32 && o.Precision != Int8:
		return o, fmt.Errorf("the precision is %q, but must be %s or %s", o.Precision, Float32, Int8)
	case o.Precision == Int8 && o.Engine != nil:
		return o, fmt.Errorf("only the fast engine has %s", Int8)
	case o.Precision == Int8:
		o.Engine = nn.Int8()
	default:
		o.Engine = cmp.Or(o.Engine, nn.Fast()).Fork()
	}
	return o, nil
}

// trees is how many distinct trees a search looks for.
func (o *Options) trees() int {
	if o.KBest == 0 && o.Confidence {
		return o.Beam
	}
	return max(o.KBest, 1)
}
