package train

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/tree"
)

// partialJob has one sentence that the treebank lacks, with an arc that its trees speak against.
func partialJob(t *testing.T, overrides ...string) Job {
	job := toyJob(t, append([]string{"attachment_width=8", "attachment_context=4"}, overrides...)...)
	s := &tree.Sentence{ID: "partial", Given: &tree.Partial{Arcs: []tree.Arc{{Word: 0, Head: 4}, {Word: 5, Head: 1}}}}
	for _, form := range []string{"ooit", "vos", "heeft", "zij", "haas", "ginds", "."} {
		s.Words = append(s.Words, tree.Word{Form: form})
	}
	job.Partial = slices.Repeat([]*tree.Sentence{s}, 3)
	return job
}

func TestTheArcsOfPartialTreesAreLearnt(t *testing.T) {
	job := partialJob(t)
	parses, err := parseCopies(t.Context(), mustTrain(t, job).Model, parser.Options{}, job.Partial[:1], 1)
	check(t, err)
	if arcs := parses[0].Root.Arcs(); arcs[0].Head != 4 || arcs[5].Head != 1 {
		t.Errorf("from bare words it gives %v", arcs)
	}
	if s := job.Partial[0]; s.Root != nil || s.Words[0].Tag != "" {
		t.Errorf("training has changed its input to %s", testkit.Describe(s))
	}
}

func TestARunWithPartialTreesResumesToTheSameModel(t *testing.T) {
	job := partialJob(t, "epochs=4", "partial_words=10")
	job.Workers = 1
	want := mustTrain(t, job).File
	for done := 1; done < 4; done++ {
		job.Output, job.Workers = filepath.Join(t.TempDir(), "toy.model"), 3
		interrupt(t, job, done)
		if !bytes.Equal(mustTrain(t, job).File, want) {
			t.Errorf("resumed after %d epochs, it gives another model", done)
		}
	}
	interrupt(t, job, 1)
	job.Partial[0].Given.Arcs[0].Head = 3
	_, err := Run(t.Context(), job)
	checkRefused(t, err, "partial trees")
}

func TestPartialTreesThatCannotBeUsedAreRefused(t *testing.T) {
	job := partialJob(t, "epochs=1")
	_, err := Run(t.Context(), job)
	checkRefused(t, err, "or a second epoch")

	job = partialJob(t)
	job.Partial[0].Given.Arcs[1] = tree.Arc{Word: 4, Head: 0}
	_, err = Run(t.Context(), job)
	checkRefused(t, err, "partial: cannot keep the arc from word 5")
}

func TestTrainingFromAModelScoresItFirstAndNeverEndsWorse(t *testing.T) {
	job := toyJob(t)
	job.Init, job.Vectors = mustTrain(t, job).File, nil
	job.Train, job.Extra = []*tree.Sentence{testkit.Sentence("het/ww boek/ww heeft/n", "(ROOT (DU 0 (DU 1 2)))")}, nil
	tree.AlpinoHeads.Mark(job.Train[0])
	var err error
	job.Config, err = LoadConfigFor(job.Init, "testdata/toy.toml", "epochs=3", "learning_rate=1", "attachment_width=8")
	check(t, err)
	var epochs []Epoch
	job.Output, job.Report = filepath.Join(t.TempDir(), "toy.model"), func(e Epoch) { epochs = append(epochs, e) }
	got := mustTrain(t, job).File
	if len(epochs) != 4 || epochs[0].Number != 0 || epochs[0].Dev.F1 != 100 || epochs[3].Dev.F1 == 100 {
		t.Fatalf("the epochs are %+v", epochs)
	}
	if stored, err := os.ReadFile(job.Output); err != nil || !bytes.Equal(got, job.Init) || !bytes.Equal(stored, job.Init) {
		t.Errorf("the result is not the model that it started from (%v)", err)
	}
}

func TestAScorerCanBeAddedToAModelButNotReshaped(t *testing.T) {
	plain := mustTrain(t, toyJob(t, "epochs=1")).File
	for name, want := range map[string]int{"": 0, DefaultConfig: 64} {
		config, err := LoadConfigFor(plain, name)
		if check(t, err); config.settings.AttachmentWidth != want {
			t.Errorf("with the config %q the scorer is %d wide", name, config.settings.AttachmentWidth)
		}
	}
	scored := mustTrain(t, toyJob(t, "epochs=1", "attachment_width=8")).File
	_, err := LoadConfigFor(scored, DefaultConfig, "attachment_weight=1")
	check(t, err)
	_, err = LoadConfigFor(scored, "", "attachment_width=9")
	checkRefused(t, err, "must stay those of the model")
}
