package main

import (
	"os"
	"runtime/debug"
)

// A model's heap is mostly vectors, which the collector need not scan. So it is
// cheap to collect often, and wasteful to let the heap double first.
const modelGCPercent = 25

// collectOften sets the collector's pace until restore, unless the user has.
func collectOften() (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := debug.SetGCPercent(modelGCPercent)
	return func() { debug.SetGCPercent(before) }
}
