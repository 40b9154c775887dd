package train

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"github.com/crossbranch/crossbranch/configs"
	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/headrules"
	"github.com/crossbranch/crossbranch/formats/vectors"
	"github.com/crossbranch/crossbranch/nn/reference"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/tree"
)

func check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func checkRefused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %q", err, want)
	}
}

// readTrees gives every head child the function hd, unless it has one.
func readTrees(tb testing.TB, path string) []*tree.Sentence {
	tb.Helper()
	rules, err := headrules.Load("alpino")
	check(tb, err)
	var trees []*tree.Sentence
	for s, err := range all.Read(path, formats.ReadOptions{}) {
		check(tb, err)
		rules.Mark(s)
		for node := range s.Root.Preorder() {
			if node.Head && node.Function == "" {
				node.Function = "hd"
			}
		}
		trees = append(trees, s)
	}
	return trees
}

func toyJob(t *testing.T, overrides ...string) Job {
	t.Helper()
	config, err := LoadConfig("testdata/toy.toml", overrides...)
	check(t, err)
	const path = "testdata/toy.discbracket"
	table := &vectors.Table{Words: []string{"kat", "boek", "tuin"}, Width: 2, Values: []float32{1, 2, 3, 4, 1, 2}}
	return Job{Config: config, Seed: 1, Train: readTrees(t, path), Extra: readTrees(t, path)[:3], Dev: readTrees(t, path), Vectors: table}
}

func mustTrain(t *testing.T, job Job) Result {
	t.Helper()
	result, err := Run(t.Context(), job)
	check(t, err)
	return result
}

func TestAModelLearnsItsTreebankByHeart(t *testing.T) {
	for _, overrides := range [][]string{nil, {"tagger=false", "composition=recnn", "context=top3", "oracle=eager", "averaging=0"}} {
		job := toyJob(t, overrides...)
		job.Extra = nil
		if got, want := mustTrain(t, job).Model.Info().Training.Dev, (parser.Scores{F1: 100, DiscF1: 100, Exact: 100, Tags: 100, Functions: 100}); got != want {
			t.Errorf("%v: got %+v", overrides, got)
		}
	}
}

func TestASeedGivesOneModelForAnyNumberOfWorkers(t *testing.T) {
	run := func(seed uint64, workers int) []byte {
		job := toyJob(t, "epochs=3", "chunks=3", "extra_words=8")
		job.Seed, job.Workers = seed, workers
		return mustTrain(t, job).File
	}
	if one := run(1, 1); !bytes.Equal(one, run(1, 4)) {
		t.Error("the workers change the model")
	}
	losses := map[float64]bool{}
	for seed := range uint64(2) {
		job := toyJob(t, "epochs=1", "restarts=2")
		job.Seed, job.Report = seed, func(e Epoch) { losses[e.Loss] = true }
		mustTrain(t, job)
	}
	if len(losses) != 4 {
		t.Errorf("two seeds with two restarts give %d different runs", len(losses))
	}
}

func TestTheBestEpochIsAlwaysOnDisk(t *testing.T) {
	job, best := toyJob(t, "epochs=6", "restarts=2"), 0.0
	job.Output = filepath.Join(t.TempDir(), "toy.model")
	job.Report = func(e Epoch) {
		best = max(best, e.Dev.F1)
		model, err := parser.Load(job.Output)
		check(t, err)
		if got := model.Info().Training.Dev.F1; got != best {
			t.Errorf("after %+v the file has F1 %v, want %v", e, got, best)
		}
	}
	if mustTrain(t, job); best == 0 {
		t.Error("no epoch was reported with a score")
	}
}

// interrupt runs job for so many epochs.
func interrupt(t *testing.T, job Job, epochs int) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job.Report = func(Epoch) {
		if epochs--; epochs == 0 {
			cancel()
		}
	}
	if _, err := Run(ctx, job); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want an interruption", err)
	}
}

func TestAResumedRunEqualsAnUnbrokenOne(t *testing.T) {
	job := toyJob(t, "epochs=3", "restarts=2", "extra_words=8")
	want := mustTrain(t, job).File
	for done := 1; done < 6; done++ {
		job.Output = filepath.Join(t.TempDir(), "toy.model")
		interrupt(t, job, done)
		epochs := done
		job.Report = func(Epoch) { epochs++ }
		if got := mustTrain(t, job).File; !bytes.Equal(got, want) || epochs != 6 {
			t.Errorf("resumed after %d epochs, it takes %d in all or gives another model", done, epochs)
		}
		if _, err := os.Stat(CheckpointPath(job.Output)); err == nil {
			t.Error("the checkpoint is still there")
		}
	}
}

func TestAChangedJobDoesNotResume(t *testing.T) {
	for want, change := range map[string]func(*Job){
		"had seed = 1;":   func(job *Job) { job.Seed++ },
		"had epochs = 2;": func(job *Job) { job.Config.settings.Epochs++ },
		"different trees": func(job *Job) { job.Train[0].Words[0].Form = "een" },
		"cut off":         func(job *Job) { check(t, os.Truncate(CheckpointPath(job.Output), 20_000)) },
	} {
		job := toyJob(t, "epochs=2")
		job.Output = filepath.Join(t.TempDir(), "toy.model")
		interrupt(t, job, 1)
		change(&job)
		_, err := Run(t.Context(), job)
		checkRefused(t, err, want)
		job.Overwrite = true
		mustTrain(t, job)
	}
}

// The fixture must never be made again: it stands for users' unfinished runs.
func TestACheckpointOfFormatVersion1StillResumes(t *testing.T) {
	job, epochs := toyJob(t, "epochs=3"), []int{}
	job.Output = filepath.Join(t.TempDir(), "toy.model")
	data, err := os.ReadFile("testdata/version1.checkpoint")
	check(t, err)
	check(t, os.WriteFile(CheckpointPath(job.Output), data, 0o666))
	job.Report = func(e Epoch) { epochs = append(epochs, e.Number) }
	if mustTrain(t, job); !slices.Equal(epochs, []int{2, 3}) {
		t.Errorf("it ran epochs %v", epochs)
	}
}

func TestTheReferenceEngineTrainsLikeTheFastOne(t *testing.T) {
	var losses []float64
	job := toyJob(t, "epochs=2", "beam=1", "extra_words=0")
	job.Train, job.Dev = job.Train[:3], job.Dev[7:]
	job.Report = func(e Epoch) { losses = append(losses, e.Loss) }
	mustTrain(t, job)
	job.Engine = reference.New()
	mustTrain(t, job)
	if ratio := losses[1] / losses[3]; ratio < 0.99 || ratio > 1.01 || losses[1] >= losses[0] {
		t.Errorf("the losses are %v", losses)
	}
}

func TestJackknifingTagsEachFoldUnseen(t *testing.T) {
	job := toyJob(t, "epochs=30")
	job.Train[7].Words[1].Tag = "only-here"
	test := readTrees(t, "testdata/toy.discbracket")[:1]
	test[0].Words[0].Tag = "wrong"
	check(t, Jackknife(t.Context(), job, 2, test))
	if fold, other := job.Train[7].Words[1].Tag, test[0].Words[0].Tag; fold == "only-here" || fold == "" || other != "lid" {
		t.Errorf("the tags are %q and %q", fold, other)
	}
}

func TestBadTreesAreRefusedByName(t *testing.T) {
	chain := func(s *tree.Sentence, label string, length int) {
		for range length {
			s.Root.Children = []*tree.Node{{Label: label, Head: true, Children: s.Root.Children}}
		}
	}
	for want, spoil := range map[string]func(*tree.Sentence){
		"has no tree":   func(s *tree.Sentence) { s.Root = nil },
		"labelled ROOT": func(s *tree.Sentence) { chain(s, tree.RootLabel, 1) },
		"unary phrases": func(s *tree.Sentence) { chain(s, "X", 2*network.MaxPromoteLimit) },
	} {
		job := toyJob(t)
		spoil(job.Train[2])
		_, err := Run(t.Context(), job)
		checkRefused(t, err, want)
		checkRefused(t, err, "toy.discbracket: sentence 3")
	}
}

func TestConfigs(t *testing.T) {
	for _, name := range ConfigNames() {
		config, err := LoadConfig(name, "dropout=0", "context = 'top3'")
		check(t, err)
		path := filepath.Join(t.TempDir(), "config.toml")
		check(t, os.WriteFile(path, []byte(config.String()), 0o666))
		if again, err := LoadConfig(path); err != nil || again != config || config.settings.Context != network.Top3 {
			t.Errorf("%s does not survive being written: %v", name, err)
		}
	}
	for override, want := range map[string]string{
		"colour=red": "no setting colour", "epochs": "KEY=VALUE", "epochs=0": "from 1 to", "epochs=many": "epochs=many",
		"composition=sum": "must be one of", "oracle=psychic": "psychic", "dropout=nan": "dropout is NaN",
	} {
		_, err := LoadConfig("paper", override)
		checkRefused(t, err, want)
	}
	_, err := LoadConfig("papre")
	checkRefused(t, err, "default, paper")
}

func TestEqualVectorsShareARow(t *testing.T) {
	var v network.Vocabulary
	if m := addVectors(&v, toyJob(t).Vectors); m.Rows != 3 || !slices.Equal(v.VectorRows, []int32{0, 1, 2, 1}) {
		t.Errorf("got %d rows, %v", m.Rows, v.VectorRows)
	}
}

func TestTheDefaultConfigListsEverySetting(t *testing.T) {
	text, err := configs.Training.ReadFile("training/" + DefaultConfig + ".toml")
	check(t, err)
	listed, err := toml.Decode(string(text), new(settings))
	check(t, err)
	for _, field := range reflect.VisibleFields(reflect.TypeFor[settings]()) {
		if key, _, _ := strings.Cut(field.Tag.Get("toml"), ","); key != "" && !listed.IsDefined(key) {
			t.Errorf("default.toml, which is the settings' manual, lacks %s", key)
		}
	}
}
