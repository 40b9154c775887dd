package network

import (
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// An Example is a tree with the actions that build it.
type Example struct {
	Sentence *tree.Sentence
	Actions  []Action

	// LacksSecondary says that its treebank does not mark secondary edges.
	LacksSecondary bool
}

// A Loss is a negative log-likelihood, by what was predicted.
type Loss struct{ Actions, Predictors float64 }

// Loss runs the network over examples, ready for the tape's Backward. The
// oracle fixes every state beforehand, so all are scored at once.
func (r *Runner) Loss(examples []Example) Loss {
	sentences := make([][]tree.Word, len(examples))
	for i, example := range examples {
		sentences[i] = example.Sentence.Words
	}
	for len(r.charts) < len(examples) {
		r.charts = append(r.charts, NewChart(r.typeVectors.pool))
	}
	encoding, row := r.Encode(sentences), 0
	var (
		points []Point
		gold   []int
		trees  []Tree
		loss   Loss
	)
	for i, example := range examples {
		chart := r.charts[i]
		chart.Release()
		state := r.Start(chart, &encoding, row, len(sentences[i]))
		for _, action := range example.Actions {
			points, gold = append(points, Point{chart, state}), append(gold, int(action))
			state = chart.Apply(state, action)
		}
		trees = append(trees, Tree{chart, sentences[i], example.Sentence.Root, example.LacksSecondary})
		if r.attachment != nil {
			loss.Predictors += r.attachmentLoss(encoding.hosts[row], example.Sentence)
		}
		row += len(sentences[i])
	}
	loss.Actions = r.Tape.Loss(r.Score(points), gold)
	for _, p := range slices.Concat(r.beforeSearch, r.afterSearch) {
		loss.Predictors += p.loss(r, &group{sentences, &encoding, trees})
	}
	return loss
}
