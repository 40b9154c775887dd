package parser

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
)

// DefaultBeam is the paper's beam width, and that of a model that names no other.
const DefaultBeam = 16

const maxBeam = 1024

// The precisions of the fast engine.
const (
	Float32 = "float32"
	Int8    = "int8"
)

// Options are the choices of a Parser. The zero value is a good one.
type Options struct {
	// Beam is the width of the search, and 1 is greedy. If it is 0 the model's own
	// is taken, or at least DefaultBeam where several trees are asked for.
	Beam int

	// KBest asks for up to that many distinct trees, as Parse.Alternatives. At one
	// beam, the best is the same without it.
	KBest int

	// LabelAll gives all of those trees their functions and secondary edges.
	// Without it only the best has them.
	LabelAll bool

	// Confidence gives each phrase its share of the probability of the KBest
	// trees, or of as many as the beam is wide.
	Confidence bool

	// Retag replaces the tags and morphologies that words already have, and their
	// lemmas if the model predicts any.
	Retag bool

	// Precision is Float32 or Int8. If empty, it is the faster on this processor.
	Precision string

	// Engine, if not nil, replaces the fast engine.
	Engine nn.Engine
}

// complete checks o and fills in its defaults, with an engine of its own.
func (o Options) complete(model *Model) (Options, error) {
	if o.Beam == 0 {
		o.Beam = cmp.Or(model.info.Beam, DefaultBeam)
		if o.KBest > 1 || o.Confidence {
			o.Beam = max(o.Beam, DefaultBeam)
		}
	}
	if err := errors.Join(network.Within("the beam", o.Beam, 1, maxBeam), network.Within("kbest", o.KBest, 0, maxBeam)); err != nil {
		return o, err
	}
	if o.Retag && !model.info.Tagger {
		return o, errors.New("cannot retag: the model has no tagger")
	}
	if o.Precision != "" && o.Precision != Float32 && o.Precision != Int8 {
		return o, fmt.Errorf("the precision is %q, but must be %s or %s", o.Precision, Float32, Int8)
	}
	if o.Engine == nil {
		o.Engine = nn.Fast()
		if o.Precision == Int8 || o.Precision == "" && nn.Int8IsFaster() {
			o.Engine = model.network.Arithmetic.Engine()
		}
	}
	switch {
	case nn.ArithmeticOf(o.Engine) != 0:
		o.Precision = Int8
	case o.Precision == Int8:
		return o, fmt.Errorf("only the fast engine has %s", Int8)
	default:
		o.Precision = Float32
	}
	o.Engine = o.Engine.Fork()
	return o, nil
}

// trees is how many distinct trees a search looks for.
func (o *Options) trees() int {
	if o.KBest == 0 && o.Confidence {
		return o.Beam
	}
	return max(o.KBest, 1)
}
