package configs

import "embed"

// Eval holds the built-in scoring parameters, as eval/NAME.prm in EVALB's format.
//
//go:embed eval/*.prm
var Eval embed.FS
