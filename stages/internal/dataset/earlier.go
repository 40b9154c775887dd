package dataset

import (
	"fmt"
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

const (
	fromSource  = "-m configs/dutch/first.model, from crossbranch's source,"
	fromHistory = "in a clone of crossbranch, \"git show 3965989:configs/%s.model >earlier.model\" gets it, and -m earlier.model"
)

// replacedModels say by hash how to get the models that were once built in.
var replacedModels = map[string]string{
	"e43e7320f4ca35c38a97a44cef56c9c864b3a8027ff79cc1d7ecde18fa04b11d": fromSource,
	"e2b01605127621eb2031680895d31ec82e5cf649a0c114fc384143d8d5409f11": fmt.Sprintf(fromHistory, "dutch/dutch"),
	"525c773bc0bc498ed0a431cc7e3e7f2bfc0016e3c8548fb992b3ed1da5492233": fmt.Sprintf(fromHistory, "dutch/accurate"),
	"6be8068ca8c52f70000be0f98811f8ca3650d0ec209b2e5c2d9573a38400b6a0": fmt.Sprintf(fromHistory, "german/german"),
	"b3ce1117c6c1965b07b784cb78c1e9f004db4bc3f087da85e332384f7a451d2f": fmt.Sprintf(fromHistory, "german/accurate"),
}

// replacedModel says how to get a stored run's model, if that is what the run now lacks.
func replacedModel(stored, now Run) (advice string, needed bool) {
	advice, replaced := replacedModels[stored.Settings["model_hash"]]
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
