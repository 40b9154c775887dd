package dataset

import (
	"maps"

	"github.com/crossbranch/crossbranch/internal/reading"
)

// upgraded returns stored settings as this program would have recorded them. The
// first release named the kernels of an int8 parse, all of which have arithmetic 1.
func upgraded(stored map[string]string) map[string]string {
	settings := maps.Clone(stored)
	if settings["precision"] == "int8" && settings["arithmetic"] == "" {
		settings["kernels"], settings["arithmetic"] = "any", "1"
	}
	return settings
}

// The built-in model of the first release, and where it is kept.
const (
	firstModelHash = "e43e7320f4ca35c38a97a44cef56c9c864b3a8027ff79cc1d7ecde18fa04b11d"
	firstModelFile = "configs/dutch/first.model"
)

func needsFirstModel(stored, now Run) bool {
	return stored.Settings["model_hash"] == firstModelHash && now.Settings["model_hash"] != firstModelHash
}

// reading is 1 where the first release, which knew no other, has recorded none.
func (r Run) reading() reading.Version { return max(r.Reading, 1) }

// ReadingOf returns the version by which the input of the data set in dir is read.
// That is today's for a new one, and for one that a later release began, which then
// does not resume.
func ReadingOf(dir string) reading.Version {
	run, err := readRun(dir)
	if err != nil {
		return reading.Today
	}
	return min(run.reading(), reading.Today)
}
