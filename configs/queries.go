package configs

import _ "embed"

// Queries are the built-in named queries, as TOML.
//
//go:embed queries/built-in.toml
var Queries string

// Calibration says, in TOML, how far each model's best trees can be trusted.
//
//go:embed queries/calibration.toml
var Calibration string
