package main

import (
	"encoding/binary"
	"slices"
	"testing"

	"golang.org/x/sys/unix"
)

// countOpens returns how often a file is opened while do runs.
func countOpens(t *testing.T, path string, do func()) (opens int) {
	t.Helper()
	watcher, err := unix.InotifyInit1(unix.IN_NONBLOCK)
	if err != nil {
		t.Skipf("cannot watch files: %v", err)
	}
	defer unix.Close(watcher)
	// Reads and closes keep two opens from being merged into one event.
	if _, err := unix.InotifyAddWatch(watcher, path, unix.IN_OPEN|unix.IN_ACCESS|unix.IN_CLOSE); err != nil {
		t.Skipf("cannot watch files: %v", err)
	}
	do()
	events := make([]byte, 1<<16)
	size, _ := unix.Read(watcher, events)
	for event := range slices.Chunk(events[:max(size, 0)], unix.SizeofInotifyEvent) {
		if binary.NativeEndian.Uint32(event[4:])&unix.IN_OPEN != 0 {
			opens++
		}
	}
	return opens
}

func TestParseAndSearchOpenAFileAtMostTwice(t *testing.T) {
	dir := t.TempDir()
	text, packed, parsed := writeFile(t, "in.tok", tokenised(1, 20)), dir+"/in.tok.gz", dir+"/parsed.parquet"
	mustRun(t, "convert", text, "-o", packed)
	for _, args := range [][]string{
		{"parse", "-o", parsed, text}, {"parse", "-o", newFolder(t), text}, {"parse", "-o", newFolder(t), packed},
		{"search", "@extraposed-pp", "-o", newFolder(t), parsed}, {"search", "@verb-cluster", "--count", parsed},
		{"search", "[] >@h []", "-o", newFolder(t), searchTreebank(t, dutchTrees...)},
	} {
		if opens := countOpens(t, args[len(args)-1], func() { mustRun(t, args...) }); opens < 1 || opens > 2 {
			t.Errorf("%q opens its input %d times", args, opens)
		}
	}
}
