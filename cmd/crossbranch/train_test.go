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

func TestTrainStartsFromAModelAndCutsItsOwnDevelopmentTrees(t *testing.T) {
	model := filepath.Join(t.TempDir(), "toy.model")
	const start = "../../parser/testdata/version2.model"
	command := []string{"train", toyTreebank, "--init", start, "--set", "epochs=1", "-o", model}
	if _, log := mustRun(t, append(command, "--dev-fraction", "0.25", "--licence", "CC0-1.0")...); !strings.Contains(log, "dev=2") || !strings.Contains(log, "sentences=6") {
		t.Errorf("the treebank was not cut into 6 and 2:\n%s", log)
	}
	if info, _ := mustRun(t, "info", model); !strings.Contains(info, "node_width = 12") || !strings.Contains(info, "CC0-1.0") {
		t.Errorf("the model has lost its first layers, or lacks its licence:\n%s", info)
	}
	mustFail(t, exitUsage, "leaves none", append(command, "--dev-fraction", "0.01")...)
	mustFail(t, exitUsage, "between 0 and 1", append(command, "--dev-fraction", "10")...)
	mustFail(t, exitUsage, "takes the place of --dev", append(command, "--dev-fraction", "0.5", "--dev", toyTreebank)...)
	mustFail(t, exitUsage, "must stay those", append(command, "--dev-fraction", "0.5", "--set", "node_width=5")...)
}

func TestAMissingEncoderSaysWhatToDo(t *testing.T) {
	t.Setenv("HF_HUB_OFFLINE", "1")
	t.Setenv("HF_HUB_CACHE", t.TempDir())
	text, model := writeFile(t, "in.tok", "de kat slaapt .\n"), "../../parser/testdata/version2-pretrained.model"
	mustFail(t, exitFailed, "HF_HUB_OFFLINE forbids", "train", toyTreebank, "--dev", toyTreebank, "-c", "accurate", "-o", filepath.Join(t.TempDir(), "m"))
	mustFail(t, exitFailed, "--encoder names its folder", "parse", text, "-m", model)
	mustFail(t, exitFailed, "an encoder's folder needs", "parse", text, "-m", model, "--encoder", t.TempDir())
	mustFail(t, exitUsage, "this one has none", "parse", text, "--encoder", t.TempDir())
}

func TestAModelFromATableKnowsItsHeadRules(t *testing.T) {
	table, model := filepath.Join(t.TempDir(), "trees.parquet"), filepath.Join(t.TempDir(), "toy.model")
	mustRun(t, "convert", toyTreebank, "--heads", "tiger", "-o", table)
	mustRun(t, "train", table, "--dev", table, "-c", toyConfig, "--set", "epochs=1", "-o", model)
	if info, _ := mustRun(t, "info", model, "--json"); !strings.Contains(info, `"heads": "tiger"`) {
		t.Errorf("the model is %s", info)
	}
}
