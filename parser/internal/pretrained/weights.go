package pretrained

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
)

// weights reads the tensors of a file as they are needed. The garbage collector
// closes the file.
type weights struct {
	file    *os.File
	tensors map[string]*tensorfile.Stored // by their names in a bare encoder
}

var oldNames = strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")

func openWeights(path string) (*weights, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	stored, err := tensorfile.Index(file)
	if err != nil {
		file.Close()
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	w := &weights{file, map[string]*tensorfile.Stored{}}
	for name, tensor := range stored {
		name = strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "roberta.")
		w.tensors[oldNames.Replace(name)] = tensor
	}
	return w, nil
}

// A loader reads many tensors, and keeps its first error.
type loader struct {
	*weights
	err error

	untransposed []float32 // scratch
}

// table returns a matrix with at least so many rows, without reading it.
func (l *loader) table(name string, rows, cols int) *tensorfile.Stored {
	tensor := l.tensors[name]
	if l.err == nil && (tensor == nil || len(tensor.Shape) != 2 || tensor.Shape[0] < rows || tensor.Shape[1] != cols) {
		l.err = fmt.Errorf("%s has no %s of %d×%d", l.file.Name(), name, rows, cols)
	}
	return tensor
}

func (l *loader) firstRows(name string, rows, cols int) nn.Matrix {
	tensor := l.table(name, rows, cols)
	if l.err != nil {
		return nn.Matrix{}
	}
	m := nn.NewMatrix(rows, cols)
	l.err = tensor.ReadAt(m.Data, 0)
	return m
}

// values returns a whole tensor of the given shape.
func (l *loader) values(name string, shape ...int) []float32 {
	return l.appendValues(nil, name, shape...)
}

func (l *loader) appendValues(values []float32, name string, shape ...int) []float32 {
	tensor := l.tensors[name]
	if l.err == nil && (tensor == nil || !slices.Equal(tensor.Shape, shape)) {
		l.err = fmt.Errorf("%s has no %s of the shape %v", l.file.Name(), name, shape)
	}
	if l.err != nil {
		return nil
	}
	before := len(values)
	values = slices.Grow(values, tensor.Size())[:before+tensor.Size()]
	l.err = tensor.ReadAt(values[before:], 0)
	return values
}

// dense puts the outputs of the named layers side by side.
func (l *loader) dense(in, out int, names ...string) *nn.Dense {
	byOutput, bias := nn.Matrix{Rows: out, Cols: in, Stride: in, Data: l.untransposed[:0]}, []float32(nil)
	for _, name := range names {
		byOutput.Data = l.appendValues(byOutput.Data, name+".weight", out/len(names), in)
		bias = l.appendValues(bias, name+".bias", out/len(names))
	}
	if l.err != nil {
		return nil
	}
	l.untransposed = byOutput.Data
	return nn.NewFrozen(byOutput.Transposed(), bias)
}

func (l *loader) norm(name string, c *config) *nn.Norm {
	return &nn.Norm{Gain: l.values(name+".LayerNorm.weight", c.Width), Bias: l.values(name+".LayerNorm.bias", c.Width), Epsilon: c.Epsilon}
}
