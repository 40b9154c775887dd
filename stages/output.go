package stages

import "github.com/crossbranch/crossbranch/stages/internal/run"

// Output says where a job's results go: a file, standard output or a data set.
type Output = run.Target

// TableFormats names the formats that hold rows other than sentences.
func TableFormats() []string { return run.TableFormats() }
