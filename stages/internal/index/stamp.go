package index

import (
	"hash/crc32"
	"io"
	"os"
	"sync"
)

// A Stamp says what a file was when it was indexed.
type Stamp struct {
	Size int64

	// The times are in nanoseconds. Where the system has Changed, no program can set it.
	Modified, Changed int64

	Checksum uint32
}

// quick is the stamp without what needs the file's bytes.
func (s Stamp) quick() Stamp {
	s.Checksum = 0
	return s
}

func quickStamp(path string) (Stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(path)}, nil
}

// Stamps read a file once for as long as it stays the same. The zero value is ready,
// and safe for concurrent use.
type Stamps struct {
	checksums sync.Map // of func() (uint32, error), by a version
}

type version struct {
	path  string
	stamp Stamp
}

// Of returns a file's stamp.
func (s *Stamps) Of(path string) (Stamp, error) {
	stamp, err := quickStamp(path)
	if err != nil {
		return stamp, err
	}
	checksum, _ := s.checksums.LoadOrStore(version{path, stamp}, sync.OnceValues(func() (uint32, error) { return checksumOf(path) }))
	stamp.Checksum, err = checksum.(func() (uint32, error))()
	return stamp, err
}

// Holds reports whether a file has the bytes that it had. They are read only if its
// times have changed, as a copy's have.
func (s *Stamps) Holds(path string, then Stamp) bool {
	now, err := quickStamp(path)
	if err != nil || now.Size != then.Size || now == then.quick() {
		return err == nil && now == then.quick()
	}
	now, err = s.Of(path)
	return err == nil && now.Size == then.Size && now.Checksum == then.Checksum
}

func checksumOf(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum32(), err
}
