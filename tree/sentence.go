// Package tree holds sentences and their phrase structure, in which a phrase
// may cover words that are not adjacent, and the transforms that prepare a
// treebank for parsing.
package tree

// A Sentence is the unit that every reader yields and every writer takes.
// Words are counted from 0.
type Sentence struct {
	Source  string // the name of the input
	Number  int64  // the sentence's place in Source, from 0
	ID      string // the treebank's id, else Number + 1
	DocID   string // empty where the input has no documents
	Comment string
	Fields  []Field // what else the input says about the document

	// Text is the stretch of raw text that the words were cut from. It is
	// empty for tokenised input, whose words have no offsets.
	Text  string
	Words []Word

	// Verbatim is the sentence's lines, if it was read from CoNLL-U. That
	// format's writer takes from them what a Sentence has no place for.
	Verbatim string

	Root  *Node  // nil for a sentence with no tree
	Parse *Parse // nil unless a parser made Root

	// Given is what a parser must keep in its tree. It is usually nil.
	Given *Partial
}

// A Word is a token and its annotation. What is not known is empty.
type Word struct {
	Form, Lemma, Tag, Morph string

	// Normal is the form in standard spelling, where the input has one beside the
	// form as it is written.
	Normal string

	// Start and End count code points in the decoded document.
	Start, End int64
}

// A Parse says how a parser came to a sentence's tree.
type Parse struct {
	LogProb      float64
	Status       Status
	Alternatives []Alternative // distinct trees, best first; the first is Root
	Failure      error         // why the status is failed, if the parser knows; no file holds it
	Unkept       []*Conflict   // what was given, and contradicted the rest
}

// An Alternative is one of a sentence's k best trees.
type Alternative struct {
	Root    *Node
	LogProb float64
}

// Status says whether a parse is the search's best, and if not, why.
type Status string

// The statuses of a parse.
const (
	StatusOK     Status = "ok"
	StatusSplit  Status = "split"  // too long, and parsed in pieces
	StatusBudget Status = "budget" // the search ran out of states and finished greedily
	StatusFailed Status = "failed" // a flat tree
)

// A Field is a document's attribute or a column carried over from a table.
type Field struct {
	Name  string
	Type  FieldType
	Value string // as package strconv writes a value of Type
	Null  bool
}

// FieldType is the column type that a Field takes in a table.
type FieldType uint8

// The types of a Field.
const (
	StringField FieldType = iota
	IntField
	FloatField
	BoolField
)
