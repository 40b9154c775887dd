package alpino

import (
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/tree"
)

const withMetadata = `<alpino_ds><metadata>
<meta type="int" name="age" value="7"/><meta type="text" name="topic" value="a &amp; b"/>
<meta type="text" name="topic" value="c"/><meta type="int" name="year" value="unknown"/></metadata>
<node cat="top"><node cat="smain" rel="--">
<node rel="su" index="1" begin="0" word="Zij"/><node rel="hd" begin="1" word="wil"/>
<node rel="vc" cat="inf"><node rel="hd" begin="2" word="gaan"/>
<node rel="vc" cat="inf"><node rel="su" index="1"/><node rel="hd" begin="3" word="eten"/></node></node>
</node></node></alpino_ds>`

func TestMetadataIsReadAndWritten(t *testing.T) {
	want := []tree.Field{{Name: "age", Type: tree.IntField, Value: "7"}, {Name: "topic", Value: "a & b\nc"}, {Name: "year", Value: "unknown"}}
	text := withMetadata
	for range 2 {
		s := readtest.Text(t, Format, "in", text).Want(t, 1)[0]
		if !slices.Equal(s.Fields, want) {
			t.Errorf("got %v from %s", s.Fields, text)
		}
		text = readtest.Write(t, Format, s)
	}
}

func TestSpansCoverSharedChildren(t *testing.T) {
	written := readtest.Write(t, Format, readtest.Text(t, Format, "in", withMetadata).Want(t, 1)...)
	if strings.Count(written, `begin="0" end="4" rel="vc"`) != 2 {
		t.Error(written)
	}
}
