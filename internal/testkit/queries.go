package testkit

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/tree"
)

// AnnotatedSentence is like RandomSentence, and has all that a query can ask
// about, with the values that RandomQuery asks for.
func AnnotatedSentence(rng *rand.Rand, words int) *tree.Sentence {
	s := RandomSentence(rng, words)
	for i := range s.Words {
		s.Words[i] = tree.Word{
			Form:  pick(rng, []string{"de", "den", "boek", "Bär", "NP", "(", ",", "--"}),
			Lemma: pick(rng, []string{"de", "boek", "bär", ""}),
			Tag:   pick(rng, []string{"n", "ww", "NN", "NP", ""}),
			Morph: pick(rng, []string{"WW(pv,tgw,ev)", "N(soort,mv)", "Case=Dat|Number=Plur", "Nom.Sg", ""}),
		}
	}
	nodes := slices.Collect(s.Root.Preorder())
	for _, n := range nodes[1:] {
		n.Function = pick(rng, []string{"su", "hd", "mod", ""})
		if !n.IsWord() {
			n.Confidence = pick(rng, []float32{0, 0.3, 0.9})
		}
		if parent := pick(rng, nodes); !parent.IsWord() && rng.IntN(6) == 0 {
			n.Secondary = []tree.Edge{{Function: pick(rng, []string{"su", "obj1", ""}), Parent: parent}}
		}
	}
	return s
}

// grammars have, for each query language, the texts that each ‹symbol› may become.
// The first text of a symbol leads to an end.
var grammars = map[string]map[string]string{
	"tiger": {
		"query":    `#a:[‹test›] ¦ #a:[‹test›] ‹link› ¦ ‹query› & ‹more› ¦ ‹query› & ‹more› ¦ (‹query› | #a ‹link›) ¦ #a:[‹test›] { ‹link› & (‹link› | ‹link›) }`,
		"more":     `#a ‹link› ¦ ‹node› ‹relation› #a ¦ some(‹more›) ¦ no(‹more›) ¦ some(‹more› | ‹more›) ¦ discontinuous(#a) ¦ arity(#a,1,2) ¦ #b:[lemma=#v] .* [word=#v]`,
		"link":     `‹relation› ‹node›`,
		"node":     `[‹test›] ¦ #b:[‹test›] ¦ #b ¦ []`,
		"test":     `cat=‹label› ¦ pos=‹tag› ¦ func=‹function› ¦ word=‹word› ¦ lemma=‹word› ¦ ‹fact› ¦ !(‹test›) ¦ (‹test› | ‹test›) ¦ ‹test› & ‹test›`,
		"fact":     `T ¦ NT ¦ PUNCT ¦ gaps>0 ¦ wordgaps=0 ¦ wordgaps>0 ¦ length<3 ¦ confidence>0.5 ¦ Case="Dat" ¦ Number=/S.*/ ¦ wvorm="pv" ¦ getal="--" ¦ morph="Nom.Sg" ¦ cat!="NP" ¦ lemma!="de"`,
		"label":    `"NP" ¦ "S" ¦ "ROOT" ¦ /.P/ ¦ ("PP"|"VP") ¦ (!"NP" & /[SV].*/)`,
		"tag":      `"n" ¦ "NP" ¦ "--" ¦ /\w\w/`,
		"word":     `"de" ¦ "Bär" ¦ "--" ¦ /de.+/ ¦ /(?i)b\w+/ ¦ ("boek"|"(") ¦ /-*/`,
		"function": `"su" ¦ "hd" ¦ "--" ¦ /m.*/`,
		"relation": `> ¦ > ¦ >su ¦ >(!"hd") ¦ >-- ¦ >* ¦ >2 ¦ !> ¦ >~ ¦ >~su ¦ !>~ ¦ . ¦ .* ¦ $ ¦ $.* ¦ >@h ¦ >@g ¦ >@l ¦ !=`,
	},
	"tregex": {
		"query": `‹name› ¦ ‹name› ‹links› ¦ ‹name› ‹links› ¦ ‹name› ‹link› ¦ ‹name› ‹link› || ‹name› ‹link› ¦ ‹name› ‹relation› ‹name›=n : (=n ‹link›) ¦ ‹name›=n ‹relation› ~n`,
		"links": `‹link› ¦ ‹link› ‹link› ¦ [‹link› | ‹link›] ¦ ‹link› & ‹links› ¦ <... { ‹name› ; ‹name› }`,
		"link":  `‹relation› ‹name› ¦ ‹relation› ‹name›=b ¦ !‹relation› ‹name› ¦ ?‹relation› ‹name›=c ¦ ‹relation› (‹name› ‹links›)`,
		"name":  `__ ¦ NP ¦ @NP ¦ NP-su ¦ S|VP ¦ @S|PP ¦ !@NP ¦ ROOT ¦ /^N/ ¦ /-hd$/ ¦ /^NP-m/ ¦ ww ¦ boek ¦ -LRB- ¦ /^de/ ¦ "," ¦ /^(.)/#1%x`,
		"relation": `< ¦ < ¦ > ¦ > ¦ << ¦ >> ¦ <, ¦ >- ¦ <2 ¦ >-2 ¦ <: ¦ <<: ¦ <<, ¦ >>- ¦ <<< ¦ <<<-1 ¦ <# ¦ >># ¦ <= ¦ . ¦ ,, ¦ $ ¦ $+ ¦ $-- ¦ $.. ¦ $, ¦ == ¦ ` +
			`<+(@VP) ¦ .+(!n)`,
	},
	"xpath": {
		"query": `//node[‹test›] ¦ //node[‹test›] ¦ //node[‹test›]/‹step› ¦ ‹query› | ‹query› ¦ (‹query›)[1] ¦ /*/node[‹test›]//‹step› ¦ //node[‹test›] except //node[‹test›] ¦ //*[‹test›]`,
		"step":  `node[‹test›] ¦ node ¦ .. ¦ ../node[‹test›] ¦ parent::node[‹test›] ¦ parent::node()[‹test›] ¦ ancestor::node[‹test›] ¦ self::node[‹test›] ¦ node[1] ¦ (. | node[‹test›])`,
		"test": `‹fact› ¦ ‹fact› ¦ ‹fact› ¦ ‹step› ¦ ‹test› and ‹test› ¦ (‹test› or ‹test›) ¦ not(‹test›) ¦ ‹step›/‹fact› ¦ count(‹step›) ‹order› 1 ¦ ` +
			`‹step›/number(@begin) ‹order› number(@end) ¦ (‹step›) = false() ¦ (some $x in ‹step› satisfies $x/@begin = @begin) ¦ (every $x in ‹step› satisfies $x/@cat)`,
		"fact": `@cat ¦ @cat="np" ¦ @cat=("s", "pp") ¦ @cat="top" ¦ @cat!="np" ¦ @rel="su" ¦ @rel="top" ¦ @rel="--" ¦ @rel="obj1" ¦ @pt="ww" ¦ @pos="NN" ¦ @word ¦ @index ¦ ` +
			`@word="de" ¦ @lemma=("boek", "") ¦ @wvorm="pv" ¦ @Case="Nom" ¦ self::*[matches(@word, "^b\w", "i")] ¦ self::node[starts-with(@lemma, "b")] ¦ self::node[ends-with(@cat, "")]`,
		"order": `= ¦ < ¦ > ¦ != ¦ le ¦ ge`,
	},
}

// RandomQuery returns a valid one in a language: "tiger", "tregex" or "xpath".
func RandomQuery(rng *rand.Rand, language string) string {
	symbol := regexp.MustCompile(`‹\w+›`)
	var expand func(text string, depth int) string
	expand = func(text string, depth int) string {
		return symbol.ReplaceAllStringFunc(text, func(name string) string {
			choices := strings.Split(grammars[language][strings.Trim(name, "‹›")], " ¦ ")
			if depth > 3 && strings.Contains(strings.Join(choices, ""), "‹") {
				choices = choices[:1]
			}
			return expand(pick(rng, choices), depth+1)
		})
	}
	return expand("‹query›", 0)
}
