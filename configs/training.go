package configs

import "embed"

// Training holds the built-in training configs, as training/NAME.toml.
//
//go:embed training/*.toml
var Training embed.FS
