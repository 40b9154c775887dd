package text

import (
	"io"
	"reflect"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"github.com/crossbranch/crossbranch/tree"
)

var softBreak = regexp.MustCompile(`\x{ad}[\pZ\pC]*[\n\v\f\r\x{85}\x{2028}][\pZ\pC]*`)

type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// checkCoverage fails unless every character of document that is not blank is
// in exactly one word, at that word's offsets.
func checkCoverage(t failer, document string, sentences []*tree.Sentence) {
	t.Helper()
	source := []rune(document)
	shows := func(r rune) bool { return !isBlank(r) && !isInvisible(r) }
	var at int64
	for _, s := range sentences {
		for _, w := range s.Words {
			switch {
			case w.Start < at || w.End <= w.Start || w.End > int64(len(source)):
				t.Fatalf("%+v is out of place after offset %d", w, at)
			case slices.ContainsFunc(source[at:w.Start], shows):
				t.Fatalf("%q is in no word", string(source[at:w.Start]))
			case softBreak.ReplaceAllString(string(source[w.Start:w.End]), "") != string([]rune(w.Form)):
				t.Fatalf("%+v points at %q", w, string(source[w.Start:w.End]))
			case strings.ContainsFunc(w.Form, isBlank) || !strings.ContainsFunc(w.Form, shows) || len(w.Form) > MaxWordBytes+len("."):
				t.Fatalf("%q is no proper word", w.Form)
			}
			at = w.End
		}
		if want := source[s.Words[0].Start:at]; !slices.Equal([]rune(s.Text), want) {
			t.Fatalf("text is %q, want %q", s.Text, string(want))
		}
	}
	if slices.ContainsFunc(source[at:], shows) {
		t.Fatalf("%q is in no word", string(source[at:]))
	}
}

// checkDocument also checks that a stream gives the same, however it arrives.
func checkDocument(t failer, document, language string) {
	t.Helper()
	sentences := Split(document, language)
	checkCoverage(t, document, sentences)
	streamed, _, err := readAll(Format, iotest.OneByteReader(strings.NewReader(document)), language)
	if err != nil || !reflect.DeepEqual(streamed, sentences) {
		t.Fatalf("as a stream: %s, %v\nas a string: %s", show(streamed), err, show(sentences))
	}
	lines, _, _ := readAll(Lines, strings.NewReader(document), language)
	checkCoverage(t, document, lines)
}

func TestNovelsAreCovered(t *testing.T) {
	for language, path := range map[string]string{"nl": "text/dutch-novel.txt", "de": "text/german-novel.txt"} {
		checkDocument(t, readShared(t, path), language)
	}
}

func TestAnyTextIsCovered(t *testing.T) {
	pieces := append(strings.Fields(`. . . ... , ,, ' '' ’ " „ » ( ) - -- / : ! ? @ & * s n t 's a Z De dr enz z B am 20 2014 März
		http:// www. é 字 👩 :-)`), " ", " ", " ", "\n", "\r\n", "\f", "\x00", "\u00a0", "\u200b", "\u00ad", "\u200d", "\u0301",
		strings.Repeat("é", 400), strings.Repeat("\u00ad", 400), strings.Repeat(" ", 1500))
	rapid.Check(t, func(t *rapid.T) {
		document := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 200).Draw(t, "pieces"), "")
		checkDocument(t, document, rapid.SampledFrom([]string{"nl", "de", "en", ""}).Draw(t, "language"))
	})
}

func FuzzSplit(f *testing.F) {
	for _, e := range examples {
		f.Add(e.text, e.language)
	}
	f.Add("a\xff\xc3.b", "de")
	f.Fuzz(func(t *testing.T, document, language string) { checkDocument(t, document, language) })
}

// endless repeats a text.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.at:])
	e.at = (e.at + n) % len(e.text)
	return n, nil
}

func TestMemoryIsBounded(t *testing.T) {
	const size, limit = 32 << 20, 24 << 20
	line := io.LimitReader(&endless{text: strings.Repeat("aaneengeschrevenwoordenreeks ", 1000)}, size)
	for s := range Sentences(line, "nl") {
		if s.Number%8 != 0 {
			continue
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		if stats.HeapAlloc > limit {
			t.Fatalf("%d bytes are live at sentence %d", stats.HeapAlloc, s.Number)
		}
	}
}
