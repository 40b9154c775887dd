package network

import (
	"slices"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/tree"
)

// secondary predicts which nodes have a further parent, as the subject of "she
// has left" belongs to both verbs. It gives each candidate a function or none,
// from three head words and the sum of the embeddings of what lies on its route.
type secondary struct {
	routeNumbers map[Route]int
	routeStarts  map[[2]string]bool

	routes, heights, classes, functions *nn.Param
	hidden, scores                      *nn.Dense
}

// The places in which a function is seen.
const (
	underParent = iota // so the parent does not lack it
	onPath
	besidePath // so there is a nearer node to share
	places
)

const (
	secondaryWidth = 64
	maxHeight      = 8
)

func newSecondary(n *Network) *secondary {
	params := &n.Params
	p := &secondary{
		routeNumbers: map[Route]int{}, routeStarts: map[[2]string]bool{},
		routes:    params.Table("secondary_routes", len(n.Routes), secondaryWidth),
		heights:   params.Table("secondary_heights", maxHeight, secondaryWidth),
		classes:   params.Table("secondary_classes", len(n.Labels.Names)+1, secondaryWidth),
		functions: params.Table("secondary_functions", places*len(n.FunctionNames.Names), secondaryWidth),
		hidden:    params.Dense("secondary_hidden", 3*n.NodeWidth+secondaryWidth, secondaryWidth),
		scores:    params.Dense("secondary_scores", secondaryWidth, len(n.FunctionNames.Names)),
	}
	for i, route := range n.Routes {
		p.routeNumbers[route], p.routeStarts[[2]string{route.From, route.Via}] = i, true
	}
	return p
}

// logits returns no batch if there is no candidate.
func (p *secondary) logits(r *Runner, trees []Tree) ([]candidate, nn.Batch) {
	var (
		candidates []candidate
		charts     []*Chart
	)
	worthTrying := func(from, via string) bool { return p.routeStarts[[2]string{from, via}] }
	for _, whole := range trees {
		if whole.lacksSecondary {
			continue
		}
		eachCandidate(append(make([]*tree.Node, 0, 2*maxHeight), whole.Root), worthTrying, func(c candidate) {
			if _, ok := p.routeNumbers[c.route]; ok {
				c.path = slices.Clone(c.path)
				candidates, charts = append(candidates, c), append(charts, whole.Chart)
			}
		})
	}
	if len(candidates) == 0 {
		return nil, nn.Batch{}
	}
	t := r.Tape
	x := t.New(len(candidates), p.hidden.Weights.Rows)
	rows := t.Join(&x)
	for i, c := range candidates {
		for _, node := range [3]*tree.Node{c.shared, c.parent(), c.path[0]} {
			r.addOutput(rows, &charts[i].items[node.HeadWord()])
		}
		rows.Skip(secondaryWidth)
		p.describeRoute(r, x.Row(i).Slice(3*r.NodeWidth, secondaryWidth), c)
	}
	return candidates, t.Affine(p.scores, r.hiddenLayer(p.hidden, x))
}

func (p *secondary) describeRoute(r *Runner, sum nn.Vector, c candidate) {
	add := func(table *nn.Param, row int) { r.Tape.Add(sum, r.Tape.Lookup(table, row)) }
	addFunction := func(node *tree.Node, place int) { add(p.functions, places*r.FunctionNames.Of(node.Function)+place) }
	add(p.routes, p.routeNumbers[c.route])
	add(p.heights, min(len(c.path)-2, maxHeight-1))
	add(p.classes, r.nodeClass(c.shared))
	for _, child := range c.parent().Children {
		addFunction(child, underParent)
	}
	for i := 1; i+1 < len(c.path); i++ {
		for _, child := range c.path[i].Children {
			if child == c.path[i+1] {
				addFunction(child, onPath)
			} else {
				addFunction(child, besidePath)
			}
		}
	}
}

// predict gives a phrase at most one secondary child of each function.
func (p *secondary) predict(r *Runner, g *group) {
	type choice struct {
		edge   tree.Edge
		shared *tree.Node
		lead   float32 // over having no edge
	}
	var choices []choice
	candidates, logits := p.logits(r, g.trees)
	for i, c := range candidates {
		scores := logits.Value.Row(i)
		function := best(scores)
		if function == 0 {
			continue
		}
		next := choice{tree.Edge{Function: r.FunctionNames.Names[function], Parent: c.parent()}, c.shared, scores[function] - scores[0]}
		if rival := slices.IndexFunc(choices, func(c choice) bool { return c.edge == next.edge }); rival < 0 {
			choices = append(choices, next)
		} else if next.lead > choices[rival].lead {
			choices[rival] = next
		}
	}
	for _, c := range choices {
		c.shared.Secondary = append(c.shared.Secondary, c.edge)
	}
}

func (p *secondary) loss(r *Runner, g *group) float64 {
	candidates, logits := p.logits(r, g.trees)
	if len(candidates) == 0 {
		return 0
	}
	gold := make([]int, len(candidates))
	for i := range candidates {
		gold[i] = r.FunctionNames.Of(candidates[i].function())
	}
	return r.classLoss(logits, gold)
}
