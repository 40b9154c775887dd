package corpus

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/internal/spell"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/tree"
)

const howToMend = "crossbranch index brings the index up to date"

// ErrNoTree is the fault of a sentence that cannot be searched.
var ErrNoTree = errors.New("has no tree: give a treebank, or the output of parse")

// indexes look up a corpus's files in the indexes of their folders, for one goroutine.
type indexes struct {
	corpus   *Corpus
	in       Input
	catalogs map[string]*index.Catalog
	gaps     map[index.Gap][]string // the paths with each
}

func (c *Corpus) newIndexes(in Input) *indexes {
	return &indexes{c, in, map[string]*index.Catalog{}, map[index.Gap][]string{}}
}

// find returns the pieces from a file's start on, and whether they are all of it.
func (x *indexes) find(file inputs.File) (chain []*index.Piece, isWhole bool) {
	folder, gap := folderOf(file), index.Unknown
	if x.catalogs[folder] == nil {
		x.catalogs[folder] = index.Open(folder, x.corpus.stamps)
	}
	if catalog := x.catalogs[folder]; !catalog.IsEmpty() && !file.Stream && file.CheckUnchanged() == nil {
		chain, gap = catalog.Find(x.corpus.keyOf(file, x.in), x.in.SkipBad)
	}
	x.gaps[gap] = append(x.gaps[gap], file.Path)
	return chain, gap == index.NoGap
}

func (c *Corpus) keyOf(file inputs.File, in Input) index.Key {
	settings := in.settings()
	settings["wanted_columns"] = strings.Join(in.WantedColumns, ",")
	if fields := c.optionsFor(file, in.ReadOptions).Fields; len(fields) > 0 {
		settings["fields"] = fmt.Sprint(fields)
	}
	if !table.MayHaveMetadata(file.Path) { // a table's trees are the same to every release
		version := in.Reading
		if version == 0 {
			version = reading.Today
		}
		settings["reading"] = fmt.Sprint(version)
	}
	var how []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if settings[name] != "" {
			how = append(how, name+"="+settings[name])
		}
	}
	stored := filepath.Base(onDisk(file))
	return index.Key{Name: stored + filepath.ToSlash(strings.TrimPrefix(file.Path, onDisk(file))), OnDisk: stored, Reading: strings.Join(how, " ")}
}

// report says how far the index has served, if there is any.
func (x *indexes) report(log zerolog.Logger) {
	if whole := len(x.gaps[index.NoGap]); whole > 0 {
		log.Info().Int("files", whole).Msg("read from the index")
	}
	for _, folder := range slices.Sorted(maps.Keys(x.catalogs)) {
		if faults := x.catalogs[folder].Faults; len(faults) > 0 {
			log.Warn().Int("segments", len(faults)).Msgf("%v, and is not used; %s", faults[0], howToMend)
		}
	}
	for gap, why := range []string{
		index.Unknown: "is not in the index", index.Unfinished: "is only partly in the index",
		index.Stale: "has changed since it was indexed", index.ReadOtherwise: "was indexed with other options, or by another release",
	} {
		paths := x.gaps[index.Gap(gap)]
		if why != "" && len(paths) > 0 && (index.Gap(gap) != index.Unknown || len(x.gaps) > 1) {
			log.Warn().Int("files", len(paths)).Msgf("%s %s, so the file itself is read; %s", paths[0], why, howToMend)
		}
	}
}

// indexedStart returns a file's first sentences from the index, or nil if it lacks them.
func (x *indexes) indexedStart(file inputs.File, count int) (start []*tree.Sentence) {
	chain, isWhole := x.find(file)
	var g skim.Glance
	r := index.NewReader(&g)
	defer r.Close()
	for _, piece := range chain {
		for s, err := range r.Skim(piece, spell.Bytes(file.Path)) {
			if err == nil {
				s, err = g.Build(s)
			}
			if err != nil {
				return nil
			}
			if start = append(start, s); len(start) == count {
				return start
			}
		}
	}
	if !isWhole {
		return nil
	}
	return start
}

// IsIndexed reports whether an index has all of the corpus as it is now.
func (c *Corpus) IsIndexed() bool {
	x := c.newIndexes(c.in)
	return len(c.files) > 0 && !slices.ContainsFunc(c.files, func(file inputs.File) bool { _, isWhole := x.find(file); return !isWhole })
}

// segmentWords is the size at which a segment takes no further files.
const segmentWords = 200_000

// Index adds to the indexes of the corpus's folders what they lack of it. They hold the
// trees before any transform.
func (c *Corpus) Index(ctx context.Context, e *env.Env) error {
	if c.HasStream() {
		return usage.Errorf("an index lies beside its files, so a pipe cannot have one")
	}
	start := time.Now()
	folders, err := c.tidyIndexes(e.Log)
	if err != nil {
		return err
	}
	raw := c.Part(ctx, c.files, nil)
	raw.in.Transforms, raw.in.Unneeded, raw.rules = Transforms{}, nil, nil
	r, err := raw.NewReader(e, Use{IgnoreHeads: true, whole: true})
	if err != nil {
		return err
	}
	p := &planner{Reader: r, indexes: raw.newIndexes(r.in), forIndex: true, taskWords: segmentWords}
	sizes := func(ctx context.Context, out chan<- int64) error {
		return readTasks(ctx, p, func(sight *Sight) (Skimmer[int64], error) { return &indexer{reader: r, sight: sight}, nil }, out)
	}
	var written int64
	if err := pipeline.Run(ctx, WithProgress(r, sizes), pipeline.ForEach(func(size int64) error { written += size; return nil })); err != nil {
		if ctx.Err() != nil {
			return fmt.Errorf("%w; the same command goes on from here", err)
		}
		return err
	}
	r.report()
	added := r.Progress()
	event := e.Log.Info().Int64("sentences", added.Sentences).Int64("words", added.Words).Int64("bytes", written).
		Int("files_indexed_before", len(p.indexes.gaps[index.NoGap])).Stringer("took", time.Since(start).Round(10*time.Millisecond))
	if len(folders) > 0 {
		event.Str("in", filepath.Join(folders[0], index.Folder)).Int("folders", len(folders))
	}
	event.Msg("indexed")
	return nil
}

func (c *Corpus) tidyIndexes(log zerolog.Logger) (folders []string, err error) {
	seen := map[string]bool{}
	for _, file := range c.files {
		folder := folderOf(file)
		if seen[folder] {
			continue
		}
		seen[folder], folders = true, append(folders, folder)
		removed, err := index.Open(folder, c.stamps).Tidy()
		if err != nil {
			return nil, err
		}
		if removed > 0 {
			log.Info().Int("segments", removed).Msgf("%s: removed what was stale, damaged or of another version", filepath.Join(folder, index.Folder))
		}
	}
	return folders, nil
}

// An indexer writes a segment each time that it yields, and gives its size.
type indexer struct {
	reader  *Reader
	sight   *Sight
	builder index.Builder
}

func (*indexer) Wish() skim.Wish { return skim.Wish{} }

func (x *indexer) Take(s *Sight) (isFull bool, err error) {
	if s.Root == nil {
		return false, Fault(s.Sentence, ErrNoTree)
	}
	x.builder.Add(s.Sentence, s.source)
	return x.builder.IsFull(), nil
}

func (x *indexer) Yield() (int64, error) {
	c := x.reader.corpus
	var pieces []*index.Piece
	for _, read := range x.sight.covered {
		file := c.files[read.file]
		stamp, err := c.stamps.Of(onDisk(file))
		if changed := file.CheckUnchanged(); changed != nil {
			return 0, changed
		} else if err != nil {
			return 0, err
		}
		pieces = append(pieces, &index.Piece{
			Key: c.keyOf(file, x.reader.in), Stamp: stamp, First: read.first, End: read.end, Skipped: read.skipped, IsLast: read.isLast,
		})
	}
	if len(pieces) == 0 {
		return 0, nil
	}
	return x.builder.Write(folderOf(c.files[x.sight.covered[0].file]), pieces)
}
