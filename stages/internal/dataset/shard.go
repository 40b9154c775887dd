package dataset

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
)

// A Shard is the right to add one shard's parts to a data set.
type Shard struct {
	Record Record // as it is on disk

	dir   string
	index int
	lock  lock
}

// A Mode says what becomes of a data set that is there already.
type Mode int

const (
	// Resume takes up the same run.
	Resume Mode = iota

	// Overwrite starts the shard again, and removes another run. The other shards
	// of the same run are left alone, so all may be started so.
	Overwrite

	// Add gives a finished data set more input, or takes up such an addition.
	Add
)

// Claim begins a shard of run in dir, or takes it up where it stopped. It
// refuses if the shard is being written, or if dir holds another run.
func Claim(ctx context.Context, dir string, run Run, index int, mode Mode) (*Shard, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if err := checkFolder(dir); err != nil {
		return nil, err
	}
	books, err := awaitLock(ctx, filepath.Join(dir, runLockName))
	if err != nil {
		return nil, err
	}
	defer books.release()

	first, overwrite := 0, mode == Overwrite
	if mode == Add && Is(dir) && len(run.Inputs) > 0 {
		first, err = grow(dir, run)
	} else {
		err = settle(dir, run, overwrite)
	}
	if err != nil {
		return nil, err
	}
	shard := &Shard{dir: dir, index: first + index}
	shard.lock, err = tryLock(filepath.Join(dir, lockName(shard.index)))
	if errors.Is(err, errLocked) {
		return nil, fmt.Errorf("another run is writing shard %d/%d of %s", index, run.Shards, dir)
	} else if err != nil {
		return nil, err
	}
	if err := shard.takeUp(run, overwrite); err != nil {
		shard.Release()
		return nil, err
	}
	return shard, nil
}

// checkFolder refuses a folder that holds something other than a data set.
func checkFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil || Is(dir) {
		return err
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			return fmt.Errorf("%s is not a data set, and holds %s: choose a new or empty folder", dir, entry.Name())
		}
	}
	return nil
}

// settle makes sure that run is the one that dir describes.
func settle(dir string, run Run, overwrite bool) error {
	switch stored, err := readRun(dir); {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, errDamaged) && overwrite:
	case err != nil:
		return err
	default:
		found := changes(stored, run)
		if len(found) == 0 && len(stored.Additions) == 0 {
			return nil
		}
		if len(found) == 0 && !overwrite {
			return checkAdditions(dir)
		}
		if advice, needed := replacedModel(stored, run); needed && !overwrite {
			return usage.Advisef("%s was begun with an earlier built-in model: %s finishes it; --overwrite starts again", dir, advice)
		}
		if !overwrite {
			refusal := "%s holds another run: %s; --overwrite starts again"
			if firstInputChange(stored.Inputs, run.Inputs) != "" {
				refusal += ", and parse --add adds new inputs"
			}
			return usage.Advisef(refusal, dir, strings.Join(found, "; "))
		}
	}
	if err := wipe(dir); err != nil {
		return err
	}
	run.FormatVersion, run.Inputs = 1, withChecksums(run.Inputs)
	return writeJSON(filepath.Join(dir, runName), run)
}

var (
	anyLock   = regexp.MustCompile(`^\.shard-\d+\.lock$`)
	anyRecord = regexp.MustCompile(`^_shard-\d+\.json$`)
	anyPart   = regexp.MustCompile(`^part-\d+-\d+\.parquet$`)
)

// wipe removes all records and parts, unless a shard is at work.
func wipe(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !anyLock.MatchString(entry.Name()) {
			continue
		}
		l, err := tryLock(filepath.Join(dir, entry.Name()))
		if errors.Is(err, errLocked) {
			return fmt.Errorf("%s cannot be overwritten while another run is writing to it", dir)
		} else if err != nil {
			return err
		}
		l.release()
	}
	// Records go first, so that none ever lists a part that is gone.
	if err := remove(dir, func(name string, draft bool) bool {
		return anyRecord.MatchString(name) || draft && name == runName
	}); err != nil {
		return err
	}
	return remove(dir, func(name string, _ bool) bool { return anyPart.MatchString(name) })
}

// remove deletes the files that match. A draft goes by the name it was to have.
func remove(dir string, match func(name string, draft bool) bool) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name, draft := atomicfile.Draft(entry.Name())
		if !draft {
			name = entry.Name()
		}
		if match(name, draft) {
			if err := os.Remove(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return nil
}

// takeUp reads the shard's record, and removes what a killed run left beyond it.
func (s *Shard) takeUp(run Run, overwrite bool) error {
	var err error
	if overwrite {
		err = s.Save(Record{})
	} else {
		err = readJSON(filepath.Join(s.dir, recordName(s.index)), &s.Record)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return usage.Advisef("%w; --overwrite starts the shard again", err)
	}
	begun := s.Record.Finished || len(s.Record.Parts) > 0
	if begun && slices.ContainsFunc(run.Inputs, func(in Input) bool { return in.Stream }) {
		return usage.Advisef("%s was read from standard input or a pipe, which cannot resume; --overwrite starts again", s.dir)
	}
	recorded := map[string]bool{recordName(s.index): true}
	for i, part := range s.Record.Parts {
		name := partName(s.index, i)
		if err := part.checkSize(filepath.Join(s.dir, name)); err != nil {
			return usage.Advisef("%w; put it back, or let --overwrite start the shard again", err)
		}
		recorded[name] = true
	}
	return remove(s.dir, func(name string, draft bool) bool {
		ours := name == recordName(s.index) || anyPart.MatchString(name) && strings.HasPrefix(name, partPrefix(s.index))
		return ours && (draft || !recorded[name])
	})
}

// Locked is false on a file system that cannot keep a second run out.
func (s *Shard) Locked() bool { return s.lock.held }

// Release lets another run claim the shard.
func (s *Shard) Release() { s.lock.release() }

// ErrLost is the cause of the error of a run whose folder is no longer its own.
var ErrLost = errors.New("was removed or replaced while this run was writing to it")

func (s *Shard) checkOwned() error {
	if !s.lock.isInPlace() {
		return fmt.Errorf("%s %w", s.dir, ErrLost)
	}
	return nil
}

// Save replaces the shard's record.
func (s *Shard) Save(record Record) error {
	if err := s.checkOwned(); err != nil {
		return err
	}
	if err := writeJSON(filepath.Join(s.dir, recordName(s.index)), record); err != nil {
		return err
	}
	s.Record = record
	return nil
}

// A Draft is a part that is being written.
type Draft struct {
	Part
	file  *atomicfile.File
	shard *Shard
}

// NewPart starts the part after those that are recorded.
func (s *Shard) NewPart() (*Draft, error) {
	if err := s.checkOwned(); err != nil {
		return nil, err
	}
	file, err := atomicfile.Create(filepath.Join(s.dir, partName(s.index, len(s.Record.Parts))))
	if err != nil {
		return nil, err
	}
	return &Draft{file: file, shard: s}, nil
}

func (d *Draft) Write(p []byte) (int, error) {
	d.Bytes += int64(len(p))
	d.CRC = crc32.Update(d.CRC, castagnoli, p)
	return d.file.Write(p)
}

// Commit makes the part durable, and ready to be put in a record.
func (d *Draft) Commit() error {
	if err := d.shard.checkOwned(); err != nil {
		return err
	}
	return d.file.Commit()
}

// Discard removes a part that is not committed.
func (d *Draft) Discard() { d.file.Discard() }
