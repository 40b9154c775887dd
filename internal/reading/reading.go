// Package reading numbers the ways in which releases have read their input. A data
// set records its Version and is finished by it, so that it gets the same rows
// whichever release goes on with it.
//
// Whatever makes other sentences of the same bytes is a Change in the list below.
// The rules that a change has replaced are kept in this package, and nowhere else.
package reading

// A Version is a way of reading. The zero value stands for Today.
type Version int

// Today is the version of every run that does not go on with an older data set.
const Today Version = 3

// A Change is something that is read otherwise from some version on.
type Change struct{ since Version }

// Has reports whether v reads as a change has it.
func (v Version) Has(change Change) bool { return v == 0 || v >= change.since }

// The changes of version 2.
var (
	FolderRules = Change{2} // a folder's files are chosen by their kind, and archives are opened
	Documents   = Change{2} // documents and spreadsheets are formats, and likely content is acted on
	WebText     = Change{2} // faces, mentions, footnote markers and brackets around addresses
	PennWords   = Change{2} // English is cut as the Penn treebanks cut it
)

// The changes of version 3.
var (
	MoreFormats     = Change{3} // see newFormats; also trees after a comment, and CoNLL in markup
	FinerWords      = Change{3} // .05, :d, didnʼt, theres, speech tags, citations, page breaks, soft hyphens
	HistoricalTrees = Change{3} // comments, word=lemma, TAG^morphology and split words in Penn historical files
	Metadata        = Change{3} // Alpino's <meta>, and front matter as YAML and TOML have it
	NormalForms     = Change{3} // words have them, and tables a column for them
	FileNames       = Change{3} // bytes that are not UTF-8 are spelled out; a tar file needs its end
	LanguageShares  = Change{3} // short and mixed text gets the model of most of its sentences
	Editions        = Change{3} // TEI's speakers, variants and broken words; FoLiA's text classes; XML's entities
	PageFurniture   = Change{3} // HTML's footnote marks, page numbers and CDATA
	SpeechOnly      = Change{3} // subtitles without sounds, speakers' names and rolling repetitions
	TableLayouts    = Change{3} // R's row names, backslashes before quotes, a spreadsheet's long numbers
)
