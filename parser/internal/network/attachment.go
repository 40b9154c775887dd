package network

import (
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// An attachment scorer gives each word a probability for every other word of
// being its host, the head of the phrase that it hangs in. A far host costs the
// parser many swaps, but this scorer no more than a near one. A word that is its
// own host heads the sentence.
type attachment struct {
	bilstm          *nn.BiLSTM // may be nil
	hidden, queries *nn.Dense
	hints           *nn.Dense // from a state's hints to its hidden layer
}

const (
	// A word has a score of its own for each distance up to reach, on either side.
	reach     = 31
	distances = 2*reach + 1

	// givenArcWeight is how many arcs of a parser's own a given one counts for.
	givenArcWeight = 4
)

func newAttachment(n *Network, encoded int) *attachment {
	p, a, width := &n.Params, new(attachment), n.AttachmentWidth
	if n.AttachmentContext > 0 {
		a.bilstm, encoded = p.BiLSTM("attachment.context", encoded, n.AttachmentContext), 2*n.AttachmentContext
	}
	a.hidden = p.Dense("attachment.hidden", encoded, 2*width)
	a.queries = p.Dense("attachment.queries", width, width+distances)
	a.hints = p.Additive("attachment.hints", len(hints{}), n.HiddenWidth)
	return a
}

// score returns the log-probabilities of each sentence, with a row for each word
// and a column for each host.
func (a *attachment) score(r *Runner, x nn.Batch, lengths []int) []nn.Batch {
	t, width := r.Tape, r.AttachmentWidth
	if a.bilstm != nil {
		x = t.Dropout(a.bilstm.Run(t, x, lengths), r.Noise.Dropout)
	}
	hidden := r.hiddenLayer(a.hidden, x)
	queries := t.Affine(a.queries, hidden.Columns(0, width))
	scores, row := t.Pairs(queries.Columns(0, width), hidden.Columns(width, width), lengths), 0
	for i, length := range lengths {
		for word := range length {
			from, to := max(word-reach, 0), min(word+reach+1, length)
			t.Add(scores[i].Row(word).Slice(from, to-from), queries.Row(row).Slice(width+reach+from-word, to-from))
			row++
		}
		scores[i] = t.Activate(nn.LogSoftmax, scores[i])
	}
	return scores
}

// attachmentLoss is that of a tree's arcs, and again of those that were given.
func (r *Runner) attachmentLoss(logProbs nn.Batch, s *tree.Sentence) float64 {
	gold := make([]int, len(s.Words))
	for word, arc := range s.Root.Arcs() {
		gold[word] = hostColumn(word, arc.Head)
	}
	loss := r.Tape.Loss(logProbs, gold)
	if s.Given == nil {
		return loss
	}
	for word := range gold {
		gold[word] = none
	}
	for _, arc := range s.Given.Arcs {
		gold[arc.Word] = hostColumn(arc.Word, arc.Head)
	}
	for range givenArcWeight - 1 {
		loss += r.Tape.Loss(logProbs, gold)
	}
	return loss
}

func hostColumn(word, head int) int {
	if head == tree.NoHead {
		return word
	}
	return head
}
