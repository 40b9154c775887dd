// Package skim is how a search agrees with a reader, of a table or of an index, on
// what need not be read and built.
package skim

import (
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/tree"
)

// A Wish says what a search looks for. A reader may give more.
type Wish struct {
	// Need is met by every sentence that it wants to see.
	Need flat.Need

	// Counted, if not nil, lets a reader count a sentence's matches by their shapes, and
	// pass over it.
	Counted flat.Guess

	// Columns are those of the words that it looks at.
	Columns [flat.Columns]bool

	// Variety, if not nil, reports whether it still wants to see every label,
	// function, tag and morphology of the corpus in some sentence.
	Variety func() bool
}

// A Glance goes with each sentence that a skimming reader yields. Both last until the
// next. If the Glance says nothing, the sentence is whole, and is the caller's to keep.
// Otherwise it has no more than its source, document and fields.
type Glance struct {
	Wish

	// Passed, if above 0, says that the sentence stands for so many of its document
	// which lack the Need, or for one whose Matches have been Counted.
	Passed, PassedWords, Matches int

	// Build, if not nil, says that the sentence is laid out in Tree, and makes the
	// whole of it.
	Build func(*tree.Sentence) (*tree.Sentence, error)
	Tree  flat.Tree
}

// Forget makes g say nothing.
func (g *Glance) Forget() { g.Passed, g.PassedWords, g.Matches, g.Build = 0, 0, 0, nil }

// A Part is some rows of a table, which can be read while the others are.
type Part struct {
	First, Rows int64

	// Format reads these rows, whichever of the table's inputs it is given.
	Format func(*Glance) formats.Format
}
