package train

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained/pretrainedtest"
	"github.com/crossbranch/crossbranch/tree"
)

// annotate gives the toy trees lemmas, and shares each subject with a participle.
func annotate(trees []*tree.Sentence) {
	lemmas := map[string]string{"gelezen": "lezen", "gezien": "zien", "heeft": "hebben", "slaapt": "slapen"}
	for _, s := range trees {
		for i, word := range s.Words {
			if s.Words[i].Lemma = lemmas[word.Form]; s.Words[i].Lemma == "" {
				s.Words[i].Lemma = word.Form
			}
		}
		clause := s.Root.Children[0].Children
		subject := slices.IndexFunc(clause, func(n *tree.Node) bool { return n.IsWord() && s.Words[n.Position].Tag == "vnw" })
		participle := slices.IndexFunc(clause, func(n *tree.Node) bool { return n.Label == "PPART" })
		if subject >= 0 && participle >= 0 {
			clause[subject].Function, clause[participle].Function = "su", "vc"
			clause[subject].Secondary = []tree.Edge{{Function: "su", Parent: clause[participle]}}
		}
	}
}

func annotatedJob(t *testing.T, overrides ...string) Job {
	job := toyJob(t, overrides...)
	job.Extra = nil
	annotate(job.Train)
	annotate(job.Dev)
	return job
}

func pretrainedJob(t *testing.T, overrides ...string) Job {
	return annotatedJob(t, append([]string{
		"pretrained=" + pretrainedtest.Folder(t, pretrainedtest.XLMR), "pretrained_layers=2", "mixed_layers=2",
		"adapter_rank=2", "adapter_rate=0.01", "rounded=true", "frozen_epochs=2",
	}, overrides...)...)
}

var perfect = parser.Scores{F1: 100, DiscF1: 100, Exact: 100, Tags: 100, Functions: 100, Lemmas: 100, Secondary: 100}

func TestLemmasAndSecondaryEdgesAreLearntByHeart(t *testing.T) {
	for name, job := range map[string]Job{
		"default": annotatedJob(t), "rounded": annotatedJob(t, "rounded=true"),
		"frozen": pretrainedJob(t, "adapter_rank=0", "score_every=20"), "adapted": pretrainedJob(t, "frozen_epochs=40", "score_every=20"),
	} {
		if got := mustTrain(t, job).Model.Info().Training.Dev; got != perfect {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestASeparatedParticleJoinsItsVerbsLemma(t *testing.T) {
	job := toyJob(t, "epochs=40")
	job.Train, job.Extra = nil, nil
	for _, verb := range []string{"belt", "ruimt", "staat", "belt", "eet"} {
		s := testkit.Sentence("zij/vnw "+verb+"/ww op/vz", "(ROOT (SMAIN 0:su 1:hd 2:svp))")
		s.Words[0].Lemma, s.Words[1].Lemma, s.Words[2].Lemma = "zij", "op_"+strings.TrimSuffix(verb, "t"), "op"
		tree.AlpinoHeads.Mark(s)
		job.Train = append(job.Train, s)
	}
	job.Dev = job.Train
	parses, err := parseCopies(t.Context(), mustTrain(t, job).Model, parser.Options{Retag: true},
		[]*tree.Sentence{job.Train[0], testkit.Sentence("zij/vnw belt/ww", "(ROOT 0 1)")}, 1)
	check(t, err)
	if with, without := parses[0].Words[1].Lemma, parses[1].Words[1].Lemma; with != "op_bel" || without != "bel" {
		t.Errorf("the lemmas are %q and %q", with, without)
	}
}

func TestAPretrainedRunIsTheSameForAnyWorkersAndAcrossInterruptions(t *testing.T) {
	job := pretrainedJob(t, "epochs=4", "score_every=9")
	job.Workers = 1
	want := mustTrain(t, job).File
	for done := 1; done < 4; done++ {
		job.Output, job.Workers = filepath.Join(t.TempDir(), "toy.model"), 3
		interrupt(t, job, done)
		if !bytes.Equal(mustTrain(t, job).File, want) {
			t.Errorf("resumed after %d epochs, it gives another model", done)
		}
	}
}

func TestAdaptersLearnOnlyAfterTheFrozenEpochs(t *testing.T) {
	for epochs, wantChange := range map[string]bool{"epochs=2": false, "epochs=30": true} {
		n, err := loadNetwork(mustTrain(t, pretrainedJob(t, epochs)).File)
		check(t, err)
		for _, param := range n.Params.All {
			if changed := slices.Max(param.Data) > 0; strings.HasSuffix(param.Name, ".up.weights") && changed != wantChange {
				t.Errorf("%s: %s has changed: %v", epochs, param.Name, changed)
			}
		}
	}
}

func TestAModelNeedsItsOwnEncoder(t *testing.T) {
	job := pretrainedJob(t, "epochs=1")
	file := mustTrain(t, job).File
	check(t, os.RemoveAll(job.Config.settings.Pretrained))
	for folder, want := range map[string]string{"": "there is no folder", pretrainedtest.Folder(t, pretrainedtest.BERT): "is not the file"} {
		model, err := parser.Decode(file)
		check(t, err)
		checkRefused(t, model.OpenEncoder(t.Context(), parser.EncoderSource{Folder: folder}), want)
		check(t, model.OpenEncoder(t.Context(), parser.EncoderSource{Folder: pretrainedtest.Folder(t, pretrainedtest.XLMR)}))
	}
}

func TestTrainingGoesOnFromAModel(t *testing.T) {
	for _, first := range []Job{annotatedJob(t), pretrainedJob(t, "frozen_epochs=50", "score_every=50")} {
		for _, s := range slices.Concat(first.Train, first.Dev) {
			for i := range s.Words {
				s.Words[i].Morph = s.Words[i].Form[:1]
			}
		}
		job := first
		job.Init, job.Vectors = mustTrain(t, first).File, nil
		// The new trees bring a label, a tag, and a morphology for the commonest tag.
		job.Train = slices.Repeat([]*tree.Sentence{testkit.Sentence("hoera/tsw slaapt/ww", "(ROOT (DU 0:tag 1:nucl))")}, 3)
		job.Train[0].Words[1].Morph = "new"
		tree.AlpinoHeads.Mark(job.Train[0])
		var err error
		job.Config, err = LoadConfigFor(job.Init, "testdata/toy.toml", "epochs=1", "learning_rate=1e-6")
		check(t, err)
		model := mustTrain(t, job).Model
		if got := model.Info().Training.Dev; got != perfect || !model.KnowsTag("tsw") {
			t.Errorf("what the first model knew has become %+v", got)
		}
		parses, err := parseCopies(t.Context(), model, parser.Options{Retag: true}, job.Dev[:1], 1)
		check(t, err)
		if got := parses[0].Words; got[0].Morph != "h" || got[1].Morph != "b" || got[2].Morph != "h" {
			t.Errorf("the morphologies have moved: %v", got)
		}
		_, err = LoadConfigFor(job.Init, "", "node_width=7")
		checkRefused(t, err, "must stay those of the model")
	}
}

func TestAHugeTreeIsLeftOutByName(t *testing.T) {
	job, skipped := toyJob(t, "epochs=1", "oracle=eager"), ""
	for _, words := range []int{400, maxTreeWords + 2} {
		huge := testkit.Interleaved(words)
		huge.ID = "huge"
		tree.AlpinoHeads.Mark(huge)
		job.Train = append(job.Train, huge)
	}
	job.Skipped = func(err error) { skipped += err.Error() }
	if got := mustTrain(t, job).Model.Info().Training.Sentences; got != 11 || strings.Count(skipped, "huge") != 2 {
		t.Errorf("it learnt from %d trees, and left out %q", got, skipped)
	}
}

func TestANarrowedEncoderKeepsWhatItsModelKnew(t *testing.T) {
	job := pretrainedJob(t, "frozen_epochs=40", "score_every=40")
	job.Init, job.Vectors = mustTrain(t, job).File, nil
	var err error
	job.Config, err = LoadConfigFor(job.Init, "testdata/toy.toml", "inner_share=0.5", "epochs=1", "learning_rate=1e-6")
	check(t, err)
	result := mustTrain(t, job)
	n, err := loadNetwork(result.File)
	check(t, err)
	if kept := len(slices.Concat(n.Base.Kept...)); kept == 0 || kept >= 2*n.Base.InnerWidth || result.Model.Info().Training.Dev.F1 < 90 {
		t.Errorf("with %d units of %d it scores %+v", kept, 2*n.Base.InnerWidth, result.Model.Info().Training.Dev)
	}
	_, err = LoadConfigFor(result.File, "", "inner_share=0.3")
	checkRefused(t, err, "must stay those of the model")
	_, err = Run(t.Context(), pretrainedJob(t, "inner_share=0.5"))
	checkRefused(t, err, "needs a model to start from")
}
