package corpus

import (
	"bytes"
	"context"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/stages/internal/step"
	"github.com/crossbranch/crossbranch/tree"
)

// sampleSize is enough sentences to outweigh a title page in another language.
const sampleSize = 200

// A sample is what one look at a corpus's start shows.
type sample struct {
	sentences []*tree.Sentence
	format    formats.Format

	metadata  map[string]map[string]string // of the files that were opened, by path
	checksums map[string]uint32

	provenance func() step.Settings
}

// takeSample leaves faults and notices to the reader, which comes to them later.
func (c *Corpus) takeSample(ctx context.Context) *sample {
	s := &sample{metadata: map[string]map[string]string{}, checksums: map[string]uint32{}}
	s.provenance = sync.OnceValue(func() step.Settings { return c.inherit(s.metadata) })
	options := c.in.ReadOptions
	options.Notify, options.Tally, options.Progress = nil, nil, nil
	var opener inputs.Opener
	defer opener.Close()
	if c.checksums {
		opener.Visit = func(file inputs.File, content io.ReaderAt) {
			if crc, ok := dataset.EarlyChecksum(content, file.Size); ok {
				s.checksums[file.Path] = crc
			}
		}
	}
	indexes := c.newIndexes(c.in)
	for _, file := range c.files {
		if file.Stream && len(s.sentences) == 0 && c.streams[file.Path] == nil {
			c.samplePipe(ctx, s, file, options)
		}
		if file.Stream || len(s.sentences) == sampleSize {
			break
		}
		if opened, err := opener.Open(file, c.optionsFor(file, options)); err == nil {
			s.add(file, opened, indexes.indexedStart(file, sampleSize-len(s.sentences)))
		}
	}
	return s
}

// add closes what it has read. It is spared the sentences if an index has given them.
func (s *sample) add(file inputs.File, opened *formats.Input, indexed []*tree.Sentence) {
	defer opened.Close()
	s.metadata[file.Path] = table.Metadata(opened)
	if len(s.sentences) == 0 {
		var err error
		if s.format, err = all.Formats.Detect(opened); err != nil {
			return
		}
	}
	if s.sentences = append(s.sentences, indexed...); indexed != nil {
		return
	}
	for sentence, err := range all.Formats.Read(opened) {
		if err == nil {
			s.sentences = append(s.sentences, sentence)
		}
		if len(s.sentences) == sampleSize {
			return
		}
	}
}

// samplePipe waits for no more of a pipe than its first sentence needs.
func (c *Corpus) samplePipe(ctx context.Context, s *sample, file inputs.File, options formats.ReadOptions) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.drained {
		return
	}
	c.tapped = tapPipe(ctx, file.Path, c.in.Stdin)
	for head := range c.tapped.starts() {
		if opened, err := formats.NewInput(bytes.NewReader(head), file.Path, c.optionsFor(file, options)); err == nil {
			s.add(file, opened, nil)
		}
		if len(s.sentences) > 0 {
			return
		}
	}
}

// WillBeRecorded has the sample note the checksums that a new data set needs,
// which spares opening its files once more. It comes before any other call.
func (c *Corpus) WillBeRecorded() { c.checksums = true }

// Record returns all that must stay the same for a run to resume: the files,
// their archives, and the files that steer the transforms.
func (c *Corpus) Record() []dataset.Input {
	var files []dataset.Input
	for _, file := range slices.Concat(c.files, archivesOf(c.files)) {
		recorded := Recorded(file)
		if !c.HasStream() {
			if crc, ok := c.sample().checksums[file.Path]; ok {
				recorded.CRC = &crc
			}
		}
		files = append(files, recorded)
	}
	for _, path := range []string{c.in.Tags, c.in.Heads} {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			files = append(files, dataset.Input{Path: path, Size: info.Size(), Modified: info.ModTime(), Stream: !info.Mode().IsRegular()})
		}
	}
	return files
}

// Recorded is a file as a data set knows it.
func Recorded(file inputs.File) dataset.Input {
	return dataset.Input{Path: file.Path, Size: file.Size, Modified: file.Modified, Stream: file.Stream}
}
