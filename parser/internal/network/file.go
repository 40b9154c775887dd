package network

import (
	"encoding/json"
	"fmt"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
)

// ModelFile is the kind of file that holds a network.
var ModelFile = tensorfile.Kind{Name: "crossbranch model", Version: 1}

// InfoKey is where a model file's metadata says how the model was made.
const InfoKey = "info"

const (
	architectureKey = "architecture"
	vocabularyName  = "vocabulary"
	vectorsName     = "vectors"
)

// Store returns n as a file, with its weights in half precision.
func (n *Network) Store() (*tensorfile.File, error) {
	file := tensorfile.New(ModelFile)
	architecture, err := json.Marshal(n.Architecture)
	if err != nil {
		return nil, err
	}
	vocabulary, err := json.Marshal(n.Vocabulary)
	if err != nil {
		return nil, err
	}
	file.Metadata[architectureKey] = string(architecture)
	file.SetBytes(vocabularyName, vocabulary)
	if n.Vectors.Rows > 0 {
		file.SetMatrix(vectorsName, n.Vectors, tensorfile.Float16)
	}
	file.SetParams("", n.Params.All, tensorfile.Float16)
	return file, nil
}

// Load is the inverse of Store.
func Load(file *tensorfile.File) (*Network, error) {
	var (
		architecture Architecture
		vocabulary   Vocabulary
		vectors      nn.Matrix
		err          error
	)
	if err = json.Unmarshal([]byte(file.Metadata[architectureKey]), &architecture); err != nil {
		return nil, fmt.Errorf("architecture: %w", err)
	}
	if err = json.Unmarshal(file.Bytes(vocabularyName), &vocabulary); err != nil {
		return nil, fmt.Errorf("vocabulary: %w", err)
	}
	if file.Has(vectorsName) {
		if vectors, err = file.Matrix(vectorsName); err != nil {
			return nil, err
		}
	}
	n, err := New(architecture, &vocabulary, vectors)
	if err != nil {
		return nil, err
	}
	return n, file.Params("", n.Params.All)
}
