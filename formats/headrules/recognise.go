package headrules

import (
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// tagSets pairs each scheme with the tags of the treebanks that it is for.
var tagSets = []struct {
	scheme func() *tree.HeadRules
	tags   map[string]bool
}{
	{negra, setOf(`ADJA ADJD ADV APPO APPR APPRART APZR ART CARD FM ITJ KOKOM KON KOUI KOUS NE NN NNE
		PAV PDAT PDS PIAT PIDAT PIS PPER PPOSAT PPOSS PRELAT PRELS PRF PROAV PROP PTKA PTKANT PTKNEG
		PTKVZ PTKZU PWAT PWAV PWS TRUNC VAFIN VAIMP VAINF VAPP VMFIN VMINF VMPP VVFIN VVIMP VVINF VVIZU
		VVPP XY $, $. $`)},
	{penn, setOf("CC CD DT EX FW HYPH IN JJ JJR JJS LS MD NN NNP NNPS NNS PDT POS PRP PRP$ RB RBR RBS RP " +
		"SYM TO UH VB VBD VBG VBN VBP VBZ WDT WP WP$ WRB , . : `` '' -LRB- -RRB-")},
	// Universal Dependencies: heads come with the trees.
	{func() *tree.HeadRules { return tree.GivenHeads }, setOf(`ADJ ADP ADV AUX CCONJ DET INTJ NOUN NUM PART
		PRON PROPN PUNCT SCONJ SYM VERB X`)},
	// The tags of the Corpus Gesproken Nederlands in both cases, and Alpino's own.
	{func() *tree.HeadRules { return tree.AlpinoHeads }, setOf(`adj bw let lid n spec tsw tw vg vnw vz ww
		ADJ BW LET LID N SPEC TSW TW VG VNW VZ WW
		adv comp comparative det fixed name noun num part pp prefix prep pron punct tag verb`)},
}

func setOf(members string) map[string]bool {
	set := map[string]bool{}
	for member := range strings.FieldsSeq(members) {
		set[member] = true
	}
	return set
}

// Recognise returns the scheme for a sample of a treebank: given if its trees
// come with heads, else the scheme whose tag set covers most of its words. If
// none covers more than half, it returns given and false.
func Recognise(sample []*tree.Sentence) (rules *tree.HeadRules, recognised bool) {
	if comeWithHeads(sample) {
		return tree.GivenHeads, true
	}
	words, covered := 0, make([]int, len(tagSets))
	for _, s := range sample {
		words += len(s.Words)
		for _, word := range s.Words {
			tag := word.Tag
			if features := strings.IndexAny(tag, "(["); features > 0 {
				tag = tag[:features]
			}
			for i, set := range tagSets {
				if set.tags[tag] {
					covered[i]++
				}
			}
		}
	}
	rules, most := tree.GivenHeads, words/2
	for i, set := range tagSets {
		if covered[i] > most {
			rules, most, recognised = set.scheme(), covered[i], true
		}
	}
	return rules, recognised
}

func comeWithHeads(sample []*tree.Sentence) bool {
	headed := false
	for _, s := range sample {
		if s.Root == nil {
			continue
		}
		if headed = s.HasHeads(); !headed {
			break
		}
	}
	return headed
}
