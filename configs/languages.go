package configs

import "embed"

// Languages holds languages/CODE.toml for each language that package
// formats/text knows, and languages/und.toml, which they all build on.
//
//go:embed languages/*.toml
var Languages embed.FS
