package draw

import "github.com/crossbranch/crossbranch/tree"

// WriteMarked draws a sentence's tree with some of its phrases and words in square
// brackets. A star would say that they are ungrammatical.
func (w *Writer) WriteMarked(s *tree.Sentence, nodes ...*tree.Node) error {
	marked := differences{phrases: map[*tree.Node]bool{}, tags: map[int]bool{}, areMatches: true}
	for _, node := range nodes {
		if node.IsWord() {
			marked.tags[node.Position] = true
		} else {
			marked.phrases[node] = true
		}
	}
	return w.draw(s, newDiagram(title(s), s, marked, w.options))
}
