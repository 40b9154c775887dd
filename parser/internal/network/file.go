package network

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/lemma"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
)

// ModelFile is the kind of file that holds a network.
var ModelFile = tensorfile.Kind{Name: "crossbranch model", Version: 3}

// InfoKey is where a model file's metadata says how the model was made.
const InfoKey = "info"

const (
	architectureKey = "architecture"
	pretrainedKey   = "pretrained"

	vocabularyName = "vocabulary"
	lexiconName    = "lexicon"
	vectorsName    = "vectors"
	momentsName    = "pretrained.moments"
)

// Store returns n as a file. The words' vectors are bytes, and the other weights
// have half precision.
func (n *Network) Store() (*tensorfile.File, error) {
	file := tensorfile.New(ModelFile)
	architecture, err := json.Marshal(n.Architecture)
	if err != nil {
		return nil, err
	}
	file.Metadata[architectureKey] = string(architecture)
	if err := errors.Join(n.Vocabulary.store(file), n.Given.store(file)); err != nil {
		return nil, err
	}
	file.SetParams("", n.Params.All, tensorfile.Float16)
	file.SetMatrix(n.words.Name, n.words.Matrix, tensorfile.Int8)
	return file, nil
}

func (v *Vocabulary) store(file *tensorfile.File) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	if err := file.SetCompressed(vocabularyName, data); err != nil || v.Lexicon == nil {
		return err
	}
	if data, err = v.Lexicon.MarshalText(); err != nil {
		return err
	}
	return file.SetCompressed(lexiconName, data)
}

func (g *Given) store(file *tensorfile.File) error {
	if g.Vectors.Rows > 0 {
		file.SetMatrix(vectorsName, g.Vectors, tensorfile.Int8)
	}
	if g.Base == nil {
		return nil
	}
	base, err := json.Marshal(g.Base)
	file.Metadata[pretrainedKey] = string(base)
	file.SetMatrix(momentsName, g.Base.Moments, tensorfile.Float32)
	return err
}

// Load is the inverse of Store.
func Load(file *tensorfile.File) (*Network, error) {
	var (
		architecture Architecture
		vocabulary   Vocabulary
		given        Given
	)
	if err := json.Unmarshal([]byte(file.Metadata[architectureKey]), &architecture); err != nil {
		return nil, fmt.Errorf("architecture: %w", err)
	}
	if err := vocabulary.load(file); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	if err := given.load(file); err != nil {
		return nil, err
	}
	n, err := New(architecture, &vocabulary, given)
	if err != nil {
		return nil, err
	}
	if file.Version() == 1 {
		n.Arithmetic = nn.Wide
	}
	return n, file.Params("", n.Params.All)
}

func (v *Vocabulary) load(file *tensorfile.File) error {
	data, err := file.Unpacked(vocabularyName)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, v); err != nil || !file.Has(lexiconName) {
		return err
	}
	if data, err = file.Unpacked(lexiconName); err != nil {
		return err
	}
	v.Lexicon = new(lemma.Lexicon)
	return v.Lexicon.UnmarshalText(data)
}

func (g *Given) load(file *tensorfile.File) (err error) {
	if file.Has(vectorsName) {
		if g.Vectors, err = file.Matrix(vectorsName); err != nil {
			return err
		}
	}
	if !file.Has(momentsName) {
		return nil
	}
	g.Base = new(pretrained.Base)
	if err := json.Unmarshal([]byte(file.Metadata[pretrainedKey]), g.Base); err != nil {
		return fmt.Errorf("pretrained encoder: %w", err)
	}
	g.Base.Moments, err = file.Matrix(momentsName)
	return err
}
