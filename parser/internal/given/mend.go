package given

import (
	"cmp"
	"slices"

	"github.com/crossbranch/crossbranch/tree"
)

// A spine is a word with the phrases that it heads, and the place where it hangs.
type spine struct {
	leaf     *tree.Node
	phrases  []*tree.Node // from the word up, without the root
	unary    []bool
	function string // of the top one
	depth    int    // in arcs

	host       int    // none for the word that heads the sentence
	level      int    // which of the host's phrases is the parent
	underLabel string // the parent's, in the tree as it was

	zone       int // the one in which it gets its host; none until that is settled
	dependents []int
}

// underRoot is the level of a child of the root.
const underRoot = 1 << 30

// A mender rebuilds one tree.
type mender struct {
	*Constraints
	spines []spine
	spare  string // the label of a new phrase for which nothing suggests one
}

// Mend changes a tree, as little as it easily can, so that it has every given
// phrase and arc, with their functions. A tree that has them keeps its shape.
// Heads must be marked, and are so afterwards.
func (c *Constraints) Mend(root *tree.Node, spareLabel string) {
	m := mender{Constraints: c, spines: make([]spine, len(c.zoneOf)), spare: spareLabel}
	m.spines[m.read(root, root, 0)].host = none
	head := m.settleHosts()
	top, below := m.build(head)
	over(root, top, below).Sort()
	dropLostEdges(root)
}

// read takes a tree apart, and returns its head word.
func (m *mender) read(node, root *tree.Node, depth int) int {
	if node.IsWord() {
		m.spines[node.Position] = spine{leaf: node, function: node.Function, depth: depth, zone: none}
		return node.Position
	}
	headChild := node.HeadChild()
	head := m.read(headChild, root, depth)
	s, level, label := &m.spines[head], underRoot, m.spare
	if node != root {
		level, label = len(s.phrases), node.Label
		s.phrases, s.unary, s.function = append(s.phrases, node), append(s.unary, len(node.Children) == 1), node.Function
	}
	for _, child := range node.Children {
		if child != headChild {
			dependent := &m.spines[m.read(child, root, depth+1)]
			dependent.host, dependent.level, dependent.underLabel = head, level, label
		}
	}
	return head
}

// settleHosts works through the zones from the inside out. A zone's members are
// its own words, and the heads of the zones just under it. It returns the word
// that heads the sentence.
func (m *mender) settleHosts() (head int) {
	members := make([][]int, len(m.zones))
	for word, z := range m.zoneOf {
		members[z] = append(members[z], word)
	}
	for z := len(m.zones) - 1; z >= sentence; z-- {
		head = m.headOf(z, members[z])
		for _, word := range members[z] {
			if word != head && m.arcs[word] != nil {
				m.settle(word, m.arcs[word].Head, z)
			}
		}
		for _, word := range members[z] {
			if word != head && m.arcs[word] == nil {
				m.settle(word, m.freeHost(word, head, z), z)
			}
		}
		if z != sentence {
			members[m.zones[z].parent] = append(members[m.zones[z].parent], head)
		}
	}
	return head
}

// headOf takes the highest member that is free to head a zone, unless arcs force one.
func (m *mender) headOf(z int, members []int) int {
	if m.zones[z].head != none {
		return m.zones[z].head
	}
	free := slices.DeleteFunc(slices.Clone(members), func(word int) bool { return m.arcs[word] != nil })
	return slices.MinFunc(free, func(a, b int) int { return cmp.Or(m.spines[a].depth-m.spines[b].depth, a-b) })
}

// freeHost returns the member that has a word's old host, or the zone's head if
// there is none or it would close a cycle.
func (m *mender) freeHost(word, head, z int) int {
	host := m.spines[word].host
	if host == none || m.Shared(word, host) < z {
		return head
	}
	for m.spines[host].zone > z {
		host = m.spines[host].host
	}
	top := host
	for m.spines[top].zone != none {
		top = m.spines[top].host
	}
	if top == word {
		return head
	}
	return host
}

func (m *mender) settle(word, host, z int) {
	s := &m.spines[word]
	if s.host == none {
		s.level, s.underLabel = underRoot, m.spare
	}
	if s.host != host && s.level != underRoot {
		s.level = max(len(m.spines[host].phrases)-1, 0)
	}
	s.host, s.zone = host, z
	m.spines[host].dependents = append(m.spines[host].dependents, word)
}

// build returns the largest phrase that a word heads. For the word that heads the
// sentence it also returns the root's other children.
func (m *mender) build(word int) (top *tree.Node, underTheRoot []*tree.Node) {
	s := &m.spines[word]
	for _, dependent := range s.dependents {
		if d := &m.spines[dependent]; d.level == underRoot && (s.zone != none || d.zone != sentence) {
			d.level = max(len(s.phrases)-1, 0)
		}
	}
	slices.SortStableFunc(s.dependents, func(a, b int) int {
		return cmp.Or(m.spines[b].zone-m.spines[a].zone, m.spines[a].level-m.spines[b].level)
	})
	climb, left := climb{spine: s, top: s.leaf}, s.dependents
	for z := m.zoneOf[word]; ; z = m.zones[z].parent {
		for len(left) > 0 && m.spines[left[0]].zone == z {
			first := &m.spines[left[0]]
			var children []*tree.Node
			for ; len(left) > 0 && m.spines[left[0]].zone == z && m.spines[left[0]].level == first.level; left = left[1:] {
				child, _ := m.build(left[0])
				children = append(children, child)
			}
			if first.level == underRoot {
				underTheRoot = children
			} else {
				climb.to(first.level, first.underLabel, children)
			}
		}
		if z == s.zone || z == sentence {
			break
		}
		climb.overUnary()
		climb.top = withLabels(climb.top, m.zones[z].phrases, cmp.Or(s.underLabel, m.spare))
	}
	climb.past(len(s.phrases))
	climb.top.Head, climb.top.Function = false, cmp.Or(climb.top.Function, s.function)
	if arc := m.arcs[word]; arc != nil && arc.Head != tree.NoHead {
		climb.top.Function = cmp.Or(arc.Function, climb.top.Function)
	}
	return climb.top, underTheRoot
}

// A climb puts a spine's phrases over its word again. One that has lost all its
// dependents is left out.
type climb struct {
	*spine
	top  *tree.Node
	next int // the first level that it has not passed
}

// to adds the phrase of a level, or a new one if that is missing or has been used.
func (c *climb) to(level int, label string, dependents []*tree.Node) {
	c.past(level)
	phrase := &tree.Node{Label: label}
	if level < len(c.phrases) && level == c.next {
		phrase, c.next = c.phrases[level], level+1
	} else if level < len(c.phrases) {
		phrase.Label = c.phrases[level].Label
	}
	c.top = over(phrase, c.top, dependents)
}

func (c *climb) past(level int) {
	for ; c.next < level; c.next++ {
		if c.unary[c.next] {
			c.top = over(c.phrases[c.next], c.top, nil)
		}
	}
}

func (c *climb) overUnary() {
	for c.next < len(c.phrases) && c.unary[c.next] {
		c.past(c.next + 1)
	}
}

func over(phrase, head *tree.Node, dependents []*tree.Node) *tree.Node {
	head.Head, phrase.Children = true, dependents
	phrase.Children = append(phrase.Children, head)
	return phrase
}

// withLabels makes the chain of phrases over a zone's words have the wanted ones,
// and returns its top. A chain that lacks one is replaced.
func withLabels(top *tree.Node, wanted []tree.Phrase, spare string) *tree.Node {
	var chain []*tree.Node
	for node := top; !node.IsWord() && (node == top || len(chain[len(chain)-1].Children) == 1); node = node.Children[0] {
		chain = append(chain, node)
	}
	var matches []*tree.Node
	for _, node := range chain {
		if i := len(matches); i < len(wanted) && (wanted[i].Label == node.Label || wanted[i].Label == tree.AnyLabel) {
			matches = append(matches, node)
		}
	}
	if len(matches) < len(wanted) {
		if len(chain) > 0 {
			top, spare = chain[len(chain)-1], top.Label
			matches = []*tree.Node{top}
		}
		for len(matches) < len(wanted) {
			top = over(&tree.Node{Label: spare}, top, nil)
			matches = slices.Insert(matches, 0, top)
		}
	}
	for i, phrase := range wanted {
		if matches[i].Function = cmp.Or(phrase.Function, matches[i].Function); phrase.Label != tree.AnyLabel {
			matches[i].Label = phrase.Label
		}
	}
	return top
}

// dropLostEdges takes out the secondary edges whose parent has gone, or has become the first parent.
func dropLostEdges(root *tree.Node) {
	present := map[*tree.Node]bool{}
	for node := range root.Preorder() {
		present[node] = true
	}
	for parent := range root.Preorder() {
		for _, child := range parent.Children {
			child.Secondary = slices.DeleteFunc(child.Secondary, func(edge tree.Edge) bool { return !present[edge.Parent] || edge.Parent == parent })
		}
	}
}
