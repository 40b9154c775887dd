package text

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/tree"
)

// show puts a space between words and a bar between sentences.
func show(sentences []*tree.Sentence) string {
	var lines []string
	for _, s := range sentences {
		var forms []string
		for _, w := range s.Words {
			forms = append(forms, w.Form)
		}
		lines = append(lines, strings.Join(forms, " "))
	}
	return strings.Join(lines, " | ")
}

func readAll(format formats.Format, r io.Reader, language string) (sentences []*tree.Sentence, notices []string, err error) {
	in := &formats.Input{Name: "in.txt", Reader: bufio.NewReader(r)}
	in.Language, in.Notify = language, func(message string) { notices = append(notices, message) }
	for s, err := range format.Read(in) {
		if err != nil {
			return sentences, notices, err
		}
		sentences = append(sentences, s)
	}
	return sentences, notices, nil
}

var examples = []struct{ language, text, want string }{
	{"nl", "", ""},
	{"nl", " \n\x00\u200b \u00ad ", ""},
	{"nl", "Dr. Jansen komt bijv. Piet halen. Hij wacht.", "Dr. Jansen komt bijv. Piet halen . | Hij wacht ."},
	{"nl", "Dat zei prof. J. De Vries en H. van Dam.", "Dat zei prof. J. De Vries en H. van Dam ."},
	{"nl", "Ik dank u. Piet ook. –\n\nSlot", "Ik dank u . | Piet ook . – | Slot"},
	{"nl", "Hij woont in NL. Piet bij DR. JANSEN.", "Hij woont in NL . | Piet bij DR. JANSEN ."},
	{"nl", "Neem vitamine C. Dat helpt.", "Neem vitamine C . | Dat helpt ."},
	{"nl", "Het kost 3,5 of 1.000 of 25,- euro (10%).", "Het kost 3,5 of 1.000 of 25,- euro ( 10 % ) ."},
	{"nl", "Hij sliep. 's Ochtends zag hij zo’n tien auto's in 's-Hertogenbosch.", "Hij sliep . | 's Ochtends zag hij zo’n tien auto's in 's-Hertogenbosch ."},
	{"nl", "Hans' boek heet 'de reis' en is van '40-'45.", "Hans' boek heet ' de reis ' en is van '40-'45 ."},
	{"nl", "Zie https://example.org/a_(b)?x=1. Of (www.example.org), of a.b@example.org.", "Zie https://example.org/a_(b)?x=1 . | Of ( www.example.org ) , of a.b@example.org ."},
	{"nl", "Kijk op nu.nl. Daar staat het.", "Kijk op nu.nl . | Daar staat het ."},
	{"nl", "Het was in 2014. Jan ging weg.", "Het was in 2014 . | Jan ging weg ."},
	{"nl", "Appels, peren enz. De rest niet, d.w.z. Jan niet.", "Appels , peren enz. | De rest niet , d.w.z. Jan niet ."},
	{"nl", "Zie art. 5 en no. 7. Dat is al. Ga nu.", "Zie art. 5 en no. 7 . | Dat is al . | Ga nu ."},
	{"nl", "De in- en uitvoer van (ex-)leden en/of student(en).", "De in- en uitvoer van (ex-)leden en/of student(en) ."},
	{"nl", ",,Kom je?'' vroeg hij. ,, Ja. Straks. '' Ze ging.", ",, Kom je ? '' vroeg hij . | ,, Ja . | Straks . '' | Ze ging ."},
	{"nl", `"Ja.", zei hij. "Nee." zei zij. "Goed."`, `" Ja . " , zei hij . | " Nee . " zei zij . | " Goed . "`},
	{"nl", "Hij won (echt!) Parijs-Roubaix... en toen... Niets?! Nee.", "Hij won ( echt ! ) Parijs-Roubaix ... en toen ... | Niets ? ! | Nee ."},
	{"nl", "Hij leek--zei men--op Byron.Dat klopt.", "Hij leek -- zei men -- op Byron . | Dat klopt ."},
	{"nl", "dat was leuk. morgen weer :-) Echt! :) Dag", "dat was leuk . | morgen weer :-) Echt ! :) | Dag"},
	{"nl", "Een kop\r\n\r\n1. Een regel\r\nloopt door.", "Een kop | 1. Een regel loopt door ."},
	{"nl", "Een\u00a0ver\u00adhaal\u200bover\x00cafe\u0301s 👩‍👩‍👧🇳🇱.", "Een ver\u00adhaal over cafe\u0301s 👩‍👩‍👧 🇳🇱 ."},
	{"de", "Er kam z. B. am 20. März, d.h. Montag. Sie nicht.", "Er kam z. B. am 20. März , d.h. Montag . | Sie nicht ."},
	{"de", "Das war 2014. Peter war 45. Er wurde 3. im 100. Rennen.", "Das war 2014 . | Peter war 45 . | Er wurde 3. im 100. Rennen ."},
	{"de", "Vom 1. bis 3.5. oder am 20.3.1995. Friedrich II. starb.", "Vom 1. bis 3.5. oder am 20.3.1995 . | Friedrich II. starb ."},
	{"de", "„Der US-Präsident ist im Haus.“ Er ging.", "„ Der US-Präsident ist im Haus . “ | Er ging ."},
	{"de", "»Was?« fragte er. »Nichts.« »Gut.«", "» Was ? « fragte er . | » Nichts . « | » Gut . «"},
	{"de", "So geht's den Leser:innen in der Goethestr. 5, Dipl.-Ing. Roth.", "So geht 's den Leser:innen in der Goethestr. 5 , Dipl.-Ing. Roth ."},
	{"de-AT", "Ein- und Ausgang, Obstanbau und -handel: 3 Mio. Euro, 1:0.", "Ein- und Ausgang , Obstanbau und -handel : 3 Mio. Euro , 1:0 ."},
	{"en", "Mr. Smith doesn't mind. He's fine.", "Mr. Smith does n't mind . | He 's fine ."},
	{"en", "I cannot, won’t and shouldn't've. We're gonna go; 'tis late, I dunno.", "I can not , wo n’t and should n't 've . | We 're gon na go ; 't is late , I du n no ."},
	{"en", "The dogs' owner's goin' to see 'em at five o'clock in the '90s or 1990's.", "The dogs ' owner 's goin' to see 'em at five o'clock in the '90s or 1990's ."},
	{"en", "A well-known, non-stop, over-the-counter e-mail on COX-2, pre- and post-war.", "A well - known , non-stop , over - the - counter e-mail on COX-2 , pre- and post-war ."},
	{"en", "Pay $5.50 (10%) and/or 1/2 in 7-10 days, w/o fail, by 5pm on 2002-07-31.", "Pay $ 5.50 ( 10 % ) and / or 1/2 in 7 - 10 days , w/o fail , by 5 pm on 2002-07-31 ."},
	{"en", "Call 555-0100, a-b@my-site.org or my-site.org/a-b. Really?! Uh-huh.", "Call 555-0100 , a-b@my-site.org or my-site.org/a-b . | Really ?! | Uh-huh ."},
	{"en", "Ca2+ and C++ at 2008-11-11T14:42:35Z.", "Ca2+ and C++ at 2008-11-11T14:42:35Z ."},
	{"en", "A U.S.-based firm, Acme Inc., left the U.S. It is now Acme Ltd.", "A U.S. - based firm , Acme Inc. , left the U.S . | It is now Acme Ltd ."},
	{"nl", "Leuk :p en =p en :o en ;o) en :-/ hoor, kijk .@weer nu", "Leuk :p en =p en :o en ;o) en :-/ hoor , kijk . @weer nu"},
	{"de", "Der *[https://a.example](https://b.example)* gilt (https://c.example/A_(b)).", "Der * [ https://a.example ] ( https://b.example ) * gilt ( https://c.example/A_(b) ) ."},
	{"nl", "Zij ligt aan zee.[1][noot 2] Zij is oud.³ [Zij] niet.", "Zij ligt aan zee . [ 1 ] [ noot 2 ] | Zij is oud . ³ | [ Zij ] niet ."},
	{"de", "Es gilt (r=-.31, p<.001) für .NET und die .txt Datei mit .5. Er ging .Dann kam .NET. Gut.", "Es gilt ( r = -.31 , p < .001 ) für .NET und die .txt Datei mit .5 . | Er ging . | Dann kam .NET . | Gut ."},
	{"en", "It fell to −4 (r = −.31).", "It fell to −4 ( r = −.31 ) ."},
	{"en", "Alpha was .87 (SD=.12) in .Net code.", "Alpha was .87 ( SD = .12 ) in .Net code ."},
	{"en", "“Why?” Mrs. Hale quietly asked. ‘Run!’ I cried. “No!” She said nothing. “Go!” Tom ran.", "“ Why ? ” Mrs. Hale quietly asked . | ‘ Run ! ’ I cried . | “ No ! ” | She said nothing . | “ Go ! ” | Tom ran ."},
	{"en", "Compare Hab. 2:4 with 1 Cor. 13 (Aen. 6). We got to Rome. 8:30 was late.", "Compare Hab. 2:4 with 1 Cor. 13 ( Aen. 6 ) . | We got to Rome . | 8:30 was late ."},
	{"de", "Nach Röm. 8,28 gehtʼs gut :-d", "Nach Röm. 8,28 geht ʼs gut :-d"},
	{"en", "Theyʼre the girlsʼ, whats more im sure hes on IM and cant go.", "They ʼre the girls ʼ , what s more i m sure he s on IM and ca nt go ."},
	{"de", "Er las die\fZeitung, die\n\n\fBerlin\r\n\r\n\fihm gab.\fes war\n\n12\n\n\fKapitel", "Er las die Zeitung , die Berlin ihm gab . | es war | 12 | Kapitel"},
	{"nl", "Het on\u00ad\r\nder\u00ad\n\fzoek enz\u00ad\n\nslot", "Het onderzoek enz\u00ad | slot"},
	{"", "Dr. Öz geldi. Привет, мир! 你好。再见。", "Dr. Öz geldi . | Привет , мир ! | 你好 。 | 再见 。"},
}

func TestSplit(t *testing.T) {
	for _, e := range examples {
		if got := show(Split(e.text, e.language)); got != e.want {
			t.Errorf("%s\n got %s\nwant %s", e.text, got, e.want)
		}
	}
}

func TestLayoutDoesNotChangeSentences(t *testing.T) {
	for _, e := range examples {
		if strings.Contains(e.text, "\n") {
			continue
		}
		for _, blank := range []string{"\n", "\r\n", "\r", " \n\t", "  ", "\u00a0"} {
			if got := show(Split(strings.ReplaceAll(e.text, " ", blank), e.language)); got != e.want {
				t.Errorf("with %q for a space\n got %s\nwant %s", blank, got, e.want)
			}
		}
	}
}

func TestHeadingInUnwrappedText(t *testing.T) {
	paragraph := strings.Repeat("Het regent. ", 30)
	got := show(Split("Het weer\n"+paragraph+"Of niet\nSlot", "nl"))
	if !strings.HasPrefix(got, "Het weer | Het regent") || !strings.HasSuffix(got, "Of niet | Slot") {
		t.Errorf("got %s", got)
	}
}

func TestLines(t *testing.T) {
	sentences, _, err := readAll(Lines, strings.NewReader("Ja. Nee, dr. Ros\r\nkomt\n\n  Plan B.\n"), "nl")
	if got, want := show(sentences), "Ja . Nee , dr. Ros | komt | Plan B ."; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestLimits(t *testing.T) {
	tests := []struct {
		name, text string
		lengths    []int
		notices    int
	}{
		{"no full stop", strings.Repeat("woord ", 5000), []int{5000}, 0},
		{"too many words", strings.Repeat("a ", MaxSentenceWords+7), []int{MaxSentenceWords, 7}, 1},
		{"too many marks", strings.Repeat("!", MaxSentenceWords+7), []int{MaxSentenceWords, 7}, 1},
		{"one long word", strings.Repeat("é", 1<<19), []int{1 << 20 / MaxWordBytes}, 1},
		{"too many bytes", strings.Repeat("a", MaxSentenceBytes+1), []int{MaxSentenceBytes / MaxWordBytes, 1}, 2},
		{"a sea of blanks", "a" + strings.Repeat(" ", 1<<20) + "b", []int{1, 1}, 0},
	}
	for _, test := range tests {
		sentences, notices, err := readAll(Format, strings.NewReader(test.text), "nl")
		var lengths []int
		for _, s := range sentences {
			lengths = append(lengths, len(s.Words))
		}
		if err != nil || !slices.Equal(lengths, test.lengths) || len(notices) != test.notices {
			t.Errorf("%s: lengths %v, notices %q, error %v", test.name, lengths, notices, err)
		}
		checkCoverage(t, test.text, sentences)
	}
}

func TestFaultGivesNoHalfSentence(t *testing.T) {
	r := io.MultiReader(strings.NewReader("Een zin.\nNog een\nhal"), iotest.ErrReader(io.ErrUnexpectedEOF))
	sentences, _, err := readAll(Format, r, "nl")
	if show(sentences) != "Een zin ." || !errors.Is(err, io.ErrUnexpectedEOF) || !strings.HasPrefix(err.Error(), "in.txt:3:") {
		t.Errorf("got %q, %v", show(sentences), err)
	}
}

func TestLanguageWithoutRulesIsNoted(t *testing.T) {
	for language, want := range map[string]int{"": 0, "nl": 0, "fr": 1, "dutch": 1} {
		if _, notices, _ := readAll(Format, strings.NewReader("Ja."), language); len(notices) != want {
			t.Errorf("%q: notices %q", language, notices)
		}
	}
}

func TestWriter(t *testing.T) {
	var out strings.Builder
	w, _ := Lines.NewWriter(&out, formats.WriteOptions{})
	for _, s := range append(Split("Een zin,\r\n  ho\u00ad\nor. Ja!", "nl"), &tree.Sentence{Words: []tree.Word{{Form: "Nee"}, {Form: "."}}}) {
		if err := w.Write(s); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil || out.String() != "Een zin, hoor.\nJa!\nNee .\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func BenchmarkSentences(b *testing.B) {
	document := readShared(b, "text/dutch-novel.txt")
	b.SetBytes(int64(len(document)))
	b.ReportAllocs()
	words := 0
	for b.Loop() {
		for s := range Sentences(strings.NewReader(document), "nl") {
			words += len(s.Words)
		}
	}
	b.ReportMetric(float64(words)/b.Elapsed().Seconds(), "words/s")
}

func cut(document string, options formats.ReadOptions) string {
	return show(slices.Collect(NewCutter(&formats.Input{ReadOptions: options}).Sentences(document)))
}

func TestEarlierVersionsCutAsTheyDid(t *testing.T) {
	const text = "A well-known :p :d https://a.example)* .@b cannot.[1] \"Go!\" I said theres\fp < .05 (Rom. 8) didnʼt a\u00ad\nb"
	for version, want := range map[reading.Version]string{
		1: "A well-known : p : d https://a.example)* . | @ b cannot . | [ 1 ] \" Go ! \" | I said theres | p < . | 05 ( Rom . | 8 ) didnʼt a\u00ad b",
		2: "A well - known :p : d https://a.example ) * . @b can not . [ 1 ] | \" Go ! \" | I said theres | p < . | 05 ( Rom . | 8 ) didnʼt a\u00ad b",
	} {
		if got := cut(text, formats.ReadOptions{Language: "en", Reading: version}); got != want {
			t.Errorf("version %d: got %s", version, got)
		}
	}
}

func TestJoinHyphens(t *testing.T) {
	for _, c := range []struct{ language, text, want string }{
		{"de", "Die Frau-\nen im Bahn¬\nhof von Nord-\nAmerika sehen Vor-\nund Nach-\nteile.", "Die Frauen im Bahnhof von Nord-Amerika sehen Vor- und Nachteile ."},
		{"nl", "De EU-\nlanden, land-\nof tuin-\nbouw, 18-\njarig, een - \nja", "De EU-landen , land- of tuinbouw , 18-jarig , een - ja"},
		{"nl", "Een tv-\ntoestel, auto-\nongeluk, na-\napen, the-\nater", "Een tv-toestel , auto-ongeluk , na-apen , theater"},
		{"", "Frau-\nen, in-\nen uit, VER-\nSAMMLUNG", "Frauen , in- en uit , VERSAMMLUNG"},
		{"en", "The investi-\ngator's re-\nsearch is pre-\nand post-war.", "The investigator 's research is pre- and post-war ."},
	} {
		options := formats.ReadOptions{Language: c.language, JoinHyphens: true}
		unwrapped := NewCutter(&formats.Input{ReadOptions: options}).Unwrap(c.text)
		for _, text := range []string{c.text, strings.ReplaceAll(c.text, "\n", " \r\n "), unwrapped} {
			if got := cut(text, options); got != c.want {
				t.Errorf("%q: got %s", text, got)
			}
		}
	}
	sentences, notices, _ := readAll(Format, strings.NewReader("Een tuin-\nhuis en in-\nen uitvoer"), "nl")
	if show(sentences) != "Een tuin- huis en in- en uitvoer" || len(notices) != 1 || !strings.HasSuffix(notices[0], "(--join-hyphens joins them): 1") {
		t.Errorf("got %s and %q", show(sentences), notices)
	}
}
