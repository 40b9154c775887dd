package feature

import (
	"strings"

	"github.com/crossbranch/crossbranch/internal/postag"
)

// UniversalParts are the features of Universal Dependencies, and those that spaCy
// adds for German and English.
var UniversalParts = strings.Fields(`Abbr AdpType Animacy Aspect Case Clusivity ConjType Definite Degree Deixis Evident ExtPos
	Foreign Gender Hyph Mood NounClass Number NumForm NumType PartType Person Polarity Polite Poss PronType PunctSide PunctType
	Reflex Style Tense Typo VerbForm VerbType Voice`)

// tigerValues translate the morphology of TIGER and NEGRA, as in Dat.Pl.Masc.
var tigerValues = map[string]string{
	"Nom": "Case=Nom", "Gen": "Case=Gen", "Dat": "Case=Dat", "Acc": "Case=Acc", "Akk": "Case=Acc",
	"Sg": "Number=Sing", "Pl": "Number=Plur",
	"Masc": "Gender=Masc", "Fem": "Gender=Fem", "Neut": "Gender=Neut",
	"1": "Person=1", "2": "Person=2", "3": "Person=3",
	"Pres": "Tense=Pres", "Past": "Tense=Past",
	"Ind": "Mood=Ind", "Subj": "Mood=Sub", "Konj": "Mood=Sub", "Imp": "Mood=Imp",
	"Pos": "Degree=Pos", "Comp": "Degree=Cmp", "Sup": "Degree=Sup",
	"Inf": "VerbForm=Inf", "Psp": "VerbForm=Part",
	"Def": "Definite=Def", "Indef": "Definite=Ind",
}

// part returns one feature of a word's morphology, or nothing.
func part(morph, name string) string {
	for attribute, value := range postag.Features(morph) {
		if attribute == name {
			return value
		}
	}
	for written := range strings.FieldsFuncSeq(morph, func(r rune) bool { return r == '|' || r == '.' }) {
		if translated, ok := tigerValues[written]; ok {
			written = translated
		}
		if attribute, value, _ := strings.Cut(written, "="); attribute == name {
			return value
		}
	}
	return ""
}
