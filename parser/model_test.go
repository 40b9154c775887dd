package parser

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/discbracket"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
	"github.com/crossbranch/crossbranch/tree"
)

// modelFile returns a model's bytes, with a right checksum after any edit.
func modelFile(tb testing.TB, variant string, edit func(*tensorfile.File)) []byte {
	tb.Helper()
	file, err := randomModel(tb, variant, 1).network.Store()
	if err != nil {
		tb.Fatal(err)
	}
	file.Metadata[network.InfoKey] = "{}"
	if edit != nil {
		edit(file)
	}
	data, err := file.Encode()
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestEveryCutAndFlippedBitIsRefused(t *testing.T) {
	data, rng := modelFile(t, "joint", nil), rand.New(rand.NewPCG(1, 2))
	whole, err := Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	for range 300 {
		at, damaged := rng.IntN(len(data)), slices.Clone(data)
		if _, err := Decode(data[:at]); err == nil {
			t.Fatalf("a file cut at byte %d is taken", at)
		}
		// Bit 5 is left out: it is the case of a letter, which JSON's keys do not heed.
		damaged[at] ^= 1 << rng.IntN(5)
		if model, err := Decode(damaged); err == nil {
			t.Fatalf("a file damaged at byte %d is taken, as %s for %s", at, model.Info().Hash, whole.Info().Hash)
		}
	}
}

func TestAModelThatLiesIsRefusedWithTheCause(t *testing.T) {
	replace := func(old, with string) func(*tensorfile.File) {
		return func(f *tensorfile.File) {
			f.Metadata["architecture"] = strings.Replace(f.Metadata["architecture"], old, with, 1)
			f.SetBytes("vocabulary", []byte(strings.Replace(string(f.Bytes("vocabulary")), old, with, 1)))
		}
	}
	for want, data := range map[string][]byte{
		"not a crossbranch model":      []byte("#BOS 1\nword\tNN\n"),
		"the limit is 16 MiB":          append(binary.LittleEndian.AppendUint64(nil, 1<<31), "{}"...),
		"a safetensors file, but":      modelFile(t, "paper", func(f *tensorfile.File) { f.Metadata["format"] = "pt" }),
		"use a newer crossbranch":      modelFile(t, "paper", func(f *tensorfile.File) { f.Metadata["format_version"] = "4" }),
		"must be from 1 to 2048":       modelFile(t, "paper", replace(`"word_width":5`, `"word_width":5000000000`)),
		"the settings need 10×2000":    modelFile(t, "paper", replace(`"word_width":5`, `"word_width":2000`)),
		`no matrix "encoder.2.forward`: modelFile(t, "paper", replace(`"encoder_layers":2`, `"encoder_layers":3`)),
		"do not match their words":     modelFile(t, "paper", replace("[0,1,2]", "[0,1,9]")),
		"the only ROOT":                modelFile(t, "paper", replace(`"NP"`, `"ROOT"`)),
		"promote_limit":                modelFile(t, "paper", replace(`"promote_limit":3`, `"promote_limit":3000`)),
	} {
		path := filepath.Join(t.TempDir(), "bad.model")
		if err := os.WriteFile(path, data, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %v, want the path and %q", err, want)
		}
	}
}

// The fixture was trained on parser/train/testdata/toy.discbracket. It must
// never be made again: it stands for the models that users have stored.
func TestAModelOfFormatVersion1StillParses(t *testing.T) {
	model, err := Load("testdata/version1.model")
	if err != nil {
		t.Fatal(err)
	}
	if info := model.Info(); info.FormatVersion != 1 || !info.Tagger || info.Language != "nl" || info.Training.Dev.F1 != 100 {
		t.Errorf("the model says %+v", info)
	}
	const want = "(ROOT (SMAIN (PPART (NP (lid 0=het) (n 1=boek)) (ww 4=gelezen)) (ww 2=heeft) (vnw 3=zij)) (let 5=.))"
	for _, precision := range []string{Float32, Int8} {
		s := parse(t, model, Options{Precision: precision}, sentenceOf("het", "boek", "heeft", "zij", "gelezen", "."))[0]
		for node := range s.Root.Preorder() {
			node.Function = ""
		}
		if got := string(discbracket.Append(nil, s.Root, s.Words)); got != want {
			t.Errorf("%s: got %s", precision, got)
		}
	}
}

func useIfValid(t *testing.T, data []byte) {
	if model, err := Decode(data); err == nil {
		s := parse(t, model, Options{Beam: 2}, sentenceOf("w1", "new", "."))[0]
		if s.Root == nil || len(s.Root.Positions()) != 3 || s.Root.Label != tree.RootLabel {
			t.Errorf("a model that was taken gives %+v", s.Root)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(modelFile(f, "0 layers", nil))
	f.Add([]byte("\x02\x00\x00\x00\x00\x00\x00\x00{}"))
	f.Fuzz(useIfValid)
}

// Run these with -fuzzminimizetime 1x, or shrinking a large input takes all the time.

// FuzzSettings gets past the checksum, which stops nearly all that FuzzDecode tries.
func FuzzSettings(f *testing.F) {
	modelFile(f, "joint", func(file *tensorfile.File) { f.Add(file.Metadata["architecture"], file.Bytes("vocabulary")) })
	f.Fuzz(func(t *testing.T, architecture string, vocabulary []byte) {
		useIfValid(t, modelFile(t, "joint", func(file *tensorfile.File) {
			file.Metadata["architecture"] = architecture
			file.SetBytes("vocabulary", vocabulary)
		}))
	})
}
