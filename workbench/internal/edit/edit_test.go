package edit

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
)

func TestChanges(t *testing.T) {
	// In preorder: ROOT 0, S 1, ik 2, las 3, NP 4, een 5, boek 6, PP 7, erover 8.
	const start = "(ROOT (S 0 1 (NP 2 3) (PP 4)))"
	for _, test := range []struct {
		change Change
		want   string
	}{
		{Change{Kind: "move", Nodes: []int{7}, To: 4}, "(ROOT (S 0 1 (NP 2 3 (PP 4))))"},
		{Change{Kind: "move", Nodes: []int{2}, To: 4}, "(ROOT (S (NP 0 2 3) 1 (PP 4)))"},
		{Change{Kind: "move", Nodes: []int{8}, To: 1}, "(ROOT (S 0 1 (NP 2 3) 4))"},
		{Change{Kind: "move", Nodes: []int{8}, To: 7}, start},
		{Change{Kind: "move", Nodes: []int{1}, To: 4}, "into itself"},
		{Change{Kind: "group", Nodes: []int{3, 8}, Text: "VP"}, "(ROOT (S 0 (VP 1 4) (NP 2 3)))"},
		{Change{Kind: "group", Nodes: []int{4, 5, 5}, Text: "X"}, "(ROOT (S 0 1 (X (NP 2 3)) (PP 4)))"},
		{Change{Kind: "ungroup", Nodes: []int{4, 1}}, "(ROOT 0 1 2 3 (PP 4))"},
		{Change{Kind: "ungroup", Nodes: []int{0}}, "the root stays"},
		{Change{Kind: "label", Nodes: []int{7}, Text: " AP "}, "(ROOT (S 0 1 (NP 2 3) (AP 4)))"},
		{Change{Kind: "label", Nodes: []int{7}, Text: "ROOT"}, "other than ROOT"},
		{Change{Kind: "label", Nodes: []int{7}, Text: "A P"}, "no spaces"},
	} {
		d := New(testkit.Sentence("ik las een boek erover", start))
		got := ""
		if _, err := d.Apply(test.change); err != nil {
			got = err.Error()
		} else {
			got = testkit.Shape(d.Root)
		}
		if !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %s, want %s", test.change, got, test.want)
		}
	}
}

func TestAnyChangesLeaveAValidTree(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	kinds := strings.Fields("move move move group group ungroup fix unfix unshare label function lemma morph")
	made := 0
	for range 100 {
		wire, _ := json.Marshal(New(testkit.AwkwardSentence(rng, 1+rng.IntN(15))))
		for range 30 {
			var d Draft
			if err := json.Unmarshal(wire, &d); err != nil {
				t.Fatalf("%v: %s", err, wire)
			}
			if again, _ := json.Marshal(&d); !slices.Equal(again, wire) {
				t.Fatalf("%s came back as %s", wire, again)
			}
			place := func() int { return rng.IntN(len(d.Nodes())) }
			change := Change{Kind: kinds[rng.IntN(len(kinds))], Nodes: []int{place(), place(), place()}[:1+rng.IntN(3)], To: place(), Text: "X"}
			_, err := d.Apply(change)
			if invalid := d.Validate(); invalid != nil {
				t.Fatalf("%+v on %s: %v", change, wire, invalid)
			}
			if err == nil {
				wire, _ = json.Marshal(&d)
				made++
			}
		}
	}
	if made < 1000 {
		t.Errorf("only %d changes were made", made)
	}
}

func TestOnlyATreeIsADraft(t *testing.T) {
	const root = `{"parent":-1,"label":"ROOT"}`
	for _, nodes := range []string{
		``, root, root + `,{"parent":1,"words":[0]}`, root + `,{"parent":0,"words":[1]}`, root + `,{"parent":0,"label":"NP"}`,
		root + `,{"parent":0,"words":[0]},{"parent":0,"words":[0]}`, root + `,{"parent":0,"words":[0],"secondary":[{"parent":7}]}`,
	} {
		if json.Unmarshal([]byte(`{"words":[{"form":"a"}],"nodes":[`+nodes+`]}`), new(Draft)) == nil {
			t.Errorf("%s passed", nodes)
		}
	}
}
