package corpus

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/skim"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
	"github.com/crossbranch/crossbranch/tree"
)

// A span is some records of one file, which a worker can read by itself. A record is
// a sentence, or a fault in place of one.
type span struct {
	file        int
	first, from int64 // the number of its first record, and of the first that is wanted
	isLast      bool
	words       int   // a guess
	bytes       int64 // of the file, for the progress
	events      []event

	// With none of these, it is the whole file.
	piece   *index.Piece
	group   func(*skim.Glance) formats.Format
	records []record // that have been read already, if not nil
}

type record struct {
	sentence *tree.Sentence
	fault    error
}

// An event happens in the order of the corpus, and on one goroutine.
type event func() error

const (
	// largeFile is the size from which a file is worth more than one worker.
	largeFile = 256 << 10

	// bytesPerWord is about what a treebank takes.
	bytesPerWord = 30
)

// A planner cuts a corpus into tasks, each of some spans.
type planner struct {
	*Reader
	indexes *indexes

	// forIndex leaves out what the index has. Otherwise that is read from it.
	forIndex  bool
	taskWords int
	send      func([]span) error

	task   []span
	words  int
	shared []*formats.Input // that row groups are read from
}

func (p *planner) run(ctx context.Context) error {
	defer p.opener.Close()
	for i := range p.corpus.files {
		if err := p.addFile(ctx, i); err != nil {
			return err
		}
	}
	return p.endTask()
}

// close must wait for the workers.
func (p *planner) close() {
	for _, in := range p.shared {
		_ = in.Close() // it was only read
	}
}

func (p *planner) addFile(ctx context.Context, i int) error {
	file := p.corpus.files[i]
	chain, isWhole := p.indexes.find(file)
	var from int64
	if len(chain) > 0 {
		from = chain[len(chain)-1].End
	}
	for _, piece := range chain {
		s := span{file: i, piece: piece}
		if isWhole {
			s.bytes = file.Size / int64(len(chain))
		}
		if p.forIndex {
			p.meter.AddBytes(s.bytes)
		} else if err := p.add(s); err != nil {
			return err
		}
	}
	isTable := table.MayHaveMetadata(file.Path)
	switch {
	case isWhole:
		return nil
	case file.Archive != nil, file.Size >= largeFile && !isTable && len(p.corpus.files) < p.env.Workers:
		return p.readAhead(ctx, i, from)
	case file.Size >= largeFile && isTable:
		if isCut, err := p.addGroups(i, from); isCut {
			return err
		}
	}
	return p.add(span{file: i, from: from, isLast: true, words: int(file.Size / bytesPerWord), bytes: file.Size})
}

func (p *planner) addGroups(i int, from int64) (isCut bool, err error) {
	file := p.corpus.files[i]
	in, err := p.opener.Open(file, formats.ReadOptions{From: p.in.From, TextColumn: p.in.TextColumn})
	if err != nil {
		return false, err
	}
	parts := table.Parts(in)
	if len(parts) == 0 {
		return false, in.Close()
	}
	p.shared = append(p.shared, in)
	for n, part := range parts {
		s := span{file: i, first: part.First, from: from, isLast: n == len(parts)-1, bytes: file.Size / int64(len(parts)), group: part.Format}
		if part.First+part.Rows <= from && !s.isLast {
			p.meter.AddBytes(s.bytes)
		} else if err := p.add(s); err != nil {
			return true, err
		}
	}
	return true, p.add(span{file: i, records: []record{}, events: []event{in.Close}})
}

// readAhead reads a file that only one can, and leaves the rest of the work to others.
func (p *planner) readAhead(ctx context.Context, i int, from int64) error {
	file := p.corpus.files[i]
	s := span{file: i, from: from, records: []record{}}
	options := p.optionsWith(file, &s.events)
	options.Progress = p.meter.AddBytes
	for sentence, fault := range p.corpus.sentencesOf(file, &p.opener, options) {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if p.words+s.words >= p.taskWords {
			if err := p.add(s); err != nil {
				return err
			}
			s = span{file: i, first: s.first + int64(len(s.records)), from: from}
		}
		if s.records = append(s.records, record{sentence, fault}); fault == nil {
			s.words += len(sentence.Words)
		}
	}
	s.isLast = true
	return p.add(s)
}

// optionsWith has a file's notices wait among events.
func (r *Reader) optionsWith(file inputs.File, events *[]event) formats.ReadOptions {
	direct := r.optionsFor(file)
	options := direct
	options.Progress = nil
	options.Notify = func(message string) {
		*events = append(*events, func() error { direct.Notify(message); return nil })
	}
	options.Tally = func(what string, count int) {
		*events = append(*events, func() error { direct.Tally(what, count); return nil })
	}
	return options
}

func (p *planner) add(s span) error {
	if len(p.task) > 0 && !p.joins(p.task[len(p.task)-1], s) {
		if err := p.endTask(); err != nil {
			return err
		}
	}
	p.task, p.words = append(p.task, s), p.words+s.words
	if p.words >= p.taskWords || s.group != nil {
		return p.endTask()
	}
	return nil
}

// joins reports whether two spans may be in one task.
func (p *planner) joins(a, b span) bool {
	if a.piece != nil || b.piece != nil {
		return a.piece != nil && b.piece != nil && a.piece.SharesSegment(b.piece)
	}
	return b.group == nil && (!p.forIndex || folderOf(p.corpus.files[a.file]) == folderOf(p.corpus.files[b.file]))
}

func (p *planner) endTask() error {
	task := slices.Clip(p.task)
	if p.task, p.words = nil, 0; len(task) == 0 {
		return nil
	}
	return p.send(task)
}

// onDisk is the path of a file, or of its archive.
func onDisk(file inputs.File) string {
	if file.Archive != nil {
		return file.Archive.Path
	}
	return file.Path
}

func folderOf(file inputs.File) string { return filepath.Dir(onDisk(file)) }
