package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/reading"
)

// FormatVersion is the latest version of the books, and of how input is shared out
// between shards. A data set has version 1 until it grows, so that earlier releases
// read all of it or nothing.
const FormatVersion = 2

const (
	runName     = "_run.json"
	runLockName = ".run.lock"
)

func recordName(shard int) string     { return fmt.Sprintf("_shard-%05d.json", shard) }
func lockName(shard int) string       { return fmt.Sprintf(".shard-%05d.lock", shard) }
func partPrefix(shard int) string     { return fmt.Sprintf("part-%05d-", shard) }
func partName(shard, part int) string { return fmt.Sprintf("%s%06d.parquet", partPrefix(shard), part) }

// A Run says what a data set is made from, and how.
type Run struct {
	FormatVersion int               `json:"format_version"`
	Program       string            `json:"program"` // the version that began the run
	Shards        int               `json:"shards"`
	Settings      map[string]string `json:"settings"`
	Inputs        []Input           `json:"inputs"`

	// Reading is the version of the rules by which the input is listed,
	// recognised and cut into sentences. The first release wrote none.
	Reading reading.Version `json:"reading,omitempty"`

	Additions []Addition `json:"additions,omitempty"`
}

// A Record says how far one shard has come.
type Record struct {
	Finished bool     `json:"finished"`
	Next     Position `json:"next"`
	Read     float64  `json:"read"` // roughly what share of its input
	Parts    []Part   `json:"parts"`
	Skipped  []string `json:"skipped,omitempty"` // inputs that could not be read to their end
}

// A Position is the place after a sentence.
type Position struct {
	File      int   `json:"file"`      // an index into Run.Inputs
	Sentences int64 `json:"sentences"` // how many of that file's come before

	// Check is a checksum of the last of those sentences. It shows whether the
	// file is still cut into the same sentences.
	Check uint32 `json:"check"`
}

// A Part is one Parquet file.
type Part struct {
	Bytes int64  `json:"bytes"`
	CRC   uint32 `json:"crc32c"`
	Tally
}

// A Tally counts sentences.
type Tally struct {
	Sentences int64            `json:"sentences"`
	Words     int64            `json:"words"`
	Statuses  map[string]int64 `json:"statuses,omitempty"` // of the parses whose status is not ok
}

// Add counts what other has counted.
func (t *Tally) Add(other Tally) {
	t.Sentences += other.Sentences
	t.Words += other.Words
	for status, n := range other.Statuses {
		if t.Statuses == nil {
			t.Statuses = map[string]int64{}
		}
		t.Statuses[status] += n
	}
}

// Tally adds up the record's parts.
func (r Record) Tally() Tally {
	var total Tally
	for _, part := range r.Parts {
		total.Add(part.Tally)
	}
	return total
}

// A Set is a data set as it stood when it was opened.
type Set struct {
	Dir     string
	Run     Run
	Records []Record // by shard; zero for one that has not begun
}

// Is reports whether dir is the folder of a data set.
func Is(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, runName))
	return err == nil
}

// AreSiblings reports whether two files are parts of one data set, and so were made alike.
func AreSiblings(a, b string) bool {
	dir := filepath.Dir(a)
	return dir == filepath.Dir(b) && anyPart.MatchString(filepath.Base(a)) && anyPart.MatchString(filepath.Base(b)) && Is(dir)
}

// Open reads the books of a data set, which may still be growing.
func Open(dir string) (*Set, error) {
	run, err := readRun(dir)
	if err != nil {
		return nil, err
	}
	set := &Set{Dir: dir, Run: run, Records: make([]Record, run.allShards())}
	for shard := range set.Records {
		err := readJSON(filepath.Join(dir, recordName(shard)), &set.Records[shard])
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return set, nil
}

// Paths returns the paths of the recorded parts, shard by shard.
func (s *Set) Paths() []string {
	var paths []string
	for shard, record := range s.Records {
		for part := range record.Parts {
			paths = append(paths, filepath.Join(s.Dir, partName(shard, part)))
		}
	}
	return paths
}

// CheckFinished returns an error that names the unfinished shards, if any.
func (s *Set) CheckFinished() error {
	var missing []string
	for first := 0; first < len(s.Records); first++ {
		if s.Records[first].Finished {
			continue
		}
		last := first
		for last+1 < len(s.Records) && !s.Records[last+1].Finished {
			last++
		}
		if last == first {
			missing = append(missing, fmt.Sprint(first))
		} else {
			missing = append(missing, fmt.Sprintf("%d-%d", first, last)) // as sbatch --array takes them
		}
		first = last
	}
	switch {
	case missing == nil:
		return nil
	case len(s.Records) == 1:
		return fmt.Errorf("%s is unfinished", s.Dir)
	}
	return fmt.Errorf("%s is unfinished: of %d shards, these are missing: %s", s.Dir, len(s.Records), strings.Join(missing, ","))
}

// CheckParts reads every recorded part, and reports those that have changed.
func (s *Set) CheckParts() error {
	var faults []error
	for shard, record := range s.Records {
		for i, part := range record.Parts {
			path := filepath.Join(s.Dir, partName(shard, i))
			if err := part.checkSize(path); err != nil {
				faults = append(faults, err)
			} else if crc, err := checksum(path); err != nil {
				faults = append(faults, err)
			} else if crc != part.CRC {
				faults = append(faults, fmt.Errorf("%s is damaged: its checksum has changed", path))
			}
		}
	}
	return errors.Join(faults...)
}

func (p Part) checkSize(path string) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is missing", path)
	case err != nil:
		return err
	case info.Size() != p.Bytes:
		return fmt.Errorf("%s is damaged: it has %d bytes, and had %d", path, info.Size(), p.Bytes)
	}
	return nil
}

// MaxShards is the most shards that the names of parts have room for.
const MaxShards = 100_000

func readRun(dir string) (Run, error) {
	path := filepath.Join(dir, runName)
	var run Run
	// A field that does not fit still leaves the version to be read.
	err := readJSON(path, &run)
	switch {
	case run.FormatVersion > FormatVersion:
		return Run{}, fmt.Errorf("%s is a data set of format version %d, and this crossbranch knows only up to %d: use a newer one",
			dir, run.FormatVersion, FormatVersion)
	case err != nil:
		return Run{}, err
	case run.FormatVersion < 1 || !run.hasShards():
		return Run{}, fmt.Errorf("%s is %w: it has no format version or no number of shards", path, errDamaged)
	}
	return run, nil
}

var errDamaged = errors.New("damaged")

func readJSON[T Run | Record](path string, value *T) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, value); err != nil {
		return fmt.Errorf("%s is %w: %w", path, errDamaged, err)
	}
	return nil
}

func writeJSON[T Run | Record](path string, value T) error {
	data, err := json.MarshalIndent(value, "", " ")
	if err != nil {
		return err
	}
	return atomicfile.WriteFile(path, append(data, '\n'))
}

// Union returns the paths that are in either list, sorted.
func Union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
