package text

import (
	"slices"
	"strings"
	"testing"
)

func guess(document string) string {
	var g Guesser
	for _, s := range Split(document, "") {
		g.Add(s)
	}
	return g.Language()
}

func TestGuesser(t *testing.T) {
	for _, test := range []struct{ want, text string }{
		{"nl", "Hij heeft een boek gekocht dat over molens gaat, maar ze wil het niet lezen. Er zijn ook geen platen bij."},
		{"de", "Er hat ein Buch gekauft, das von Mühlen handelt, aber sie will es nicht lesen und legt es auf den Tisch."},
		{"en", "He has bought a book that is about mills, but she would not read it and put it on the table."},
		{"fr", "Il a acheté un livre sur les moulins, mais elle ne veut pas le lire et le pose dans la cuisine avec son sac."},
		{"es", "Ha comprado un libro sobre los molinos, pero ella no lo quiere leer porque es muy largo y hay más en el salón."},
		{"af", "Hy het 'n boek gekoop, maar sy wil dit nie lees nie, want hulle sal dit vir ons baie mooi vertel."},
		{Unknown, ""},
		{Unknown, strings.Repeat("de man ziet ", 100)}, // two words that are also Swedish
		{Unknown, "Amsterdam 12, Berlin 14"},
		{Unknown, "Hän osti kirjan, joka on myllyistä, mutta en halua lukea sitä, koska se on liian pitkä ja tylsä."},
		{Unknown, "Hij heeft het niet gezien, maar zij ook niet. She has not seen it, but they would."},
	} {
		if got := guess(test.text); got != test.want {
			t.Errorf("%s: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestGuesserOnNovels(t *testing.T) {
	for language, path := range map[string]string{"nl": "text/dutch-novel.txt", "de": "text/german-novel.txt"} {
		var whole Guesser
		for _, s := range Split(readShared(t, path), language) {
			whole.Add(s)
			if got := whole.Language(); s.Number >= 10 && got != language {
				t.Fatalf("%s: got %s after %d sentences", path, got, s.Number+1)
			}
		}
	}
}

// One wrong guess on a short stretch would be a false warning.
func TestGuesserIsNeverWrongOnShortStretches(t *testing.T) {
	for language, path := range map[string]string{"nl": "ud/nl_alpino-ud-dev.conllu", "de": "ud/de_gsd-ud-dev.conllu"} {
		for stretch := range slices.Chunk(Split(readGold(t, path).document, language), 2) {
			var g Guesser
			for _, s := range stretch {
				g.Add(s)
			}
			if got := g.Language(); got != language && got != Unknown {
				t.Errorf("%s: %s", got, show(stretch))
			}
		}
	}
}

func TestLanguageName(t *testing.T) {
	for code, want := range map[string]string{"nl": "Dutch", "de_CH": "German", "fi": "fi", Unknown: Unknown} {
		if got := LanguageName(code); got != want {
			t.Errorf("%s: got %s, want %s", code, got, want)
		}
	}
}
