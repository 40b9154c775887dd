package tokens

import (
	"testing"

	"github.com/crossbranch/crossbranch/formats/internal/readtest"
)

const text = " a \t b\u00a0\u200b \x00 #LRB# c#U+0020#d\r\n\u200b\ne"

func TestBlanksMakeNoTokens(t *testing.T) {
	sentences := readtest.Text(t, Format, "f", text).Want(t, 2)
	if got := readtest.Write(t, Format, sentences...); got != "a b #LRB# c#U+0020#d\ne\n" || sentences[0].Words[3].Form != "c d" {
		t.Errorf("read %v, wrote %q", sentences[0].Words, got)
	}
}

func FuzzRead(f *testing.F) { readtest.Fuzz(f, Format, text) }
