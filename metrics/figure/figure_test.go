package figure_test

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/metrics/figure"
	"github.com/crossbranch/crossbranch/metrics/stats"
)

func corpus(t *testing.T, name string, lengths ...int32) *stats.Corpus {
	t.Helper()
	c := stats.NewCorpus(name)
	for _, words := range lengths {
		if err := c.Add(stats.Analysis{Rows: []stats.Row{{Oracle: "lazy", Words: words, Swaps: words, MeanJump: 2}}}); err != nil {
			t.Fatal(err)
		}
	}
	return c
}

func render(t *testing.T, format string, corpora ...*stats.Corpus) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := figure.Write(&out, format, figure.Swaps, corpora...); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestSVGHasLabelsAndStopsAtTheLengthLimit(t *testing.T) {
	var texts []string
	decoder := xml.NewDecoder(bytes.NewReader(render(t, "svg", corpus(t, "a<b>&c", 3, 80, 500), corpus(t, "empty"))))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			texts = append(texts, string(text))
		}
	}
	for text, want := range map[string]bool{
		"a<b>&c": true, "lazy": true, "eager": false, "Sentence length (words)": true, "Mean number of swaps": true,
		"80": true, "100": false, "No sentence of up to 80 words needs a swap": true,
	} {
		if slices.Contains(texts, text) != want {
			t.Errorf("%q is in the figure: %v", text, !want)
		}
	}
}

func TestFormats(t *testing.T) {
	one := corpus(t, "één zin", 7)
	if size, err := png.DecodeConfig(bytes.NewReader(render(t, "png", one, one))); err != nil || size.Width != 2040 || size.Height != 780 {
		t.Errorf("two panels as PNG: %+v (%v)", size, err)
	}
	_, page, _ := bytes.Cut(render(t, "pdf", one), []byte("stream\n"))
	inflated, err := zlib.NewReader(bytes.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	if page, err = io.ReadAll(inflated); err != nil || !bytes.Contains(page, []byte("(\xe9\xe9n zin)")) {
		t.Errorf("the PDF does not have its title in its font's encoding (%v)", err)
	}
	if figure.Write(io.Discard, "gif", figure.Jump, one) == nil || figure.Write(io.Discard, "svg", figure.Jump) == nil {
		t.Error("an unknown format, or no corpus, was accepted")
	}
}
