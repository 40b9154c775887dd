package dataset

import (
	"maps"

	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/stages/internal/retired"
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

// replacedModel says how to get a stored run's model, if that is what the run now lacks.
func replacedModel(stored, now Run) (advice string, needed bool) {
	advice, replaced := retired.Advice(stored.Settings["model_hash"])
	return advice, replaced && now.Settings["model_hash"] != stored.Settings["model_hash"]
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
