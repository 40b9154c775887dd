package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/dataset"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/index"
	"github.com/crossbranch/crossbranch/stages/internal/inputs"
)

// List finds the input's files, with a data set's parts in place of the set,
// and protects them.
func List(e *env.Env, in Input) ([]inputs.File, error) {
	if len(in.Paths) == 0 {
		return nil, usage.Errorf("no input")
	}
	rule := inputs.Rule{Include: in.Include, Exclude: in.ExcludeFiles, Reading: in.Reading}
	listing, err := inputs.List(in.Paths, rule, func(folder string) ([]string, bool, error) {
		if !dataset.Is(folder) {
			return nil, false, nil
		}
		parts, err := listParts(e.Log, folder, in.Unfinished)
		return parts, true, err
	})
	if err != nil {
		return nil, err
	}
	noteLeftOut(e.Log, listing)
	if len(listing.Files) == 0 {
		e.Log.Warn().Msgf("%s: no files, so no sentences", strings.Join(in.Paths, ", "))
	}
	if slices.Contains(in.Paths, formats.Stdin) && env.IsTerminal(os.Stdin) {
		e.Log.Info().Msg("reading from the keyboard until the end of input (Ctrl-D)")
	}
	e.Protected.Add(listing.Folders...)
	for _, file := range slices.Concat(listing.Files, archivesOf(listing.Files)) {
		if file.Archive == nil {
			e.Protected.Add(file.Path)
		}
	}
	return listing.Files, nil
}

// noteLeftOut warns only of the files that a user may have meant as corpus.
func noteLeftOut(log zerolog.Logger, listing inputs.Listing) {
	const shown = 8
	paths, level := slices.Concat(listing.Strays, listing.Side), zerolog.InfoLevel
	paths = slices.DeleteFunc(paths, func(path string) bool { return filepath.Base(path) == index.Folder })
	if len(listing.Strays) > 0 {
		level = zerolog.WarnLevel
	}
	if len(paths) == 0 {
		return
	}
	names := strings.Join(paths[:min(len(paths), shown)], ", ")
	if len(paths) > shown {
		names += fmt.Sprintf(" and %d more", len(paths)-shown)
	}
	log.WithLevel(level).Int("count", len(paths)).Msgf("left out, as no part of the corpus: %s (--include and --exclude-files choose)", names)
}

// archivesOf returns the archives that files are in.
func archivesOf(files []inputs.File) (archives []inputs.File) {
	for i, file := range files {
		if file.Archive != nil && (i == 0 || files[i-1].Archive != file.Archive) {
			archives = append(archives, *file.Archive)
		}
	}
	return archives
}

func listParts(log zerolog.Logger, folder string, unfinished bool) ([]string, error) {
	set, err := dataset.Open(folder)
	if err != nil {
		return nil, err
	}
	if err := set.CheckFinished(); err != nil {
		if !unfinished {
			return nil, usage.Advisef("%w; finish its run, or read what there is with --allow-unfinished", err)
		}
		log.Warn().Msg(err.Error())
	}
	return set.Paths(), nil
}

// IsRegular reports whether path is a file that can be read more than once.
func IsRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Detect returns the format of a file, and the zero Format for a folder, an
// archive or a pipe.
func Detect(path string, options formats.ReadOptions) (formats.Format, error) {
	if !IsRegular(path) || inputs.IsArchive(path) {
		return formats.Format{}, nil
	}
	in, err := formats.Open(path, options)
	if err != nil {
		return formats.Format{}, err
	}
	defer in.Close()
	return all.Formats.Detect(in)
}
