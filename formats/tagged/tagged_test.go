package tagged

import (
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/tree"
)

const line = "1/2/CARD //$( New#U+0020#York/A#U+002F#B x/--\n"

func TestSlashes(t *testing.T) {
	sentences := readtest.Text(t, Format, "f", " \n\t"+line).Want(t, 1)
	want := []tree.Word{{Form: "1/2", Tag: "CARD"}, {Form: "/", Tag: "$("}, {Form: "New York", Tag: "A/B"}, {Form: "x"}}
	if got := readtest.Write(t, Format, sentences...); !slices.Equal(sentences[0].Words, want) || got != line {
		t.Errorf("read %v, wrote %q", sentences[0].Words, got)
	}
}

func TestWordsWithoutTagsAreBad(t *testing.T) {
	for _, token := range []string{"a", "a/", "/A"} {
		readtest.Text(t, Format, "f", line+"b/B "+token).WantError(t, `f:2: "`+token+`" is not word/TAG`, true)
	}
}

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format, line) }
