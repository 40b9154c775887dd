package transition_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/tree"
)

const crossing = "shift shift shift pro:VP swap adj-left shift pro:S adj-left pro:ROOT"

func sequence(t testing.TB, names string) []transition.Transition {
	t.Helper()
	moves, err := transition.ParseSequence(names)
	if err != nil {
		t.Fatal(err)
	}
	return moves
}

// show writes a tree with a star on each head child.
func show(nodes ...*tree.Node) string {
	var parts []string
	for _, n := range nodes {
		text := string(rune('0' + n.Position))
		if !n.IsWord() {
			text = "(" + n.Label + " " + show(n.Children...) + ")"
		}
		if n.Head {
			text += "*"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " ")
}

func TestNames(t *testing.T) {
	if got := strings.Join(transition.Names(sequence(t, crossing+" adj-right")), " "); got != crossing+" adj-right" {
		t.Errorf("names came back as %q", got)
	}
	for _, name := range []string{"", "pro:", "pro", "Shift", "shift:NP", "reduce"} {
		if move, err := transition.Parse(name); err == nil {
			t.Errorf("%q was read as %v", name, move)
		}
	}
}

func TestReplay(t *testing.T) {
	root, err := transition.Replay(3, sequence(t, crossing))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := show(root), "(ROOT (S (VP 0 2*) 1*)*)"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestReplayRefuses(t *testing.T) {
	for names, want := range map[string]string{
		"":                                    "end before",
		"shift pro:ROOT":                      "end before",
		"shift shift pro:S adj-left":          "end before",
		"swap":                                "step 0",
		"pro:NP":                              "step 0",
		"shift shift shift":                   "step 2",
		"shift shift adj-left":                "step 2",
		"shift pro:ROOT pro:S":                "step 2",
		"shift pro:ROOT shift pro:ROOT":       "step 3",
		"shift shift swap shift swap":         "step 4",
		"shift pro:ROOT shift pro:S adj-left": "step 4",
	} {
		if _, err := transition.Replay(2, sequence(t, names)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error with %q", names, err, want)
		}
	}
	if _, err := transition.Replay(0, nil); err == nil {
		t.Error("no words made a tree")
	}
}

func TestItemsAreSnapshots(t *testing.T) {
	state, moves := transition.NewState(3), sequence(t, crossing)
	var stack, buffer []*tree.Node
	for i, move := range moves {
		if err := state.Apply(move); err != nil {
			t.Fatal(err)
		}
		if i == 4 {
			stack, buffer = state.Items()
		}
	}
	if got, want := show(stack...)+" | "+show(buffer...), "0 (VP 2*) | 1"; got != want {
		t.Errorf("after the swap: got %s, want %s", got, want)
	}
}

func TestAnyLegalWalkEndsInATree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	choices := sequence(t, "shift swap adj-left adj-right pro:X pro:ROOT")
	for range 3000 {
		words := 1 + rng.IntN(12)
		state := transition.NewState(words)
		state.PromoteLimit = transition.MinPromoteLimit
		var moves []transition.Transition
		for !state.Situation().Finished() {
			legal := slices.DeleteFunc(slices.Clone(choices), func(m transition.Transition) bool { return !state.Allows(m) })
			if len(legal) == 0 || len(moves) > 10*words*words {
				t.Fatalf("%d words: no end after %v", words, moves)
			}
			moves = append(moves, legal[rng.IntN(len(legal))])
			if err := state.Apply(moves[len(moves)-1]); err != nil {
				t.Fatal(err)
			}
		}
		root, err := transition.Replay(words, moves)
		if err == nil {
			err = (&tree.Sentence{Words: slices.Repeat([]tree.Word{{Form: "w"}}, words), Root: root}).Validate()
		}
		if err != nil {
			t.Fatalf("%v: %v", moves, err)
		}
	}
}

func TestReplayAllocatesLittle(t *testing.T) {
	moves := sequence(t, "shift pro:ROOT"+strings.Repeat(" shift pro:NP adj-right", 99))
	allocations := testing.AllocsPerRun(10, func() {
		if _, err := transition.Replay(100, moves); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 4 {
		t.Errorf("%v allocations", allocations)
	}
}
