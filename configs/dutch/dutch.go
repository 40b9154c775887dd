// Package dutch holds the built-in Dutch model. docs/model.md is its card.
package dutch

import _ "embed"

// Model is the model's file, for parser.Decode.
//
//go:embed dutch.model
var Model []byte
