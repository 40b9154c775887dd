package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// A noticeBoard keeps a folder of many files from saying the same of each.
type noticeBoard struct {
	notify func(message string)

	entries []*entry // in the order of their first mention
	byText  map[string]*entry
}

// An entry is what has been said of some files.
type entry struct {
	text        string
	first, last string // file
	files       int
	count       int // of a tally, else 0
}

const (
	// shownFiles is of how many files the same notice is passed on.
	shownFiles = 3

	// maxEntries bounds the memory for notices that differ each time.
	maxEntries = 1000
)

func (b *noticeBoard) enter(path, text string) *entry {
	e := b.byText[text]
	if e == nil {
		e = &entry{text: text, first: path}
		if b.byText == nil {
			b.byText = map[string]*entry{}
		}
		b.byText[text], b.entries = e, append(b.entries, e)
	}
	if e.last != path {
		e.last, e.files = path, e.files+1
	}
	return e
}

var lineNumber = regexp.MustCompile(`^(:\d+)?: `)

func (b *noticeBoard) notice(path, message string) {
	text := lineNumber.ReplaceAllString(strings.TrimPrefix(message, path), "")
	isUntracked := b.byText[text] == nil && len(b.entries) >= maxEntries
	if isUntracked || b.enter(path, text).files <= shownFiles {
		b.notify(message)
	}
}

func (b *noticeBoard) tally(path, what string, count int) { b.enter(path, what).count += count }

// close passes on the tallies, and counts the notices that were held back.
func (b *noticeBoard) close() {
	for _, e := range b.entries {
		switch {
		case e.count > 0 && e.files == 1:
			b.notify(fmt.Sprintf("%s: %s: %d", e.first, e.text, e.count))
		case e.count > 0:
			b.notify(fmt.Sprintf("%d files, from %s on: %s: %d", e.files, e.first, e.text, e.count))
		case e.files > shownFiles:
			b.notify(fmt.Sprintf("%d more files, up to %s: %s", e.files-shownFiles, e.last, e.text))
		}
	}
	b.entries, b.byText = nil, nil
}
