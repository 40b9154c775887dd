package network

import (
	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/given"
	"github.com/crossbranch/crossbranch/tree"
)

// A move against a constraint is charged and not forbidden, so a search has no
// dead end. Where keeping a constraint would take still less likely moves, it is
// better to mend the finished tree.
const (
	breachCharge     = 16
	wrongLabelCharge = 6
)

// Constrain steers the search in a chart that has just been started.
func (r *Runner) Constrain(c *Chart, constraints *given.Constraints) {
	words := len(c.items)
	if constraints.HasPhrases() {
		c.phrases = constraints
	}
	for len(c.hosts) < words { // without a scorer, all hosts are as good
		c.addHosts(make([]float32, words))
	}
	for word := range c.hosts {
		head, isGiven := constraints.Head(word)
		if !isGiven {
			continue
		}
		h, column := &c.hosts[word], hostColumn(word, head)
		clear(h.chances)
		for i := range h.costs {
			h.costs[i] += breachCharge / r.costWeight()
		}
		h.chances[column], h.costs[column] = 1, 0
	}
	c.rankHosts()
}

// costWeight is how much the hosts' costs count beside the moves' own.
func (n *Network) costWeight() float32 {
	if n.attachment == nil {
		return 1
	}
	return n.AttachmentWeight
}

// chargeForPhrases adds to the charges of the moves that would spoil a given phrase.
func (r *Runner) chargeForPhrases(point Point, o *open, due *charges) {
	c, s := point.Chart, point.State
	s0, s1 := c.next(&s, stack), c.next(&s, stack)
	if s0 == nil {
		return
	}
	words := o.all()
	closest := c.closestPhrase(words[0], words[1:])
	if closest > 0 {
		due.root += breachCharge
	}
	if s1 == nil {
		return
	}
	joint := c.phrases.Shared(int(s0.word), int(s1.word))
	rest := max(c.closestPhrase(s0.word, words[2:]), c.closestPhrase(s1.word, words[2:]))
	for child, parent := range [2]*item{s1, s0} {
		switch {
		case rest > joint, // a smaller phrase still lacks words
			joint > 0 && parent.class == transition.Root,
			parent.made < promoteRoot && c.lastJoint(parent) != joint: // the parent is a whole given phrase
			due.adjoin[child] += breachCharge
		case rest < joint && !r.mayBe(c.phrases.Label(joint), parent.promoted):
			due.adjoin[child] += wrongLabelCharge
		}
	}
}

// closestPhrase numbers the smallest given phrase that a word shares with any of others.
func (c *Chart) closestPhrase(word int32, others []int32) (closest int) {
	for _, other := range others {
		closest = max(closest, c.phrases.Shared(int(word), int(other)))
	}
	return closest
}

// lastJoint numbers the smallest given phrase around a phrase's head and its last child.
func (c *Chart) lastJoint(phrase *item) int {
	return c.phrases.Shared(int(phrase.word), int(c.items[phrase.dependent].word))
}

// mayBe reports whether a promote does as well as any for a given label.
func (v *Vocabulary) mayBe(label string, promote Action) bool {
	number := v.Labels.Of(label)
	return label == tree.AnyLabel || number == 0 || promote == promoteRoot+Action(number)
}
