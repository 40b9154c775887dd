package network

import (
	"math"
	"slices"

	"github.com/crossbranch/crossbranch/nn"
)

// hosts says how well each word of the sentence would do as the host of one word.
type hosts struct {
	chances []float32 // probabilities
	costs   []float32 // their negative logarithms

	favourite int32
	margin    float32 // by which the next best costs more

	// The few arcs that are likely, from this word and to it. They spare each state
	// a pass over the whole sentence.
	likely, dependents []int32
}

// leastChance is that of a likely arc. A word's favourite is always one.
const leastChance = 1.0 / 64

// maxCost keeps one arc from outweighing all else, and chances from becoming
// denormal numbers, which are slow.
const maxCost = 16

// addHosts keeps the next word's row of log-probabilities.
func (c *Chart) addHosts(logProbs []float32) {
	c.hosts = slices.Grow(c.hosts, 1)[:len(c.hosts)+1] // its lists are used again
	h := &c.hosts[len(c.hosts)-1]
	h.chances, h.costs = c.memory.clone(logProbs), c.memory.clone(logProbs)
	for i, logProb := range logProbs {
		if logProb < -maxCost {
			logProb = -maxCost
		}
		h.chances[i], h.costs[i] = logProb, -logProb
	}
	nn.Exps(h.chances, h.chances)
}

// rankHosts derives the rest of all hosts from their chances and costs.
func (c *Chart) rankHosts() {
	c.heirs = c.heirs[:0]
	for word := range c.hosts {
		h := &c.hosts[word]
		h.likely, h.dependents = h.likely[:0], h.dependents[:0]
	}
	for word := range c.hosts {
		h := &c.hosts[word]
		if h.rank(); int(h.favourite) == word {
			c.heirs = append(c.heirs, h.favourite)
		}
		for host, chance := range h.chances {
			if (chance >= leastChance || int32(host) == h.favourite) && host != word {
				h.likely = append(h.likely, int32(host))
				c.hosts[host].dependents = append(c.hosts[host].dependents, int32(word))
			}
		}
	}
}

func (h *hosts) rank() {
	least, next := float32(math.MaxFloat32), float32(math.MaxFloat32)
	h.favourite = 0
	for i, cost := range h.costs {
		if cost < least {
			h.favourite, least, next = int32(i), cost, least
		} else if cost < next {
			next = cost
		}
	}
	h.margin = next - least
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
		least := h.surveyHosts(o, word, own)
		var claims float32 // what those words lose whose favourite it is
		for _, other := range h.dependents {
			if position := int(o.positions[other]); position != closed && other != o.root {
				theirs := &c.hosts[other]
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
	for _, word := range c.heirs {
		if word != o.words[0] && o.positions[word] != closed {
			claims += c.hosts[word].margin
		}
	}
	return claims
}

// surveyHosts fills in where a word's host may be, and returns the cost of the best
// one that is left.
func (h *hosts) surveyHosts(o *open, word int32, own []float32) (least float32) {
	least, hasLikely := math.MaxFloat32, false
	if o.root == none {
		least, own[headsAll] = h.costs[word], h.chances[word]
		hasLikely = h.chances[word] >= leastChance
	}
	for _, host := range h.likely {
		if position := int(o.positions[host]); position != closed {
			own[hostAt+position] += h.chances[host]
			if hasLikely = true; h.costs[host] < least {
				least = h.costs[host]
			}
		}
	}
	if hasLikely {
		return least
	}
	for _, host := range o.all() {
		if host != word && h.costs[host] < least {
			least = h.costs[host]
		}
	}
	return least
}

// scaledCost brings a cost into the range of the other hints.
func scaledCost(cost float32) float32 {
	if cost > 8 {
		return 2
	}
	return cost / 4
}
