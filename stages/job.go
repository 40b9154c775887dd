// Package stages holds the steps that crossbranch's commands are made of, and
// the commands themselves, which put those steps together with package
// pipeline.
//
// A program can do the same: [Job.Read] gives a source of sentences, [Job.Write]
// stores one, and any stage can stand between them.
package stages

import (
	"io"
	"maps"
	"os"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/cpus"
	"github.com/crossbranch/crossbranch/internal/version"
)

// A Job is one run of a command. It remembers what its steps read and how they
// are set, to protect the first and to record the second in the output. The
// zero value logs nothing, and uses standard output and every granted CPU.
type Job struct {
	Log      zerolog.Logger
	Stdout   io.Writer // where results go that have no file
	Terminal io.Writer // where a progress bar goes; if nil, progress is logged
	Workers  int

	mutex     sync.Mutex
	settings  map[string]string
	protected []string // the files and folders that are read

	showing atomic.Bool // whether something else is using the terminal's last line
}

func (j *Job) stdout() io.Writer {
	if j.Stdout == nil {
		return os.Stdout
	}
	return j.Stdout
}

func (j *Job) workers() int {
	if j.Workers < 1 {
		return cpus.Granted()
	}
	return j.Workers
}

// record notes a setting that shapes the output. An empty value is left out.
func (j *Job) record(name, value string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if j.settings == nil {
		j.settings = map[string]string{}
	}
	if value != "" {
		j.settings[name] = value
	}
}

// recorded returns a copy of the settings so far.
func (j *Job) recorded() map[string]string {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	settings := map[string]string{}
	maps.Copy(settings, j.settings)
	return settings
}

// metadata says how the job's output was made.
func (j *Job) metadata() map[string]string {
	metadata := j.recorded()
	metadata["program_version"] = version.String()
	return metadata
}

// protect keeps the job from writing over paths. Empty ones are ignored.
func (j *Job) protect(paths ...string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.protected = append(j.protected, paths...)
}

// reads reports whether file is one of the protected paths, by whatever name.
func (j *Job) reads(file os.FileInfo) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	for _, path := range j.protected {
		input, err := os.Stat(path)
		if path == formats.Stdin {
			input, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(input, file) {
			return true
		}
	}
	return false
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
