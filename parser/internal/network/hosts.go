package network

import (
	"math"

	"github.com/crossbranch/crossbranch/nn"
)

// hosts says how well each word of the sentence would do as the host of one word.
type hosts struct {
	chances []float32 // probabilities
	costs   []float32 // their negative logarithms

	favourite int32
	margin    float32 // by which the next best costs more
}

// maxCost keeps one arc from outweighing all else, and chances from becoming
// denormal numbers, which are slow.
const maxCost = 16

// newHosts keeps a row of log-probabilities.
func (c *Chart) newHosts(logProbs []float32) hosts {
	h := hosts{chances: c.memory.clone(logProbs), costs: c.memory.clone(logProbs)}
	for i, logProb := range logProbs {
		if logProb < -maxCost {
			logProb = -maxCost
		}
		h.chances[i], h.costs[i] = logProb, -logProb
	}
	nn.Exps(h.chances, h.chances)
	h.rank()
	return h
}

func (h *hosts) rank() {
	least, next := float32(math.MaxFloat32), float32(math.MaxFloat32)
	for i, cost := range h.costs {
		if cost < least {
			h.favourite, least, next = int32(i), cost, least
		} else if cost < next {
			next = cost
		}
	}
	h.margin = next - least
}

// open lists the head words of a state's items, which alone can still get a host
// or be one.
type open struct {
	words []int32 // the stack from its top, then the buffer from its front
	depth int     // of the stack
	root  int32   // the one that heads ROOT, or none
}

func (c *Chart) listOpen(o *open, s State) {
	o.words, o.root = o.words[:0], none
	for side, cells := range c.cells {
		for at := s.top[side]; at != none; at = cells[at].below {
			o.words = append(o.words, cells[at].word)
		}
		if side == stack {
			o.depth = len(o.words)
		}
	}
	if s.hasRoot {
		o.root = s.rootWord
	}
}

// Where an item stands, as seen from one of the top two of the stack.
const (
	beside = iota // the other of the two
	third
	deeper
	nextInBuffer
	laterInBuffer
	positions
)

func (o *open) position(index int) int {
	switch {
	case index > o.depth:
		return laterInBuffer
	case index == o.depth:
		return nextInBuffer
	}
	return min(max(index-1, beside), deeper)
}

// hints tell the choice of a move what the attachment scorer expects of the top
// two items. The swaps that lead to a far host come before the adjoin that earns
// the reward, and so need to be foreseen.
type hints [2 * hintsOfItem]float32

// The hints of one item.
const (
	hostAt       = 0                  // by position, the chance that its host is there
	dependentsAt = hostAt + positions // by position, how many dependents it can expect
	headsAll     = dependentsAt + positions
	regretHint   = headsAll + 1
	claimsHint   = regretHint + 1
	hintsOfItem  = claimsHint + 1
)

// charges are what a search adds to the costs of moves. No arc is charged that
// is as good as can be had, and one that becomes impossible is charged at once.
type charges struct {
	adjoin [2]float32 // of making the top item a child, and the second
	root   float32
}

// survey fills in the hints of a state, which must be zero, and returns its charges.
func (c *Chart) survey(o *open, hints []float32) (due charges) {
	for top := range min(o.depth, 2) {
		word, own := o.words[top], hints[top*hintsOfItem:][:hintsOfItem]
		h := &c.hosts[word]
		// The best host that is left, and what those words lose whose favourite it is.
		least, claims := float32(math.MaxFloat32), float32(0)
		if o.root == none {
			least, own[headsAll] = h.costs[word], h.chances[word]
		}
		for i, other := range o.words {
			if i == top {
				continue
			}
			position, theirs := o.position(i), &c.hosts[other]
			own[hostAt+position] += h.chances[other]
			if h.costs[other] < least {
				least = h.costs[other]
			}
			if other != o.root {
				own[dependentsAt+position] += theirs.chances[word]
				if theirs.favourite == word {
					claims += theirs.margin
				}
			}
		}
		own[claimsHint] = scaledCost(claims)
		if o.depth > 1 {
			regret := h.costs[o.words[1-top]] - least
			own[regretHint], due.adjoin[top] = scaledCost(regret), regret+claims
		}
		if top == 0 && o.root == none {
			due.root = h.costs[word] - least + c.claimsOnRoot(o)
		}
	}
	return due
}

// claimsOnRoot is what the other words lose if the top item heads the sentence.
func (c *Chart) claimsOnRoot(o *open) (claims float32) {
	for _, word := range o.words[1:] {
		if h := &c.hosts[word]; h.favourite == word {
			claims += h.margin
		}
	}
	return claims
}

// scaledCost brings a cost into the range of the other hints.
func scaledCost(cost float32) float32 {
	if cost > 8 {
		return 2
	}
	return cost / 4
}
