package main

import (
	"path/filepath"
	"strings"
	"testing"
)

const (
	toyTreebank = "../../parser/train/testdata/toy.discbracket"
	toyConfig   = "../../parser/train/testdata/toy.toml"
)

func trainToy(args ...string) []string {
	return append([]string{"train", toyTreebank, "--dev", toyTreebank, "-c", toyConfig, "--root-attach=false"}, args...)
}

func TestATrainedModelParsesRawText(t *testing.T) {
	model := filepath.Join(t.TempDir(), "toy.model")
	vectors := writeFile(t, "vectors.txt", "kat 1 2\nboek 3 4\n")
	if _, log := mustRun(t, trainToy("-o", model, "--lang", "nl", "--vectors", vectors, "--extra", toyTreebank)...); !strings.Contains(log, "epoch=60") {
		t.Errorf("the log has no scores of the last epoch:\n%s", log)
	}
	const want = "(ROOT (SMAIN (PP (bw 0=daar) (vz 3=in)) (ww 1=slaapt) (vnw 2=zij)) (let 4=.))\n"
	for _, engine := range []string{"fast", "reference"} {
		if got, _ := mustRun(t, "parse", writeFile(t, "in.txt", "daar slaapt zij in."), "-m", model, "--engine", engine, "--to", "discbracket"); got != want {
			t.Errorf("%s: got %s", engine, got)
		}
	}
}

func TestTrainRefusesBeforeItStarts(t *testing.T) {
	model, empty := filepath.Join(t.TempDir(), "toy.model"), writeFile(t, "empty.export", "")
	dev := writeFile(t, "dev.discbracket", "(ROOT (NP (n 0=kat)))\n")
	mustFail(t, exitUsage, "--dev must", "train", toyTreebank, "-o", model)
	mustFail(t, exitUsage, "-o must", trainToy()...)
	mustFail(t, exitUsage, "no setting colour", trainToy("-o", model, "--set", "colour=red")...)
	mustFail(t, exitUsage, "tagger=false", trainToy("-o", model, "--jackknife", "2")...)
	mustFail(t, exitUsage, "both an input and the output", trainToy("--dev", dev, "-o", dev)...)
	mustFail(t, exitFailed, "no trees", trainToy("--dev", empty, "-o", model)...)
	mustFail(t, exitFailed, "has no tree", trainToy("--dev", writeFile(t, "in.tok", "een zin\n"), "-o", model)...)
	mustFail(t, exitFailed, "missing", trainToy("-o", filepath.Join(model, "missing", "toy.model"))...)
}
