package draw_test

import (
	"encoding/xml"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/internal/testkit"
)

func TestInlineLabelsNameTheirNodes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		s := testkit.AwkwardSentence(rng, 1+rng.IntN(12))
		nodes := slices.Collect(s.Root.Preorder())
		marked := nodes[rng.IntN(len(nodes))]
		svg, err := draw.Inline(s, draw.Options{}, nil, marked)
		var picture struct {
			Labels []struct {
				Class string `xml:"class,attr"`
				Node  int    `xml:"data-node,attr"`
				Text  string `xml:"text"`
			} `xml:"g"`
		}
		if err != nil || xml.Unmarshal([]byte(svg), &picture) != nil {
			t.Fatalf("%v: %s", err, svg)
		}
		var markedWords []int
		for _, label := range picture.Labels {
			node, classes := nodes[label.Node], strings.Fields(label.Class)
			want := map[string]string{"phrase": node.Label, "gap": node.Label, "function": node.Function}
			if node.IsWord() {
				want["word"], want["tag"] = s.Words[node.Position].Form, s.Words[node.Position].Tag
			}
			if !slices.Equal(strings.Fields(label.Text), strings.Fields(want[classes[0]])) {
				t.Errorf("the %s of node %d is %q in %s", classes[0], label.Node, label.Text, testkit.Describe(s))
			}
			if classes[0] == "word" && slices.Contains(classes, "mark-1") {
				markedWords = append(markedWords, node.Position)
			}
		}
		if !slices.Equal(markedWords, marked.Positions()) {
			t.Errorf("words %v are marked, and not %v", markedWords, marked.Positions())
		}
	}
}

func TestStretchesBelongToTheSmallestMarkedNode(t *testing.T) {
	s := testkit.Sentence("een boek gekocht dat mooi is", "(ROOT (NP 0 1 (REL 3 4 5)) 2)")
	host := s.Root.Children[0]
	want := []draw.Stretch{{Words: []string{"een", "boek"}, Mark: 2}, {Words: []string{"gekocht"}, Mark: -1}, {Words: []string{"dat", "mooi", "is"}}}
	if got := draw.Stretches(s, host.Children[2], nil, host); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}
