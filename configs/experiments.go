package configs

import "embed"

// Experiments holds the built-in experiments, as experiments/NAME.toml.
//
//go:embed experiments/*.toml
var Experiments embed.FS
