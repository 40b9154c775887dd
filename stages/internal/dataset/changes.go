package dataset

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/crossbranch/crossbranch/internal/spell"
)

// An Input is a file that a run reads.
type Input struct {
	Path     string    `json:"path"`
	Size     int64     `json:"size"`
	Modified time.Time `json:"modified"`
	Stream   bool      `json:"stream,omitempty"`

	// CRC lets a file that was only touched or copied pass as unchanged.
	CRC *uint32 `json:"crc32c,omitempty"`
}

// A storedInput also has the bytes of a path that is not UTF-8, which a string in JSON would lose.
type storedInput struct {
	plainInput
	PathBytes []byte `json:"path_bytes,omitempty"`
}

type plainInput Input // without the methods

// MarshalJSON keeps any path whole.
func (in Input) MarshalJSON() ([]byte, error) {
	stored := storedInput{plainInput: plainInput(in)}
	if !utf8.ValidString(in.Path) {
		stored.Path, stored.PathBytes = spell.Bytes(in.Path), []byte(in.Path)
	}
	return json.Marshal(stored)
}

// UnmarshalJSON reverses MarshalJSON.
func (in *Input) UnmarshalJSON(data []byte) error {
	var stored storedInput
	err := json.Unmarshal(data, &stored)
	*in = Input(stored.plainInput)
	in.Path = cmp.Or(string(stored.PathBytes), in.Path)
	return err
}

// checksumBudget bounds what is read before a run starts. Files beyond it are
// known by their size and time alone.
const checksumBudget = 4 << 30

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return checksumOf(file)
}

func checksumOf(content io.Reader) (uint32, error) {
	hash := crc32.New(castagnoli)
	_, err := io.Copy(hash, content)
	return hash.Sum32(), err
}

// EarlyChecksum returns an Input's CRC from a file that is open for another
// reason, unless it is too large to get one.
func EarlyChecksum(content io.ReaderAt, size int64) (crc uint32, ok bool) {
	if size > checksumBudget {
		return 0, false
	}
	crc, err := checksumOf(io.NewSectionReader(content, 0, size))
	return crc, err == nil
}

func withChecksums(inputs []Input) []Input {
	inputs = slices.Clone(inputs)
	budget := int64(checksumBudget)
	for i, input := range inputs {
		if input.Stream || input.Size > budget {
			continue
		}
		budget -= input.Size
		if input.CRC != nil {
			continue
		}
		// A file that cannot be read is reported when its turn comes.
		if crc, err := checksum(input.Path); err == nil {
			inputs[i].CRC = &crc
		}
	}
	return inputs
}

// changes lists how the run now asked for differs from the stored one.
func changes(stored, now Run) []string {
	var found []string
	if stored.Shards != now.Shards {
		found = append(found, fmt.Sprintf("the number of shards was %d and is now %d", stored.Shards, now.Shards))
	}
	stored.Settings = upgraded(stored.Settings)
	if stored.reading() != now.Reading {
		found = append(found, "it was begun by a version that reads its input by other rules")
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(stored.Settings)), maps.Keys(now.Settings))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if was, is := stored.Settings[name], now.Settings[name]; was != is {
			found = append(found, fmt.Sprintf("%s was %s and is now %s", name, cmp.Or(was, "not set"), cmp.Or(is, "not set")))
		}
	}
	if change := firstInputChange(stored.Inputs, now.Inputs); change != "" {
		found = append(found, change)
	}
	return found
}

func firstInputChange(stored, now []Input) string {
	for i := range max(len(stored), len(now)) {
		if i == len(stored) {
			return fmt.Sprintf("the input %s is new", now[i].Path)
		}
		if i == len(now) {
			return fmt.Sprintf("the input %s is gone", stored[i].Path)
		}
		switch was, is := stored[i], now[i]; {
		case was.Path != is.Path:
			return fmt.Sprintf("input %d was %s and is now %s", i+1, was.Path, is.Path)
		case was.Stream && is.Stream:
		case was.Size != is.Size:
			return fmt.Sprintf("the input %s had %d bytes and now has %d", is.Path, was.Size, is.Size)
		case !was.Modified.Equal(is.Modified) && !was.sameContent():
			return fmt.Sprintf("the input %s was modified at %s", is.Path, is.Modified.Format(time.RFC3339))
		}
	}
	return ""
}

func (in Input) sameContent() bool {
	if in.CRC == nil {
		return false
	}
	crc, err := checksum(in.Path)
	return err == nil && crc == *in.CRC
}
