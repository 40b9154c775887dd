package inputs

import (
	"archive/tar"
	"archive/zip"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/internal/reading"
	"github.com/crossbranch/crossbranch/internal/spell"
)

// An archive may unpack to so many bytes, and so many more for each of its own.
// Text packs to a third of its size, and a treebank in XML to a fiftieth.
const (
	unpackedAllowance = 256 << 20
	unpackedPerByte   = 200
	maxMembers        = 2_000_000
)

var (
	errUnpacked = errors.New("unpacks to more than the limit of 256 MiB and 200 times its size; if that is right, unpack it first")
	errMembers  = errors.New("has more than the limit of 2,000,000 members; unpack it first")
	errNoEnd    = errors.New("the archive is cut off: its end blocks are missing, and so perhaps are files")

	archiveName = regexp.MustCompile(`(?i)\.(zip|tar|tgz|tbz2?|txz|tzst|tar\.(gz|bz2|xz|zst|lzma))$`)
)

// IsArchive goes by the name, as a workbook is a zip file too.
func IsArchive(path string) bool { return archiveName.MatchString(path) }

func isZip(path string) bool { return strings.EqualFold(filepath.Ext(path), ".zip") }

// An archive steps through the members of a zip or tar file.
type archive interface {
	io.Closer

	// next returns the next member's name and kind, or io.EOF.
	next() (string, fs.FileInfo, error)

	// open returns the bytes of a member that next has not passed.
	open(member int) (io.Reader, error)

	// hasPassed reports whether open can no longer reach a member.
	hasPassed(member int) bool
}

func openArchive(path string) (archive, error) {
	if isZip(path) {
		files, err := zip.OpenReader(path)
		if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is unpacked to any path
			return nil, damaged(err)
		}
		return &zipArchive{ReadCloser: files}, nil
	}
	in, err := formats.Open(path, formats.ReadOptions{})
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	t := &tarArchive{Input: in}
	t.members = tar.NewReader(t)
	return t, nil
}

// damaged hides io.ErrUnexpectedEOF, which some readers take for a clean end.
func damaged(err error) error {
	if err == nil || err == io.EOF { //nolint:errorlint // a wrapped EOF is no clean end
		return err
	}
	return errors.New("the archive is cut off or damaged: " + err.Error())
}

type memberReader struct{ io.Reader }

func (m memberReader) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	return n, damaged(err)
}

type zipArchive struct {
	*zip.ReadCloser
	listed int
}

func (z *zipArchive) next() (string, fs.FileInfo, error) {
	if z.listed == len(z.File) {
		return "", nil, io.EOF
	}
	file := z.File[z.listed]
	z.listed++
	name := strings.ReplaceAll(file.Name, `\`, "/")
	if !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // every byte is a character
	}
	return name, file.FileInfo(), nil
}

func (z *zipArchive) open(member int) (io.Reader, error) {
	const encrypted = 1
	if member >= len(z.File) {
		return nil, formats.ErrChanged
	}
	if z.File[member].Flags&encrypted != 0 {
		return nil, errors.New("is encrypted; unpack the archive first")
	}
	content, err := z.File[member].Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, errors.New("is packed by another method than deflate; unpack the archive first")
	}
	return memberReader{content}, damaged(err)
}

func (*zipArchive) hasPassed(int) bool { return false }

type tarArchive struct {
	*formats.Input
	members *tar.Reader
	passed  int
	isDry   bool // a read has found nothing more
}

func (t *tarArchive) Read(p []byte) (int, error) {
	n, err := t.Reader.Read(p)
	t.isDry = n == 0 && err != nil
	return n, err
}

func (t *tarArchive) next() (string, fs.FileInfo, error) {
	header, err := t.members.Next()
	if err == io.EOF { //nolint:errorlint // a wrapped EOF is no clean end
		if t.isDry { // which package tar takes for an end
			return "", nil, errNoEnd
		}
		// The checksum of a compressed archive comes after its last member.
		if _, err := io.CopyN(io.Discard, t.Reader, unpackedAllowance); err != nil {
			return "", nil, damaged(err)
		}
	}
	if err != nil && !errors.Is(err, tar.ErrInsecurePath) {
		return "", nil, damaged(err)
	}
	t.passed++
	info := header.FileInfo()
	if header.Typeflag == tar.TypeLink || header.Typeflag == tar.TypeXGlobalHeader {
		info = (&tar.Header{Typeflag: tar.TypeSymlink}).FileInfo() // neither has content
	}
	return header.Name, info, nil
}

func (t *tarArchive) open(member int) (io.Reader, error) {
	for t.passed <= member {
		if _, _, err := t.next(); err == io.EOF { //nolint:errorlint // as above
			return nil, formats.ErrChanged
		} else if err != nil {
			return nil, err
		}
	}
	return memberReader{t.members}, nil
}

func (t *tarArchive) hasPassed(member int) bool { return member < t.passed }

// A member is an entry of an archive, other than a folder.
type member struct {
	place int
	name  string // clean, with slashes
	fs.FileInfo
}

// contents are the members of an archive, up to any fault.
type contents struct {
	archive File
	members []member
	fault   error
}

// latest saves a command that lists its input twice from unpacking it twice.
var latest struct {
	sync.Mutex
	contents
}

func contentsOf(file File) contents {
	latest.Lock()
	defer latest.Unlock()
	if was := latest.archive; was.Path != file.Path || !isSame(was.stored, file.stored) {
		latest.archive = file
		latest.members, latest.fault = listMembers(file)
	}
	return latest.contents
}

func listMembers(file File) (members []member, _ error) {
	a, err := openArchive(file.Path)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	room := unpackedAllowance + unpackedPerByte*file.Size
	for place := 0; place <= maxMembers; place++ {
		name, info, err := a.next()
		if err == io.EOF { //nolint:errorlint // as above
			return members, nil
		} else if err != nil {
			return members, err
		}
		if info.Size() < 0 || info.Size() > room {
			return nil, errUnpacked
		}
		room -= info.Size()
		if name = path.Clean("/" + name)[1:]; !info.IsDir() && name != "" {
			members = append(members, member{place, name, info})
		}
	}
	return nil, errMembers
}

// addArchive lists a zip file as a folder is listed, and a tar file in its own
// order, the only one in which it can be read.
func (l *Listing) addArchive(file File, names []string) {
	c := contentsOf(file)
	members, last := slices.Clone(c.members), map[string]int{}
	asText := spell.Bytes
	if !l.rule.Reading.Has(reading.FileNames) {
		if asText = reading.MemberName; errors.Is(c.fault, errNoEnd) {
			c.fault = nil
		}
	}
	for i, m := range members {
		members[i].name = asText(m.name)
		last[members[i].name] = m.place
	}
	if isZip(file.Path) {
		slices.SortStableFunc(members, func(a, b member) int {
			return slices.CompareFunc(strings.Split(a.name, "/"), strings.Split(b.name, "/"), compareNatural)
		})
	}
	for _, m := range members {
		inner := File{Path: filepath.Join(file.Path, m.name), Size: m.Size(), Modified: m.ModTime().UTC(), Archive: &file, member: m.place}
		below := slices.Concat(names, strings.Split(m.name, "/"))
		switch {
		case l.closesAny(below, len(names)):
			l.Side = append(l.Side, inner.Path)
		case !m.Mode().IsRegular() || last[m.name] != m.place: // a link, or an older version
			l.Strays = append(l.Strays, inner.Path)
		case l.admits(inner, below):
			inner.Partition = partitionOf(below)
			l.Files = append(l.Files, inner)
		}
	}
	if c.fault != nil {
		// It is reported when its turn comes, as a damaged file is.
		file.fault = &formats.Error{Source: file.Path, Err: c.fault}
		l.Files = append(l.Files, file)
	}
}

func (l *Listing) closesAny(names []string, from int) bool {
	for end := from; end < len(names); end++ {
		if l.rule.closes(names[:end+1]) {
			return true
		}
	}
	return false
}
