// Package english holds the built-in English models, as files for parser.Decode.
// docs/model-english.md is their card. A program contains only those that it names.
package english

import _ "embed"

// Model is the fast model, which needs nothing else.
//
//go:embed english.model
var Model []byte

// Accurate is the model on a pretrained encoder, which it downloads at first use.
//
//go:embed accurate.model
var Accurate []byte
