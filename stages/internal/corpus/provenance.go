package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// inherited are the keys of a table's metadata that hold for its trees, and so for
// whatever is made of those.
var inherited = []string{
	"model", "model_file", "model_hash", "model_chosen_by", "beam", "kbest", "confidence", "retag", "given",
	"precision", "kernels", "arithmetic", "lang", "heads", headsChosenBy,
}

const (
	// mixed stands between the values of files that were not made alike.
	mixed = ","

	// Unrecorded is among those values for the files that have none.
	Unrecorded = "unknown"
)

// Provenance says how the corpus's trees were made, as far as its tables tell.
// Where its files differ, a value lists each of theirs. It must not be changed.
func (c *Corpus) Provenance() step.Settings { return c.sample().provenance() }

// inherit reads the metadata of the tables that the sample has not reached.
func (c *Corpus) inherit(sampled map[string]map[string]string) step.Settings {
	values := map[string][]string{}
	var opener inputs.Opener
	defer opener.Close()
	for i, file := range c.files {
		metadata, seen := sampled[file.Path]
		switch {
		case seen:
		case i > 0 && dataset.AreSiblings(c.files[i-1].Path, file.Path):
			continue
		case !file.Stream && table.MayHaveMetadata(file.Path):
			if opened, err := opener.Open(file, formats.ReadOptions{}); err == nil {
				metadata = table.Metadata(opened)
				_ = opened.Close() // it was only read
			}
		}
		for _, key := range inherited {
			for value := range strings.SplitSeq(cmp.Or(metadata[key], Unrecorded), mixed) {
				if !slices.Contains(values[key], value) {
					values[key] = append(values[key], value)
				}
			}
		}
	}
	provenance := step.Settings{}
	for key, each := range values {
		if value := strings.Join(each, mixed); value != Unrecorded {
			provenance[key] = value
		}
	}
	return provenance
}
