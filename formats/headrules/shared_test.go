package headrules_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

func TestRecogniseTreebanks(t *testing.T) {
	for path, want := range map[string]string{
		"alpino/dev.export":                "alpino",
		"pcc/xml/maz-00001.xml":            "negra",
		"samples/craft-11319941.tree":      "penn",
		"samples/ep-00-12-15.125.nl.tiger": "alpino",
		"ud/de_gsd-ud-dev.conllu":          "given",
	} {
		rules, recognised := headrules.Recognise(testkit.Collect(t, all.Read(testkit.Shared(t, path), formats.ReadOptions{})))
		if rules.Name() != want || !recognised {
			t.Errorf("%s: got %s, %t, want %s", path, rules.Name(), recognised, want)
		}
	}
}

func TestNegraAgreesWithThePapersRules(t *testing.T) {
	path := testkit.Shared(t, "samples/negra.headrules")
	load(t, path)
	authors, negra := authorsRules(t, path), load(t, "negra")
	files, _ := filepath.Glob(filepath.Join(testkit.Shared(t, "pcc/xml"), "*.xml"))
	phrases, same := 0, 0
	for _, file := range files {
		for _, s := range testkit.Collect(t, all.Read(file, formats.ReadOptions{})) {
			s.AttachRoot()
			negra.Mark(s)
			for node := range s.Root.Preorder() {
				if node.IsWord() {
					continue
				}
				if phrases++; node.HeadChild() == authorsHead(authors[strings.ToLower(node.Label)], node, s.Words) {
					same++
				}
			}
		}
	}
	t.Logf("the same head in %d of %d phrases", same, phrases)
	if phrases < 10000 || same*100 < phrases*98 {
		t.Error("want the same head in 98% of over 10,000 phrases")
	}
}

// authorsRules returns each label's rules as a direction and then labels.
func authorsRules(t *testing.T, path string) map[string][][]string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	rules := map[string][][]string{}
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) > 1 && line[0] != '%' {
			rules[fields[0]] = append(rules[fields[0]], fields[1:])
		}
	}
	return rules
}

// authorsHead takes, per rule, the first child with any listed label, and else
// the first child in the first rule's direction.
func authorsHead(rules [][]string, phrase *tree.Node, words []tree.Word) *tree.Node {
	inOrder := func(rule []string) []*tree.Node {
		children := slices.Clone(phrase.Children)
		if rule[0] == "right-to-left" {
			slices.Reverse(children)
		}
		return children
	}
	for _, rule := range rules {
		for _, child := range inOrder(rule) {
			label := child.Label
			if child.IsWord() {
				label = words[child.Position].Tag
			}
			if slices.Contains(rule[1:], strings.ToLower(label)) {
				return child
			}
		}
	}
	return inOrder(rules[0])[0]
}
