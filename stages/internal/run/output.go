package run

import (
	"io"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/internal/version"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// A Target says where a job's results go.
type Target struct {
	// Path is a file, which appears whole or not at all, or is empty or "-" for
	// standard output. To a run that can resume, a folder is a data set.
	Path string

	To string // a format's name; if empty, Path's extension decides

	// Metadata is added to what the run records of itself.
	formats.WriteOptions

	// Overwrite starts a data set again in place of resuming it.
	Overwrite bool

	// Add gives a finished data set the rows of those inputs that it does not have yet.
	Add bool

	// CommitEvery is how often a data set gets a new part; 0 is a minute.
	CommitEvery time.Duration
}

// An Output is a Target with the methods that only commands need.
type Output Target

// IsStdout reports whether results go to standard output.
func (o Output) IsStdout() bool { return o.Path == "" || o.Path == "-" || o.Path == "/dev/stdout" }

// IsTerminal reports whether results go to a terminal.
func (o Output) IsTerminal(e *env.Env) bool { return o.IsStdout() && env.IsTerminal(e.Stdout) }

// IsFolder reports whether the path is a folder's, or ends as one does.
func (o Output) IsFolder() bool {
	if o.IsStdout() {
		return false
	}
	if os.IsPathSeparator(o.Path[len(o.Path)-1]) {
		return true
	}
	info, err := os.Stat(o.Path)
	return err == nil && info.IsDir()
}

// IsDataSet reports whether the output is a folder of Parquet parts.
func (o Output) IsDataSet() bool {
	format, _ := o.Format(formats.Format{}) // a wrong one is reported by whoever needs it
	return o.IsFolder() && !format.FileEach
}

// IsUnnamed reports whether nothing says which format to write.
func (o Output) IsUnnamed() bool {
	if o.To != "" || o.IsFolder() {
		return false
	}
	return o.IsStream() && filepath.Ext(o.Path) == ""
}

// IsStream reports whether the output is read, if at all, as it is written.
func (o Output) IsStream() bool {
	if o.IsStdout() {
		return true
	}
	info, err := os.Stat(o.Path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Format returns the format to write, which is fallback if nothing names one.
func (o Output) Format(fallback formats.Format) (formats.Format, error) {
	switch {
	case o.IsUnnamed():
		return fallback, nil
	case o.IsFolder() && o.To != "" && o.To != table.Parquet.Name:
		if format, err := all.Formats.ForOutput(o.Path, o.To); err == nil && format.FileEach {
			return format, nil
		}
		return formats.Format{}, usage.Errorf("%s is a folder, which holds Parquet or Alpino XML and not %s", o.Path, o.To)
	case o.IsFolder():
		return table.Parquet, nil
	}
	format, err := all.Formats.ForOutput(o.Path, o.To)
	if err != nil && o.To == "" {
		return format, usage.Errorf("%s: the extension names no format to write; choose with --to from %s",
			o.Path, strings.Join(formatNames(func(formats.Format) bool { return true }), ", "))
	}
	if err != nil {
		return format, usage.Errorf("%w", err)
	}
	return format, nil
}

// TableFormats names the formats that hold rows other than sentences, the default first.
func TableFormats() []string {
	others := formatNames(func(f formats.Format) bool { return f.Holds.Rows && f.Name != table.TSV.Name })
	return append([]string{table.TSV.Name}, others...)
}

// formatNames lists the formats that are written and that fit.
func formatNames(fits func(formats.Format) bool) (names []string) {
	for _, format := range all.Formats {
		if format.NewWriter != nil && fits(format) {
			names = append(names, format.Name)
		}
	}
	return names
}

// Create calls write with the output's file, compressed as its extension asks,
// or with standard output. The file appears only if write succeeds.
func (o Output) Create(e *env.Env, write func(io.Writer) error) error {
	if err := o.Check(e); err != nil {
		return err
	}
	if o.IsTerminal(e) && e.LastLine.Take() {
		defer e.LastLine.Release() // results show progress, and a bar would garble them
	}
	if o.IsStdout() {
		return write(e.Stdout)
	}
	return atomicfile.Write(o.Path, func(file io.Writer) error {
		compressed, err := formats.Compress(file, o.Path)
		if err != nil {
			return usage.Errorf("%w", err)
		}
		if err := write(compressed); err != nil {
			return err
		}
		return compressed.Close()
	})
}

// Check refuses a folder, and a file that is read.
func (o Output) Check(e *env.Env) error {
	if o.IsFolder() {
		return usage.Errorf("%s is a folder, where a file is needed", o.Path)
	}
	name := o.Path
	info, err := os.Stat(o.Path)
	if file, ok := e.Stdout.(*os.File); ok && o.IsStdout() {
		name = "standard output"
		info, err = file.Stat()
	}
	if err == nil && info.Mode().IsRegular() && e.Protected.Has(info) {
		return usage.Errorf("%s is both an input and the output", name)
	}
	return nil
}

// options are the output's, with metadata that says how it was made.
func (o Output) options(e *env.Env, settings step.Settings) formats.WriteOptions {
	options := o.WriteOptions
	options.Workers = e.Workers
	options.Stream = options.Stream || o.IsStream()
	options.Metadata = settings.With(step.Settings{"program_version": version.String()})
	maps.Copy(options.Metadata, o.Metadata)
	return options
}
