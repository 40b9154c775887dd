// Package golden holds int8 parses to their bits. It is apart from the parser's other
// tests so that it is quick to build for another processor.
package golden

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained/pretrainedtest"
	"github.com/crossbranch/crossbranch/tree"
)

var goldenText = []string{
	"het boek heeft zij gelezen .", "daar slaapt de kat in", "hij heeft de kat in de tuin gezien ?", "boek",
	"Gisteren heeft zij een man gezien die in de tuin van het oude huis slaapt , en daar denkt hij nu al 3 dagen aan .",
}

// bitsOf hashes all that a model says of goldenText, with every bit of its scores.
func bitsOf(t *testing.T, path string) string {
	model, err := parser.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := model.OpenEncoder(t.Context(), parser.EncoderSource{Folder: pretrainedtest.Folder(t, pretrainedtest.XLMR)}); err != nil {
		t.Fatal(err)
	}
	var sentences []*tree.Sentence
	for _, text := range goldenText {
		s := new(tree.Sentence)
		for form := range strings.FieldsSeq(text) {
			s.Words = append(s.Words, tree.Word{Form: form})
		}
		sentences = append(sentences, s)
	}
	p, err := model.NewParser(parser.Options{Precision: parser.Int8, Beam: 4, KBest: 3})
	if err != nil {
		t.Fatal(err)
	}
	p.Parse(sentences)
	hash := sha256.New()
	for _, s := range sentences {
		fmt.Fprint(hash, testkit.Describe(s))
		for _, alternative := range s.Parse.Alternatives {
			fmt.Fprintf(hash, "%x %s", alternative.LogProb, testkit.Shape(alternative.Root))
		}
	}
	return fmt.Sprintf("%.8x", hash.Sum(nil))
}

// Neither the fixtures nor their hashes may ever be made again: they stand for
// users' models, and for data sets that any mix of processors has begun. The
// hashes of the version 1 models are those that the first release gives.
func TestInt8ParsesHaveTheirGoldenBits(t *testing.T) {
	for path, want := range map[string]string{
		"../../testdata/version1.model":            "4c2be825bd92e169",
		"../../../configs/dutch/first.model":       "5a2002bc2a851647",
		"../../testdata/version2.model":            "91a15b0e22dfd2c2",
		"../../testdata/version2-pretrained.model": "db108f7ac901be93",
		"../../testdata/version3.model":            "13778b48e4d5260b",
		"../../testdata/version3-pretrained.model": "e728aaca7e4fa97a",
	} {
		if got := bitsOf(t, path); got != want {
			t.Errorf("%s gives %s, want %s", path, got, want)
		}
	}
}

// The checks run the test above on arm64 too, under emulation.
func TestTheLesserKernelSetsHaveThemToo(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("these are amd64's")
	}
	for _, lacking := range []string{"cpu.avx512f=off", "cpu.avx512f=off,cpu.avxvnni=off", "cpu.avx2=off"} {
		again := exec.Command(os.Args[0], "-test.run=GoldenBits", "-test.v")
		again.Env = append(os.Environ(), "GODEBUG="+lacking)
		if output, err := again.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS") {
			t.Errorf("with %s: %v\n%s", lacking, err, output)
		}
	}
}
