package inputs

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/all"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/internal/usage"
)

// A Rule says what in a folder or an archive is corpus. A file that the user
// names always is.
type Rule struct {
	// Patterns, as a shell has them, for the name of a file or of a folder above
	// it. With slashes, a pattern stands for several such names in a row.
	Include, Exclude []string

	// Before reading.FolderRules, all is corpus but the names that start with a
	// dot, and an archive is a file.
	Reading reading.Version
}

func (r Rule) check() error {
	for _, pattern := range slices.Concat(r.Include, r.Exclude) {
		if _, err := path.Match(pattern, ""); err != nil {
			return usage.Errorf("%q is no pattern for --include or --exclude-files: %w", pattern, err)
		}
	}
	return nil
}

// matchesEnd reports whether a pattern stands for the last of names.
func matchesEnd(pattern string, names []string) bool {
	pattern = strings.Trim(strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "**/"), "/")
	count := strings.Count(pattern, "/") + 1
	if count > len(names) {
		return false
	}
	ok, _ := path.Match(pattern, strings.Join(names[len(names)-count:], "/")) // checked beforehand
	return ok
}

// closes reports whether the last of names is passed over, with all that is in it.
func (r Rule) closes(names []string) bool {
	name := names[len(names)-1]
	if !r.Reading.Has(reading.FolderRules) {
		return name[0] == '.'
	}
	if slices.ContainsFunc(r.Exclude, func(pattern string) bool { return matchesEnd(pattern, names) }) {
		return true
	}
	isHidden := name[0] == '.' || name[0] == '_' && !strings.Contains(name, "=")
	// As in a shell, a wildcard does not stand for the start of a hidden name.
	return isHidden && !slices.ContainsFunc(r.Include, func(pattern string) bool {
		return slices.ContainsFunc(strings.Split(pattern, "/"), func(part string) bool {
			return strings.HasPrefix(part, name[:1]) && matchesEnd(part, names)
		})
	})
}

type verdict uint8

const (
	corpus verdict = iota
	side
	stray
)

var (
	sideFile = regexp.MustCompile(`(?i)^(state|dataset_(info|infos|dict))\.json$|^(thumbs\.db|desktop\.ini|icon\r)$|\.(crc|lock)$`)

	// strayFile matches the papers that come with a corpus, and what editors leave.
	strayFile = regexp.MustCompile(`^(?i:readme|licen[cs]e|copying|changelog|contributing|makefile|dockerfile|(md5|sha\d+)sums)([._-].*)?$|` +
		`^(AUTHORS|CHANGES|CITATION|INSTALL|MANIFEST|NOTICE|TODO|VERSION)(\..*)?$|^(stats\.xml|requirements\.txt)$|~$|^~\$|^#.*#$`)

	strayExtensions = strings.Fields(`
		.bak .orig .rej .swp .tmp .part .crdownload .log .md5 .sha1 .sha256 .asc .sig
		.py .pyc .ipynb .r .rdata .rds .pl .pm .rb .sh .bat .ps1 .js .css .php .java .jar .class .c .h .cpp .go .exe .dll .so .sql
		.yml .yaml .toml .ini .cfg .conf .cff .bib .dtd .xsd .xsl .xslt .rng .rnc .prm .headrules .model .db .sqlite .pkl .npy .bin
		.svg .png .jpg .jpeg .gif .bmp .tif .tiff .webp .ico .eps .mp3 .wav .flac .ogg .m4a .mp4 .avi .mkv .mov .ttf .otf .woff .woff2
		.pdf .doc .docx .odt .rtf .epub .ppt .pptx .xls .ods .7z .rar`)

	// Of those, these are languages too, as in europarl.pl.
	languageExtensions = []string{".pl", ".sh", ".so"}
)

func (r Rule) judge(file File, names []string) verdict {
	if len(r.Include) > 0 {
		for end := range names {
			if slices.ContainsFunc(r.Include, func(pattern string) bool { return matchesEnd(pattern, names[:end+1]) }) {
				return corpus
			}
		}
		return side // the user knows
	}
	name := names[len(names)-1]
	extension := strings.ToLower(path.Ext(name))
	canLook := file.Archive == nil && !file.Stream
	switch {
	case sideFile.MatchString(name):
		return side
	case strayFile.MatchString(name), file.Archive != nil && IsArchive(name):
		return stray
	case slices.Contains(strayExtensions, extension) && (!canLook || !slices.Contains(languageExtensions, extension)):
		return stray
	case canLook && !hasFormatExtension(name) && startsAsNoCorpus(file.Path):
		return stray
	}
	return corpus
}

func hasFormatExtension(name string) bool {
	return slices.ContainsFunc(all.Formats, func(format formats.Format) bool {
		return slices.ContainsFunc(format.Extensions, func(extension string) bool {
			return strings.Contains(strings.ToLower(name)+".", extension+".") // perhaps before .gz
		})
	})
}

// startsAsNoCorpus is true of a script and of binary data in none of our formats.
// Any fault is left for the reader to find.
func startsAsNoCorpus(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 4096))
	if bytes.HasPrefix(head, []byte("#!/")) {
		return true
	}
	if !bytes.ContainsFunc(head, func(r rune) bool { return r < '\t' }) {
		return false
	}
	in, err := formats.NewInput(bytes.NewReader(head), path, formats.ReadOptions{})
	if err == nil {
		_, err = all.Formats.Detect(in)
	}
	return errors.Is(err, formats.ErrForeign)
}
