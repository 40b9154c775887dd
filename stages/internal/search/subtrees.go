package search

import (
	"io"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages/internal/queries"
	"github.com/crossbranch/crossbranch/stages/internal/run"
)

// subtrees shows a view of sentences each match's first node, as a sentence in which
// nothing is marked.
func subtrees(v view, nodes []queries.Shown) view {
	newWriter := func(w io.Writer, options formats.WriteOptions) (run.Writer[found], error) {
		sentences, err := v.NewWriter(w, options)
		return subtreeWriter{sentences, nodes}, err
	}
	return view{Layout: run.Layout[found]{Binary: v.Binary, NewWriter: newWriter}, isTreebank: v.isTreebank}
}

type subtreeWriter struct {
	run.Writer[found]
	nodes []queries.Shown
}

func (w subtreeWriter) Write(f found) error {
	for _, match := range f.matches {
		s := match.Sentence
		if bound := queries.Bound(w.nodes, match.Nodes); len(bound) > 0 {
			s = s.Subtree(match.Nodes[bound[0].Place].Node)
		}
		unmarked := queries.Match{Sentence: s, Nodes: make(query.Match, len(match.Nodes))}
		if err := w.Writer.Write(found{Sentence: s, matches: []queries.Match{unmarked}}); err != nil {
			return err
		}
	}
	return nil
}

func (w subtreeWriter) Flush() error { return run.Flush(w.Writer) }
