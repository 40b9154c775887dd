package table

import (
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/tree"
)

// The columns of the sentence table, in order.
const (
	colSource = iota
	colSentence
	colID
	colDocID
	colLength
	colWords
	colTags
	colTree
	colConstituents
	colLogProb
	colSwaps
	colGapDegree
	colStatus
	colAlternatives
	colText
	colStarts
	colEnds
	colLemmas
	colMorphs
	colFunctions
	colSecondaryEdges
	colComment
	colAttributes
	colNormalForms
	standardColumns
)

// The fields of a constituent.
const (
	phraseLabel = iota
	phraseFunction
	phraseParent
	phraseHead
	phrasePositions
	phraseFanOut
	phraseConfidence
	phraseFields
)

// The fields of a secondary edge, which starts at a word or at a constituent.
const (
	edgeWord = iota
	edgeConstituent
	edgeParent
	edgeFunction
)

var sentenceSchema = [standardColumns]cell.Column{
	colSource:   cell.Of("source", cell.String),
	colSentence: cell.Of("sentence", cell.Int64),
	colID:       uniqueString("id"),
	colDocID:    cell.Of("doc_id", cell.String),
	colLength:   cell.Of("length", cell.Int32),
	colWords:    cell.ListOf("words", cell.String),
	colTags:     cell.ListOf("tags", cell.String),
	colTree:     uniqueString("tree"),
	colConstituents: cell.StructsOf("constituents",
		cell.Of("label", cell.String),
		cell.Of("function", cell.String),
		cell.Of("parent", cell.Int32),
		cell.Of("head", cell.Int32),
		cell.ListOf("positions", cell.Int32),
		cell.Of("fan_out", cell.Int32),
		cell.Of("confidence", cell.Float32)),
	colLogProb:      cell.Of("log_prob", cell.Float64),
	colSwaps:        cell.Of("swaps", cell.Int32),
	colGapDegree:    cell.Of("gap_degree", cell.Int32),
	colStatus:       cell.Of("status", cell.String),
	colAlternatives: cell.StructsOf("alternatives", uniqueString("tree"), cell.Of("log_prob", cell.Float64)),
	colText:         uniqueString("text"),
	colStarts:       cell.ListOf("starts", cell.Int64),
	colEnds:         cell.ListOf("ends", cell.Int64),
	colLemmas:       cell.ListOf("lemmas", cell.String),
	colMorphs:       cell.ListOf("morphs", cell.String),
	colFunctions:    cell.ListOf("functions", cell.String),
	colSecondaryEdges: cell.StructsOf("secondary_edges",
		cell.Of("word", cell.Int32),
		cell.Of("constituent", cell.Int32),
		cell.Of("parent", cell.Int32),
		cell.Of("function", cell.String)),
	colComment:     uniqueString("comment"),
	colAttributes:  cell.StructsOf("attributes", cell.Of("name", cell.String), cell.Of("value", cell.String)),
	colNormalForms: cell.ListOf("normal_forms", cell.String),
}

func uniqueString(name string) cell.Column {
	return cell.Column{Name: name, Kind: cell.String, Unique: true}
}

// SentenceColumns returns the names of the columns that every sentence table
// has, unless it is trimmed. Kept columns stand before the last.
func SentenceColumns() []string { return cell.Names(sentenceSchema[:]) }

var fieldKinds = [...]cell.Kind{
	tree.StringField: cell.String,
	tree.IntField:    cell.Int64,
	tree.FloatField:  cell.Float64,
	tree.BoolField:   cell.Bool,
}

// keptColumns returns the standard columns and one for each field. A name
// that is taken gets "doc_" in front until it is free, whatever the letter
// case, which SQL ignores.
func keptColumns(fields []tree.Field) []cell.Column {
	columns := slices.Clone(sentenceSchema[:])
	taken := map[string]bool{}
	for _, column := range columns {
		taken[column.Name] = true
	}
	for _, field := range fields {
		name := field.Name
		for name == "" || taken[strings.ToLower(name)] {
			name = "doc_" + name
		}
		taken[strings.ToLower(name)] = true
		columns = append(columns, cell.Of(name, fieldKinds[field.Type]))
	}
	return columns
}
