package search

import (
	"math/rand/v2"
	"testing"

	"github.com/crossbranch/crossbranch/oracle/transition"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

func TestHashesTellTheSameTreesApartAsShapes(t *testing.T) {
	const words, derivations = 4, 20_000
	vocabulary := network.Vocabulary{Labels: network.NewIndex([]string{tree.RootLabel, "A", "B"})}
	random, hasher := rand.New(rand.NewPCG(1, 2)), shapeHasher{}
	hashes, shapes := map[string]uint64{}, map[uint64]string{}
	for range derivations {
		state, actions := transition.NewState(words), []network.Action(nil)
		for state.PromoteLimit = 2; !state.Situation().Finished(); {
			if action := network.Action(random.IntN(int(transition.Promote) + 3)); state.Apply(vocabulary.Transition(action)) == nil {
				actions = append(actions, action)
			}
		}
		stack, _ := state.Items()
		shape, hash := Shape(stack[0]), hasher.hash(words, actions)
		if known, ok := hashes[shape]; ok && known != hash {
			t.Fatalf("%v builds a known tree, and has a new hash", actions)
		}
		if known, ok := shapes[hash]; ok && known != shape {
			t.Fatalf("%v builds a new tree, and has a known hash", actions)
		}
		hashes[shape], shapes[hash] = hash, shape
	}
	if len(hashes) == derivations {
		t.Error("no tree was built twice")
	}
}
