package solve

import (
	"cmp"
	"slices"
)

// A plan solves one conjunction.
type plan struct {
	checks []test // on the variables that are bound beforehand
	levels []*level
}

// A level binds one more variable.
type level struct {
	id       int
	variable variable
	filters  []nodeTest // that depend on it alone
	checks   []test     // on it and earlier ones
}

func (c *compiler) plans(formula []conjunction, outer []variable) (plans []*plan) {
	for _, alternative := range formula {
		if !alternative.dangles(outer) {
			plans = append(plans, c.plan(alternative, outer))
		}
	}
	return plans
}

// plan orders the variables of an alternative that are not bound outside it, and
// puts each constraint where it can first be tested.
func (c *compiler) plan(alternative conjunction, outer []variable) *plan {
	c.grow(len(alternative))
	all := distinct(append(alternative.own(), outer...))
	var waiting conjunction
	for _, constraint := range alternative {
		if constraint = c.resolve(constraint, all); constraint.holds != nil || constraint.fits != nil {
			waiting = append(waiting, constraint)
		}
	}
	// Subqueries cost most, so they go last.
	slices.SortStableFunc(waiting, func(a, b constraint) int { return cmp.Compare(min(len(a.subquery), 1), min(len(b.subquery), 1)) })
	bound := slices.Clone(outer)
	ready := func() (tests conjunction) {
		waiting = slices.DeleteFunc(waiting, func(c constraint) bool {
			if unbound(c, bound) == 0 {
				tests = append(tests, c)
			}
			return unbound(c, bound) == 0
		})
		return tests
	}
	plan := new(plan)
	for _, constraint := range ready() {
		plan.checks = append(plan.checks, constraint.test())
	}
	for len(bound) < len(all) {
		l := &level{id: c.levels, variable: c.next(waiting, all, bound)}
		c.levels++
		bound = append(bound, l.variable)
		for _, constraint := range ready() {
			if constraint.fits != nil {
				l.filters = append(l.filters, constraint.fits)
			} else {
				l.checks = append(l.checks, constraint.holds)
			}
		}
		plan.levels = append(plan.levels, l)
	}
	return plan
}

func (c constraint) test() test {
	if c.fits == nil {
		return c.holds
	}
	return func(s *state) bool { return c.fits(s, s.nodes[c.variables[0]]) }
}

// resolve gives a subquery its test. Its variables are then those that it shares
// with the query around it; the others are its own.
func (c *compiler) resolve(sub constraint, outer []variable) constraint {
	if sub.subquery == nil {
		return sub
	}
	plans, wanted := c.plans(sub.subquery, outer), sub.wanted
	sub.variables = slices.DeleteFunc(slices.Clone(sub.variables), func(v variable) bool { return !slices.Contains(outer, v) })
	sub.holds = func(s *state) bool { return slices.ContainsFunc(plans, s.solvable) == wanted }
	return sub
}

func unbound(c constraint, bound []variable) (count int) {
	for _, v := range c.variables {
		if !slices.Contains(bound, v) {
			count++
		}
	}
	return count
}

// next chooses the variable that the constraints leave the fewest choices for.
func (c *compiler) next(waiting conjunction, all, bound []variable) variable {
	scores := make([]int, len(c.variables))
	for _, constraint := range waiting {
		if !constraint.selective || unbound(constraint, bound) > 1 {
			continue
		}
		for _, v := range constraint.variables {
			// A tie to a bound variable counts for more than any description.
			scores[v] += 1 + maxSize*min(len(constraint.variables)-1, 1)
		}
	}
	best := -1
	for _, v := range all {
		if !slices.Contains(bound, v) && (best < 0 || scores[v] > scores[best]) {
			best = v
		}
	}
	return best
}
