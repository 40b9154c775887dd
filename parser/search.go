package parser

import (
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

// A search is the best-first beam search of Meister, Vieira and Cotterell (TACL
// 2020) in one sentence. Scores only fall, so the first finished parse to leave
// the queue is the one that a plain beam search would end with, and most of
// that search's states are never computed.
type search struct {
	vocabulary *network.Vocabulary
	chart      *network.Chart
	piece      *piece

	states []state // the last waits for its scores
	queue  queue
	taken  []int // how many states there are of each length
	beam   int
	floor  int // a shorter sequence can no longer win: a beam beyond it is full

	budget     int // of states, past which the search is greedy
	overBudget bool

	wanted int
	found  []tree.Alternative
	shapes []string // of the trees found
	done   bool

	moves []transition.Transition // scratch
}

// A state is a sequence of actions that has left the queue.
type state struct {
	entry
	network.State
	length int

	// The log-probabilities of its actions. Only the best that is left is in
	// the queue; those already offered are crossed out.
	untried []float32
}

// A plain beam search takes about 2.6 states a word and beam slot, so only a
// sentence that needs very many swaps can spend the budget.
const (
	statesPerWordAndSlot = 3
	spareStatesPerWord   = 16
)

func (s *search) start(p *piece, first network.State, options *Options) {
	*s = search{
		vocabulary: s.vocabulary, chart: s.chart, piece: p,
		states: append(s.states[:0], state{State: first}), queue: s.queue[:0], taken: append(s.taken[:0], 1),
		beam: options.Beam, wanted: options.trees(), shapes: s.shapes[:0], moves: s.moves,
		budget: (statesPerWordAndSlot*options.Beam + spareStatesPerWord) * (len(p.words) + 2),
	}
}

// point returns the state that step needs the scores of.
func (s *search) point() network.Point {
	return network.Point{Chart: s.chart, State: s.states[len(s.states)-1].State}
}

// step goes on to the next state that needs scores, or to the end.
func (s *search) step(logProbs []float32) {
	last := len(s.states) - 1
	s.states[last].untried = s.chart.Keep(logProbs)
	if last >= s.budget {
		if s.done = len(s.found) > 0; s.done {
			return
		}
		s.overBudget, s.beam, s.floor = true, 1, len(s.taken)
		if last >= s.budget+spareStatesPerWord*len(s.piece.words) { // swaps alone could take quadratic time
			s.states[last].untried[transition.Swap] = nn.Impossible
		}
	}
	s.offerNext(last)
	for s.take() {
		if !s.chart.Finished(s.point().State) {
			return
		}
		if s.collect(); len(s.found) == s.wanted || s.overBudget {
			break
		}
	}
	s.done = true
}

// offerNext queues the best untried action of a state, if it has a legal one.
func (s *search) offerNext(index int) {
	from := &s.states[index]
	best, logProb := -1, float32(nn.Impossible/2)
	for action, candidate := range from.untried {
		if candidate > logProb {
			best, logProb = action, candidate
		}
	}
	if best >= 0 {
		from.untried[best] = nn.Impossible
		s.queue.push(entry{score: from.score + float64(logProb), parent: int32(index), action: network.Action(best)})
	}
}

// take makes a state of the best entry that has room in its beam.
func (s *search) take() bool {
	for len(s.queue) > 0 {
		next := s.queue.pop()
		length := s.states[next.parent].length + 1
		if length < s.floor {
			continue
		}
		if length == len(s.taken) {
			s.taken = append(s.taken, 0)
		}
		if s.taken[length]++; s.taken[length] < s.beam {
			s.offerNext(int(next.parent))
		} else {
			s.floor = length + 1
		}
		s.states = append(s.states, state{entry: next, State: s.chart.Apply(s.states[next.parent].State, next.action), length: length})
		return true
	}
	return false
}

// collect adds the last state's tree, unless a better sequence has built it.
func (s *search) collect() {
	last := len(s.states) - 1
	s.moves = s.moves[:0]
	for i := last; i > 0; i = int(s.states[i].parent) {
		s.moves = append(s.moves, s.vocabulary.Transition(s.states[i].action))
	}
	slices.Reverse(s.moves)
	root, err := transition.Replay(len(s.piece.words), s.moves)
	if err != nil {
		panic(err) // the search takes only legal moves; Parser.tryAll recovers
	}
	if s.wanted > 1 {
		shape := string(appendShape(nil, root))
		if slices.Contains(s.shapes, shape) {
			return
		}
		s.shapes = append(s.shapes, shape)
	}
	s.found = append(s.found, tree.Alternative{Root: root, LogProb: s.states[last].score})
}

// finish hands over the result and frees the chart.
func (s *search) finish() {
	s.piece.trees, s.piece.overBudget = s.found, s.overBudget
	s.piece, s.found = nil, nil
	s.chart.Release()
}
