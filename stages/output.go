package stages

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/tree"
)

// Output says where a job's results go.
type Output struct {
	// Path is a file, which appears whole or not at all, or is empty or "-" for
	// standard output. To a command that can resume, a folder is a data set.
	Path string

	To string // a format's name; if empty, Path's extension decides

	// Metadata is added to what the job records of itself.
	formats.WriteOptions

	// Overwrite starts a data set again in place of resuming it.
	Overwrite bool

	// CommitEvery is how often a data set gets a new part; 0 is a minute.
	CommitEvery time.Duration
}

func (o Output) isStdout() bool { return o.Path == "" || o.Path == "-" || o.Path == "/dev/stdout" }

func (o Output) isFolder() bool {
	if o.isStdout() {
		return false
	}
	info, err := os.Stat(o.Path)
	return err == nil && info.IsDir() || os.IsPathSeparator(o.Path[len(o.Path)-1])
}

// isUnnamed reports whether nothing says which format to write.
func (o Output) isUnnamed() bool {
	if o.To != "" || o.isFolder() {
		return false
	}
	return o.isStream() && filepath.Ext(o.Path) == ""
}

// isStream reports whether the output is read, if at all, as it is written.
func (o Output) isStream() bool {
	info, err := os.Stat(o.Path)
	return o.isStdout() || err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

const partFormat = "parquet"

var tableFormats = map[string]bool{"parquet": true, "arrow": true, "arrow-stream": true, "jsonl": true, "tsv": true}

// format returns the format to write, which is fallback if nothing names one.
func (o Output) format(fallback string) (formats.Format, error) {
	to := o.To
	switch {
	case o.isUnnamed():
		to = fallback
	case o.isFolder():
		if to = cmp.Or(to, partFormat); to != partFormat {
			return formats.Format{}, usage.Errorf("%s is a folder, which holds Parquet and not %s", o.Path, to)
		}
	}
	format, err := all.Formats.ForOutput(o.Path, to)
	if err != nil {
		return format, usage.Errorf("%w", err)
	}
	return format, nil
}

// create calls write with the output's file, compressed as its extension asks,
// or with standard output. The file appears only if write succeeds.
func (j *Job) create(out Output, write func(io.Writer) error) error {
	if err := j.checkOutput(out); err != nil {
		return err
	}
	if out.isStdout() {
		if isTerminal(j.stdout()) && j.showing.CompareAndSwap(false, true) {
			defer j.showing.Store(false) // results show progress, and a bar would garble them
		}
		return write(j.stdout())
	}
	return atomicfile.Write(out.Path, func(file io.Writer) error {
		compressed, err := formats.Compress(file, out.Path)
		if err != nil {
			return usage.Errorf("%w", err)
		}
		if err := write(compressed); err != nil {
			return err
		}
		return compressed.Close()
	})
}

// checkOutput refuses a folder, and a file that the job reads.
func (j *Job) checkOutput(out Output) error {
	if out.isFolder() {
		return usage.Errorf("%s is a folder, where a file is needed", out.Path)
	}
	name := out.Path
	info, err := os.Stat(out.Path)
	if file, ok := j.stdout().(*os.File); ok && out.isStdout() {
		name = "standard output"
		info, err = file.Stat()
	}
	if err == nil && info.Mode().IsRegular() && j.reads(info) {
		return usage.Errorf("%s is both an input and the output", name)
	}
	return nil
}

// writeOptions are the output's, with the settings recorded so far.
func (j *Job) writeOptions(out Output) formats.WriteOptions {
	options := out.WriteOptions
	options.Stream = options.Stream || out.isStream()
	options.Metadata = j.metadata()
	maps.Copy(options.Metadata, out.Metadata)
	return options
}

// Write stores the sentences of source in a file or on standard output, where
// the format is discbracket unless out names another.
func (j *Job) Write(ctx context.Context, source pipeline.Source[*tree.Sentence], out Output) error {
	format, err := out.format("discbracket")
	if err != nil {
		return err
	}
	return writeFile(ctx, j, pipeline.Through(source, batchSentences()), out, sentenceEncoder(format), false)
}

// writeFile stores batches of results. If eager is set, each batch is passed on
// at once, to a reader that may be waiting for it.
func writeFile[T any](ctx context.Context, j *Job, batches pipeline.Source[[]T], out Output, e encoder[T], eager bool) error {
	if e.binary && out.isStdout() && isTerminal(j.stdout()) {
		return usage.Errorf("%s is not for a terminal: name a file with -o, or use a pipe", out.To)
	}
	if err := e.check(out); err != nil {
		return err
	}
	return j.create(out, func(file io.Writer) error {
		// The writer is made late, as the first sentences settle some settings.
		var w writer[T]
		begin := func() (err error) {
			if w == nil {
				w, err = e.newWriter(file, j.writeOptions(out))
			}
			return err
		}
		err := pipeline.Run(ctx, batches, pipeline.ForEach(func(batch []T) error {
			if err := begin(); err != nil {
				return err
			}
			if err := writeAll(w, batch); err != nil || !eager {
				return err
			}
			return flush(w)
		}))
		if err != nil {
			return err
		}
		if err := begin(); err != nil {
			return err
		}
		return w.Close()
	})
}
