package search

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/metrics/estimate"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/tree"
)

// A row's key holds all that the row means, where no spreadsheet will round or translate
// it: keyPrefix, and then a sheetKey as JSON, compressed by zlib and in base64.
const keyPrefix = "v1."

type sheetKey struct {
	Origin origin        `json:"origin"`
	Row    int           `json:"row"`
	Case   estimate.Case `json:"case"`

	Source string       `json:"source"`
	Number int64        `json:"sentence"`
	ID     string       `json:"id"`
	DocID  string       `json:"doc_id,omitempty"`
	Text   string       `json:"text,omitempty"`
	Status tree.Status  `json:"status,omitempty"`
	Fields []tree.Field `json:"fields,omitempty"`
	Words  [][4]string  `json:"words"` // form, lemma, tag and morphology
	Tree   []keyNode    `json:"tree"`  // parents first
	Match  []keyEdge    `json:"match"` // with -1 for a node that is not bound
}

type keyNode struct {
	Label      string    `json:"l,omitempty"`
	Function   string    `json:"f,omitempty"`
	Parent     int       `json:"p,omitempty"`
	Position   int       `json:"w,omitempty"`
	Head       bool      `json:"h,omitempty"`
	Confidence float32   `json:"c,omitempty"`
	Secondary  []keyEdge `json:"s,omitempty"`
}

type keyEdge struct {
	Node     int    `json:"n"`
	Function string `json:"f,omitempty"`
}

func encodeKey(from origin, row Row) (string, error) {
	s := row.Sentence
	key := sheetKey{Origin: from, Row: row.Number, Case: row.drawn, Source: s.Source, Number: s.Number, ID: s.ID, DocID: s.DocID, Text: s.Text, Fields: s.Fields}
	if s.Parse != nil {
		key.Status = s.Parse.Status
	}
	for _, word := range s.Words {
		key.Words = append(key.Words, [4]string{word.Form, word.Lemma, word.Tag, word.Morph})
	}
	nodes := slices.Collect(s.Root.Preorder())
	key.Tree = make([]keyNode, len(nodes))
	for i, n := range nodes {
		key.Tree[i] = keyNode{Label: n.Label, Function: n.Function, Parent: key.Tree[i].Parent, Position: n.Position, Head: n.Head, Confidence: n.Confidence}
		for _, child := range n.Children {
			key.Tree[slices.Index(nodes, child)].Parent = i
		}
		for _, edge := range n.Secondary {
			key.Tree[i].Secondary = append(key.Tree[i].Secondary, keyEdge{slices.Index(nodes, edge.Parent), edge.Function})
		}
	}
	for _, n := range row.Nodes {
		key.Match = append(key.Match, keyEdge{slices.Index(nodes, n.Node), n.Function})
	}
	var packed bytes.Buffer
	compressor := zlib.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(compressor).Encode(key), compressor.Close())
	return keyPrefix + base64.RawURLEncoding.EncodeToString(packed.Bytes()), err
}

var errDamagedKey = errors.New("its key is damaged or missing: that column must stay as it was written")

func decodeKey(text string) (origin, Row, error) {
	packed, ok := strings.CutPrefix(text, keyPrefix)
	if !ok && laterKey.MatchString(text) {
		return origin{}, Row{}, errors.New("the sheet is of a later format than this crossbranch reads: get a newer one")
	}
	var key sheetKey
	if !ok || unpack(packed, &key) != nil {
		return origin{}, Row{}, errDamagedKey
	}
	s, nodes := key.sentence()
	isSound := key.Row >= 1 && key.Row <= key.Origin.Design.Size && key.Case.Weight > 0 && key.Case.SentenceWeight > 0
	if s == nil || !isSound {
		return origin{}, Row{}, errDamagedKey
	}
	match := queries.Match{Sentence: s, Probability: key.Case.Probability, InBest: key.Case.InBest, Nodes: make(query.Match, len(key.Match))}
	for i, bound := range key.Match {
		if bound.Node >= 0 && bound.Node < len(nodes) {
			match.Nodes[i] = query.Node{Node: &nodes[bound.Node], Function: bound.Function}
		}
	}
	return key.Origin, Row{Number: key.Row, Match: match, drawn: key.Case}, nil
}

var laterKey = regexp.MustCompile(`^v\d+\.`)

// unpack reads to the end, where zlib has its checksum.
func unpack(packed string, key *sheetKey) error {
	expanded, err := zlib.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(packed)))
	if err != nil {
		return err
	}
	data, err := io.ReadAll(io.LimitReader(expanded, formats.MaxRecord))
	if err != nil {
		return err
	}
	return json.Unmarshal(data, key)
}

// sentence returns nil if the key holds no valid tree.
func (key *sheetKey) sentence() (*tree.Sentence, []tree.Node) {
	s := &tree.Sentence{Source: key.Source, Number: key.Number, ID: key.ID, DocID: key.DocID, Text: key.Text, Fields: key.Fields}
	if key.Status != "" {
		s.Parse = &tree.Parse{Status: key.Status}
	}
	for _, word := range key.Words {
		s.Words = append(s.Words, tree.Word{Form: word[0], Lemma: word[1], Tag: word[2], Morph: word[3]})
	}
	nodes := make([]tree.Node, len(key.Tree))
	for i, n := range key.Tree {
		nodes[i] = tree.Node{Label: n.Label, Function: n.Function, Position: n.Position, Head: n.Head, Confidence: n.Confidence}
		for _, edge := range n.Secondary {
			if edge.Node >= 0 && edge.Node < len(nodes) {
				nodes[i].Secondary = append(nodes[i].Secondary, tree.Edge{Function: edge.Function, Parent: &nodes[edge.Node]})
			}
		}
		switch {
		case i == 0:
			s.Root = &nodes[0]
		case n.Parent < 0 || n.Parent >= i:
			return nil, nil
		default:
			nodes[n.Parent].Children = append(nodes[n.Parent].Children, &nodes[i])
		}
	}
	if s.Root == nil || s.Validate() != nil {
		return nil, nil
	}
	return s, nodes
}
