package formats_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/crossbranch/crossbranch/formats"
)

// readLines returns the lines of r, joined by "|".
func readLines(r io.Reader, charset string) (text string, notices []string, err error) {
	notify := func(message string) { notices = append(notices, message) }
	in, err := formats.NewInput(r, "in", formats.ReadOptions{Encoding: charset, Notify: notify})
	if err == nil {
		err = in.DecodeText()
	}
	if err != nil {
		return "", notices, err
	}
	var all []string
	lines := formats.NewLines(in)
	for lines.Next() {
		all = append(all, lines.Text())
	}
	err = errors.Join(lines.Err(), in.Close())
	return strings.Join(all, "|"), notices, err
}

const text = "Darüber „nach“"

func encode(charset encoding.Encoding) string {
	encoded, _ := charset.NewEncoder().String(text)
	return encoded
}

func compress(t testing.TB, path, text string) string {
	var data bytes.Buffer
	w, err := formats.Compress(&data, path)
	if err != nil {
		t.Fatal(err)
	}
	_, err = io.WriteString(w, text)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestEncodings(t *testing.T) {
	ascii := strings.Repeat("ascii\n", 30_000)
	joined := strings.ReplaceAll(ascii, "\n", "|")
	declaration := `<?xml version="1.0" encoding="ISO-8859-2"?>`
	for name, c := range map[string]struct{ data, charset, want, notice string }{
		"UTF-8":              {data: text, want: text},
		"BOM":                {data: "\uFEFF" + text, want: text},
		"joined with BOMs":   {data: "\uFEFFa\n\uFEFFb", want: "a|b"},
		"UTF-16LE":           {data: encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), want: text},
		"UTF-16BE":           {data: encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), want: text},
		"UTF-32":             {data: encode(utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)), want: text},
		"UTF-16, no BOM":     {data: encode(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)), want: text, notice: "UTF-16"},
		"Windows-1252":       {data: encode(charmap.Windows1252), want: text, notice: "in:1: is not UTF-8"},
		"late Latin-1":       {data: ascii + "f\xfcr", want: joined + "für", notice: "in:30001: is not UTF-8"},
		"UTF-8 by chance":    {data: "da\xdf\xab f\xfcr sch\xf6n", want: "daß« für schön", notice: "Latin-1"},
		"late UTF-8":         {data: ascii + "语言", want: joined + "语言"},
		"stray bytes":        {data: "für\n\xff\n\xfc schön", want: "für|\uFFFD|\uFFFD schön", notice: "in:2: bytes that are not UTF-8, from this line on, replaced by U+FFFD: 2"},
		"a stray byte first": {data: "a\xff für schön", want: "a\uFFFD für schön", notice: "U+FFFD: 1"},
		"named":              {data: "\xb3\xf3d\xbc", charset: "ISO_8859-2", want: "łódź"},
		"named latin-1":      {data: "\xc3\xbc", charset: "latin-1", want: "Ã¼"},
		"declared":           {data: declaration + "\xb3", want: declaration + "ł", notice: "8859-2"},
		"declared, recoded":  {data: declaration + "ł", want: declaration + "ł"},
		"line ends":          {data: "a\r\nb\rc\n\r\n\rd\r\n", want: "a|b|c|||d"},
	} {
		// A pipe may bring the bytes in pieces of any size.
		for _, r := range []io.Reader{strings.NewReader(c.data), iotest.OneByteReader(strings.NewReader(c.data))} {
			got, notices, err := readLines(r, c.charset)
			if err != nil || got != c.want {
				t.Errorf("%s: got %.60q, %v", name, got, err)
			}
			if len(notices) != min(len(c.notice), 1) || !strings.Contains(strings.Join(notices, ""), c.notice) {
				t.Errorf("%s: got the notices %q, want %q", name, notices, c.notice)
			}
		}
	}
	if _, _, err := readLines(strings.NewReader(text), "klingon"); err == nil || !strings.Contains(err.Error(), "unknown encoding") {
		t.Errorf("got %v for an unknown encoding", err)
	}
}

func TestLinesOfAnyLengthAndEnd(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var want []string
	var text strings.Builder
	for range 2000 {
		line := strings.Repeat("é", 1+rng.IntN(1<<rng.IntN(12)))
		want = append(want, line)
		text.WriteString(line + []string{"\n", "\r\n", "\r"}[rng.IntN(3)])
	}
	if got, _, err := readLines(strings.NewReader(text.String()), ""); err != nil || !slices.Equal(strings.Split(got, "|"), want) {
		t.Errorf("the lines differ; error: %v", err)
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat("a", len(p))), nil }

func TestEndlessLineIsRefused(t *testing.T) {
	if _, _, err := readLines(endless{}, ""); !errors.Is(err, formats.ErrTooLarge) {
		t.Errorf("got %v", err)
	}
}

func compressed(t testing.TB) map[string]string {
	const text = "Darüber\nnach\n"
	bzip2, err := os.ReadFile("testdata/words.bz2")
	if err != nil {
		t.Fatal(err)
	}
	return map[string]string{
		"gzip": compress(t, "a.gz", text), "zstd": compress(t, "a.zst", text), "xz": compress(t, "a.XZ", text),
		"bzip2": string(bzip2),
	}
}

func TestCompressionIsUndone(t *testing.T) {
	for name, data := range compressed(t) {
		for _, c := range [][2]string{
			{data, "Darüber|nach"},
			{compress(t, "twice.gz", data), "Darüber|nach"},
			{data + data, "Darüber|nach|Darüber|nach"},
		} {
			if got, _, err := readLines(strings.NewReader(c[0]), ""); err != nil || got != c[1] {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
	if _, err := formats.Compress(io.Discard, "a.bz2"); err == nil {
		t.Error("bzip2 cannot be written, but was accepted")
	}
}

func TestCutOffCompressionIsAnError(t *testing.T) {
	for name, data := range compressed(t) {
		for size := 6; size < len(data); size++ {
			got, _, err := readLines(strings.NewReader(data[:size]), "")
			if err == nil || !strings.Contains(err.Error(), "the "+name+" data is") {
				t.Errorf("%s, %d of %d bytes: got %v", name, size, len(data), err)
			}
			if !slices.Contains([]string{"", "Darüber", "Darüber|nach"}, got) {
				t.Errorf("%s, %d bytes: got part of a line, %q", name, size, got)
			}
		}
	}
}

func TestOpen(t *testing.T) {
	folder := t.TempDir()
	path, data := filepath.Join(folder, "één bestand.gz"), compress(t, ".gz", "text")
	if err := os.WriteFile(path, []byte(data), 0o600); err != nil {
		t.Fatal(err)
	}
	var progress int64
	in, err := formats.Open(path, formats.ReadOptions{Progress: func(bytes int64) { progress += bytes }})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if err := in.Spool(); err != nil {
		t.Fatal(err)
	}
	if got, err := io.ReadAll(in.Random); string(got) != "text" || err != nil || progress != int64(len(data)) {
		t.Errorf("got %q, %v, and progress of %d in %d bytes", got, err, progress, len(data))
	}
	if _, err := formats.Open(filepath.Join(folder, "missing"), formats.ReadOptions{}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v for a missing file", err)
	}
	if _, err := formats.Open(folder, formats.ReadOptions{}); err == nil || !strings.Contains(err.Error(), "is a folder") {
		t.Errorf("got %v for a folder", err)
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"f\xfcr\r\n", "\xff\xfea\x00", "für \xff", `<?xml encoding="koi8-r"?>` + "\xc1"} {
		f.Add(seed)
	}
	for _, data := range compressed(f) {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if got, _, _ := readLines(strings.NewReader(data), ""); !utf8.ValidString(got) {
			t.Errorf("%q is not UTF-8", got)
		}
	})
}
