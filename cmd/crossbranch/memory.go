package main

import (
	"os"
	"runtime/debug"
	"time"
)

// A model's heap is mostly vectors, which the collector need not scan. So it is
// cheap to collect often, and wasteful to let the heap double first.
const modelGCPercent = 25

// A search makes much garbage and keeps a few megabytes, so it is cheap to let
// the heap grow, and costly to collect each time that it doubles.
const searchGCPercent = 400

// Drawing a sheet keeps a sample of the corpus, which each collection has to scan.
const sheetGCPercent = 50

func collectOften() (restore func())  { return collectAt(modelGCPercent) }
func collectSeldom() (restore func()) { return collectAt(searchGCPercent) }

// A command that ends within paceDelay has no memory to save. Under serve, where
// many such follow each other, collecting often would take 40% of their time.
const paceDelay = 50 * time.Millisecond

// collectAt sets the collector's pace until restore, unless the user has.
func collectAt(percent int) (restore func()) {
	if os.Getenv("GOGC") != "" {
		return func() {}
	}
	before := make(chan int, 1)
	timer := time.AfterFunc(paceDelay, func() { before <- debug.SetGCPercent(percent) })
	return func() {
		if !timer.Stop() {
			debug.SetGCPercent(<-before)
		}
	}
}
