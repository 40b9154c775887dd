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
	positionKey = "position" // the restart, and its finished epochs
	bestName    = "best"
)

func (t *trainer) newCheckpoint() checkpoint {
	// Another engine keeps its optimiser's state to itself.
	if t.Output == "" || !t.onFastEngine() {
		return checkpoint{trainer: t}
	}
	return checkpoint{t, CheckpointPath(t.Output), map[string]string{
		"config": t.Config.String(), "seed": strconv.FormatUint(t.Seed, 10), "data": t.dataHash(),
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
	for prefix, params := range l.state() {
		file.SetParams(prefix, params, tensorfile.Float32)
	}
	file.SetBytes(bestName, c.best)
	return atomicfile.Write(c.path, file.Write)
}

// resume returns a learner and its finished epochs: a new one if there is no
// checkpoint.
func (c checkpoint) resume() (l *learner, epochs int, err error) {
	var data []byte
	if c.path != "" && !c.Overwrite {
		data, err = os.ReadFile(c.path)
	}
	if data == nil && (err == nil || errors.Is(err, fs.ErrNotExist)) {
		l, err = c.newLearner(0)
		return l, 0, err
	}
	if err == nil {
		l, epochs, err = c.restore(data)
	}
	if err != nil {
		return nil, 0, fmt.Errorf("cannot resume from %s: %w; --overwrite starts again", c.path, err)
	}
	return l, epochs, c.writeBest()
}

func (c checkpoint) restore(data []byte) (l *learner, epochs int, err error) {
	file, err := tensorfile.Decode(data, checkpointFile)
	if err != nil {
		return nil, 0, err
	}
	if err := c.checkSameJob(file.Metadata); err != nil {
		return nil, 0, err
	}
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
	return l, epochs, nil
}

func (c checkpoint) remove() error {
	if c.path == "" {
		return nil
	}
	return os.Remove(c.path)
}
