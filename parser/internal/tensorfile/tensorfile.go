// Package tensorfile reads and writes the safetensors layout, which Python
// opens too: the length of a JSON header, the header, and the tensors' bytes.
// A checksum in the metadata covers everything else.
package tensorfile

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
)

// A Kind is a use of the layout, with the newest version of it that this
// program knows.
type Kind struct {
	Name    string
	Version int
}

// A File is named tensors and metadata.
type File struct {
	Metadata map[string]string
	tensors  map[string]tensor
}

type tensor struct {
	Type    Type   `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
	data    []byte
}

const (
	lengthSize  = 8
	maxHeader   = 16 << 20
	metadataKey = "__metadata__"
	formatKey   = "format"
	versionKey  = "format_version"
	checksumKey = "sha256"
)

// New returns an empty file of a kind.
func New(kind Kind) *File {
	return &File{map[string]string{formatKey: kind.Name, versionKey: strconv.Itoa(kind.Version)}, map[string]tensor{}}
}

// Recognise reports whether a file that starts with head has the layout.
func Recognise(head []byte) bool {
	return len(head) > lengthSize && head[lengthSize] == '{' && binary.LittleEndian.Uint64(head) < 1<<32
}

// Version returns the version of the file's kind.
func (f *File) Version() int {
	version, _ := strconv.Atoi(f.Metadata[versionKey]) // Decode refuses the 0 of a failure
	return version
}

// Checksum returns the SHA-256 of a decoded file's metadata and tensors.
func (f *File) Checksum() string { return f.Metadata[checksumKey] }

func (f *File) checksum() string {
	hash := sha256.New()
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		if key != checksumKey {
			fmt.Fprintf(hash, "%q%q", key, f.Metadata[key])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.tensors)) {
		t := f.tensors[name]
		fmt.Fprintf(hash, "%q%q%d", name, t.Type, t.Shape)
		hash.Write(t.data)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// Encode returns the bytes of f.
func (f *File) Encode() ([]byte, error) {
	parts, err := f.parts()
	return slices.Concat(parts...), err
}

// Write is Encode without a second copy of the tensors.
func (f *File) Write(w io.Writer) error {
	parts, err := f.parts()
	for ; err == nil && len(parts) > 0; parts = parts[1:] {
		_, err = w.Write(parts[0])
	}
	return err
}

func (f *File) parts() ([][]byte, error) {
	f.Metadata[checksumKey] = f.checksum()
	metadata, err := json.Marshal(f.Metadata)
	if err != nil {
		return nil, err
	}
	entries := map[string]json.RawMessage{metadataKey: metadata}
	// The widest types go first, so that every tensor is aligned.
	names := slices.Sorted(maps.Keys(f.tensors))
	slices.SortStableFunc(names, func(a, b string) int { return f.tensors[b].Type.size() - f.tensors[a].Type.size() })
	size := 0
	for _, name := range names {
		t := f.tensors[name]
		t.Offsets = [2]int{size, size + len(t.data)}
		size += len(t.data)
		if entries[name], err = json.Marshal(t); err != nil {
			return nil, err
		}
	}
	header, err := json.Marshal(entries)
	if err != nil {
		return nil, err
	}
	for len(header)%lengthSize != 0 {
		header = append(header, ' ')
	}
	parts := [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(header))), header}
	for _, name := range names {
		parts = append(parts, f.tensors[name].data)
	}
	return parts, nil
}

// Decode checks data and returns its file, which refers to it.
func Decode(data []byte, kind Kind) (*File, error) {
	if !Recognise(data) {
		return nil, fmt.Errorf("not a %s: it has no safetensors header", kind.Name)
	}
	length, rest := binary.LittleEndian.Uint64(data), data[lengthSize:]
	if length > maxHeader || length > uint64(len(rest)) {
		return nil, fmt.Errorf("damaged or cut off: the header claims %d bytes, but %d follow and the limit is 16 MiB", length, len(rest))
	}
	var entries map[string]json.RawMessage
	if err := json.Unmarshal(rest[:length], &entries); err != nil {
		return nil, fmt.Errorf("damaged header: %w", err)
	}
	f := &File{tensors: map[string]tensor{}}
	if json.Unmarshal(entries[metadataKey], &f.Metadata) != nil || f.Metadata[formatKey] != kind.Name {
		return nil, fmt.Errorf("a safetensors file, but not a %s", kind.Name)
	}
	if f.Version() < 1 || f.Version() > kind.Version {
		return nil, fmt.Errorf("format version %s, but this program reads up to %d: use a newer crossbranch", f.Metadata[versionKey], kind.Version)
	}
	delete(entries, metadataKey)
	if err := f.locate(entries, rest[length:]); err != nil {
		return nil, fmt.Errorf("damaged or cut off: %w", err)
	}
	if f.checksum() != f.Checksum() {
		return nil, errors.New("damaged: the contents do not match their checksum")
	}
	return f, nil
}

// locate finds the tensors' bytes, which must add up to the body.
func (f *File) locate(entries map[string]json.RawMessage, body []byte) error {
	total := 0
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		var t tensor
		if err := json.Unmarshal(entries[name], &t); err != nil {
			return fmt.Errorf("tensor %q: %w", name, err)
		}
		from, to := t.Offsets[0], t.Offsets[1]
		if from < 0 || from > to || to > len(body) {
			return fmt.Errorf("tensor %q claims bytes %d to %d, but there are only %d", name, from, to, len(body))
		}
		t.data, total = body[from:to], total+to-from
		f.tensors[name] = t
	}
	if total != len(body) {
		return fmt.Errorf("the tensors claim %d bytes, but there are %d", total, len(body))
	}
	return nil
}
