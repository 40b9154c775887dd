package train

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/recipe"
	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/parser/internal/tensorfile"
	"github.com/crossbranch/crossbranch/tree"
)

var checkpointFile = tensorfile.Kind{Name: "crossbranch checkpoint", Version: 1}

// CheckpointPath returns where a job keeps its state while it trains output.
func CheckpointPath(output string) string { return output + ".checkpoint" }

// A checkpoint is all that a job needs to go on after an epoch. Without a path
// it stores nothing.
type checkpoint struct {
	*trainer
	path string
	job  map[string]string // what must be the same on a resume
}

const (
	positionKey    = "position" // the restart, and its finished epochs
	furtherDataKey = "further_data"
	bestName       = "best"
	bestF1Key      = "best_f1"
)

// keepsCheckpoint is false on another engine, which may keep its optimiser's state to itself.
func (job *Job) keepsCheckpoint() bool { return job.Output != "" && job.onFastEngine() }

func (job *Job) cannotResume(err error) error {
	return fmt.Errorf("cannot resume from %s: %w; --overwrite starts again", CheckpointPath(job.Output), err)
}

// readCheckpoint returns nil if the job starts afresh. A run that an earlier
// release began goes on without the settings that have come since.
func (job *Job) readCheckpoint() (*tensorfile.File, error) {
	if !job.keepsCheckpoint() || job.Overwrite {
		return nil, nil
	}
	data, err := os.ReadFile(CheckpointPath(job.Output))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, job.cannotResume(err)
	}
	file, err := tensorfile.Decode(data, checkpointFile)
	if err != nil {
		return nil, job.cannotResume(err)
	}
	stored := file.Metadata["config"]
	overrides := recipe.AsBegun(func(key string) bool { return strings.Contains(stored, "\n"+key+" = ") })
	if len(overrides) > 0 && job.Init != nil { // it began before the tune config
		var begun settings
		if err := begun.read(stored); err != nil {
			return nil, job.cannotResume(err)
		}
		s := &job.Config.settings
		s.BatchWords, s.LearningRate, s.AdapterRate = begun.BatchWords, begun.LearningRate, begun.AdapterRate
		s.Averaging, s.ScoreEvery = begun.Averaging, begun.ScoreEvery
	}
	job.Config, err = job.Config.settings.override(overrides)
	return file, err
}

func (t *trainer) newCheckpoint() checkpoint {
	if !t.keepsCheckpoint() {
		return checkpoint{trainer: t}
	}
	return checkpoint{t, CheckpointPath(t.Output), map[string]string{
		"config": t.Config.String(), "seed": strconv.FormatUint(t.Seed, 10), "data": t.dataHash(), furtherDataKey: t.furtherDataHash(),
	}}
}

// checkSameJob names the settings that the earlier run had, so that they can
// be given again even if a built-in config has changed since.
func (c checkpoint) checkSameJob(earlier map[string]string) error {
	lines := func(job map[string]string) []string {
		return strings.Split(job["config"]+"seed = "+job["seed"], "\n")
	}
	now := lines(c.job)
	if changed := slices.DeleteFunc(lines(earlier), func(line string) bool { return slices.Contains(now, line) }); len(changed) > 0 {
		return fmt.Errorf("its run had %s", strings.Join(changed, ", "))
	}
	if earlier["data"] != c.job["data"] {
		return errors.New("its run had different trees or vectors")
	}
	if earlier[furtherDataKey] != c.job[furtherDataKey] {
		return errors.New("its run had other lemmas, secondary edges, partial trees, encoder or model to start from")
	}
	return nil
}

func (t *trainer) dataHash() string {
	hash := sha256.New()
	w := bufio.NewWriter(hash)
	for _, sentences := range [][]*tree.Sentence{t.Train, t.Extra, t.Dev} {
		fmt.Fprintln(w, len(sentences))
		for _, s := range sentences {
			for node := range s.Root.Preorder() {
				fmt.Fprintln(w, node.Label, node.Function, node.Head, len(node.Children), node.Position)
			}
			for _, word := range s.Words {
				fmt.Fprintln(w, word.Form, word.Tag, word.Morph)
			}
		}
	}
	if t.Vectors != nil {
		fmt.Fprintln(w, t.Vectors.Words)
		for values := range slices.Chunk(t.Vectors.Values, 1<<12) {
			_ = binary.Write(w, binary.LittleEndian, values) // a hash takes every write
		}
	}
	_ = w.Flush()
	return hex.EncodeToString(hash.Sum(nil))
}

// furtherDataHash covers what only some jobs use, and is empty for one that uses none.
func (t *trainer) furtherDataHash() string {
	if !t.settings.Lemmas && !t.settings.Secondary && t.Init == nil && t.files == nil && len(t.Partial) == 0 {
		return ""
	}
	hash := sha256.New()
	w := bufio.NewWriter(hash)
	for _, s := range slices.Concat(t.Train, t.Extra) {
		for node := range s.Root.Preorder() {
			for _, edge := range node.Secondary {
				fmt.Fprintln(w, node.First(), edge.Function, edge.Parent.First())
			}
		}
		for _, word := range s.Words {
			fmt.Fprintln(w, word.Lemma)
		}
	}
	for _, s := range t.Partial {
		fmt.Fprintf(w, "%v %#v\n", s.Words, s.Given)
	}
	fmt.Fprintln(w, sha256.Sum256(t.Init))
	if t.files != nil {
		fmt.Fprintln(w, t.files.Hashes)
	}
	_ = w.Flush() // a hash takes every write
	return hex.EncodeToString(hash.Sum(nil))
}

// state lists what changes as l learns, by its prefix in the file.
func (l *learner) state() map[string][]*nn.Param {
	state := map[string][]*nn.Param{"weights.": l.network.Params.All, "adam.": l.adam.State()}
	if l.average != l.network {
		state["average."] = l.average.Params.All
	}
	return state
}

func (c checkpoint) write(l *learner, epochs int) error {
	if c.path == "" {
		return nil
	}
	file := tensorfile.New(checkpointFile)
	maps.Copy(file.Metadata, c.job)
	file.Metadata[positionKey] = fmt.Sprint(l.restart, epochs)
	file.Metadata[bestF1Key] = strconv.FormatFloat(c.bestF1, 'g', -1, 64)
	for prefix, params := range l.state() {
		file.SetParams(prefix, params, tensorfile.Float32)
	}
	file.SetBytes(bestName, c.best)
	return atomicfile.Write(c.path, file.Write)
}

// resume returns a learner and its finished epochs: a new one if nothing is stored.
func (c checkpoint) resume(stored *tensorfile.File) (l *learner, epochs int, err error) {
	if stored == nil {
		l, err = c.newLearner(0)
		return l, 0, err
	}
	if l, epochs, err = c.restore(stored); err != nil {
		return nil, 0, c.cannotResume(err)
	}
	return l, epochs, c.writeBest()
}

func (c checkpoint) restore(file *tensorfile.File) (l *learner, epochs int, err error) {
	if err := c.checkSameJob(file.Metadata); err != nil {
		return nil, 0, err
	}
	c.job["config"] = file.Metadata["config"] // which tells when the run began
	var restart int
	if _, err := fmt.Sscan(file.Metadata[positionKey], &restart, &epochs); err != nil || restart >= c.settings.Restarts || epochs > c.settings.Epochs {
		return nil, 0, errors.New("it does not say how far its run got")
	}
	if l, err = c.newLearner(restart); err != nil {
		return nil, 0, err
	}
	for prefix, params := range l.state() {
		if err := file.Params(prefix, params); err != nil {
			return nil, 0, err
		}
	}
	best, err := parser.Decode(file.Bytes(bestName))
	if err != nil {
		return nil, 0, err
	}
	c.best, c.bestF1 = slices.Clone(file.Bytes(bestName)), best.Info().Training.Dev.F1
	if f1, ok := file.Metadata[bestF1Key]; ok { // the model to start from has its F1 on other trees
		c.bestF1, err = strconv.ParseFloat(f1, 64)
	}
	return l, epochs, err
}

func (c checkpoint) remove() error {
	if c.path == "" {
		return nil
	}
	return os.Remove(c.path)
}
