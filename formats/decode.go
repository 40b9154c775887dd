package formats

import (
	"bufio"
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

const byteOrderMark = "\uFEFF"

// DecodeText makes in.Reader yield valid UTF-8 with no byte order mark. The
// encoding is the first that applies of: a byte order mark's, in.Encoding, an
// XML declaration's, and what the bytes themselves show. A second call
// does nothing.
func (in *Input) DecodeText() error {
	if in.decoded {
		return nil
	}
	head := in.buffered(magicSize)
	if bytes.HasPrefix(head, []byte("<?xml")) {
		head = in.buffered(128)
	}
	charset, err := in.chooseEncoding(head)
	if err != nil {
		return in.Fault(0, err)
	}
	if charset != nil && charset != unicode.UTF8 {
		in.setReader(charset.NewDecoder().Reader(in.Reader))
	}
	decoder := &textDecoder{in: in, source: in.Reader, line: 1}
	if charset != nil {
		decoder.guess = isUTF8
	}
	if bytes.HasPrefix(in.buffered(len(byteOrderMark)), []byte(byteOrderMark)) {
		_, _ = in.Reader.Discard(len(byteOrderMark))
	}
	in.Random, in.decoded = nil, true
	in.setReader(decoder)
	return nil
}

// chooseEncoding returns nil if the choice is left to the bytes.
func (in *Input) chooseEncoding(head []byte) (encoding.Encoding, error) {
	var named encoding.Encoding
	if in.Encoding != "" {
		if named = encodingNamed(in.Encoding); named == nil {
			return nil, fmt.Errorf("unknown encoding %q; try utf-8, utf-16, latin1 or windows-1252", in.Encoding)
		}
	}
	if marked := markedEncoding(head); marked != nil {
		return marked, nil
	}
	if named != nil {
		return named, nil
	}
	if wide := unmarkedUTF16(head); wide != nil {
		in.Notice(0, "has no byte order mark; read as UTF-16")
		return wide, nil
	}
	return declaredEncoding(head)
}

func encodingNamed(name string) encoding.Encoding {
	name = strings.ReplaceAll(strings.ToLower(name), "_", "-")
	for _, spelling := range []string{name, strings.ReplaceAll(name, "-", ""), strings.Replace(name, "utf", "utf-", 1)} {
		if charset, err := htmlindex.Get(spelling); err == nil && charset != encoding.Replacement {
			return charset
		}
	}
	charset, _ := ianaindex.IANA.Encoding(name)
	return charset
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
)

func markedEncoding(head []byte) encoding.Encoding {
	switch start := string(head[:min(len(head), 4)]); {
	case start == "\xff\xfe\x00\x00":
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case start == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case strings.HasPrefix(start, "\xff\xfe"):
		return utf16LE
	case strings.HasPrefix(start, "\xfe\xff"):
		return utf16BE
	case strings.HasPrefix(start, byteOrderMark):
		return unicode.UTF8
	}
	return nil
}

// unmarkedUTF16 knows UTF-16 by the zero in every other byte of Latin script.
func unmarkedUTF16(head []byte) encoding.Encoding {
	head = head[:min(len(head), 512)]
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch units := len(head) / 2; {
	case units < 3:
		return nil
	case zeros[1] > units*2/3 && zeros[0] <= units/20:
		return utf16LE
	case zeros[0] > units*2/3 && zeros[1] <= units/20:
		return utf16BE
	}
	return nil
}

var xmlDeclaration = regexp.MustCompile(`^<\?xml[^>]*\sencoding\s*=\s*["']([^"']+)["']`)

func declaredEncoding(head []byte) (encoding.Encoding, error) {
	match := xmlDeclaration.FindSubmatch(head)
	if match == nil {
		return nil, nil
	}
	switch charset := encodingNamed(string(match[1])); {
	case charset == nil:
		return nil, fmt.Errorf("declares the unknown encoding %q; name the right one with --encoding", match[1])
	case charset == charmap.Windows1252, bytes.HasPrefix(bytes.ToLower(match[1]), []byte("utf")):
		// Recoded files often keep their old declaration, and the bytes can
		// tell these apart.
		return nil, nil
	default:
		return charset, nil
	}
}

type guess uint8

const (
	onlyASCII guess = iota // so far
	isUTF8
	isWindows1252 // which includes the letters of Latin-1
)

// A textDecoder turns UTF-8 or Windows-1252 into valid UTF-8. It chooses
// between them at the first byte that is not ASCII, however late that comes.
type textDecoder struct {
	in      *Input
	source  *bufio.Reader
	guess   guess
	line    int
	pending []byte // the part of a character that the last Read had no room for
	scratch [utf8.UTFMax]byte
}

func (d *textDecoder) Read(p []byte) (int, error) {
	if len(d.pending) == 0 {
		if _, err := d.source.Peek(1); err != nil {
			return 0, err
		}
		ready, _ := d.source.Peek(min(len(p), d.source.Buffered()))
		if n := copy(p, ready[:d.unchanged(ready)]); n > 0 {
			d.line += bytes.Count(p[:n], []byte{'\n'})
			return d.source.Discard(n)
		}
		d.pending = utf8.AppendRune(d.scratch[:0], d.nextRune())
	}
	n := copy(p, d.pending)
	d.pending = d.pending[n:]
	return n, nil
}

// unchanged counts the bytes at the start of text that need no decoding.
func (d *textDecoder) unchanged(text []byte) int {
	n := 0
	for n < len(text) {
		if text[n] < utf8.RuneSelf {
			n++
			continue
		}
		_, size := utf8.DecodeRune(text[n:])
		if d.guess != isUTF8 || size == 1 {
			break
		}
		n += size
	}
	return n
}

func (d *textDecoder) nextRune() rune {
	if d.guess == onlyASCII {
		d.decide()
	}
	if d.guess == isWindows1252 {
		b, _ := d.source.ReadByte()
		if r := charmap.Windows1252.DecodeByte(b); r != utf8.RuneError {
			return r
		}
		return rune(b)
	}
	r, size, _ := d.source.ReadRune()
	if r == utf8.RuneError && size == 1 {
		if d.in.replaced++; d.in.replaced == 1 {
			d.in.firstReplaced = d.line
		}
	}
	return r
}

func (d *textDecoder) decide() {
	d.guess = isUTF8
	// In Windows-1252 these would be Â, Ã or â before a symbol, which no text
	// has. Other sequences do arise by chance, as in "daß«".
	r, size, _ := d.source.ReadRune()
	_ = d.source.UnreadRune()
	if size > 1 && (r <= 0xFF || 0x2000 <= r && r <= 0x2FFF) {
		return
	}
	ahead, _ := d.source.Peek(headSize)
	if !mostlyUTF8(ahead) {
		d.guess = isWindows1252
		d.in.Notice(d.line, "is not UTF-8; read as Latin-1 (Windows-1252)")
	}
}

func mostlyUTF8(text []byte) bool {
	lead := 0
	for len(text) > 0 {
		r, size := utf8.DecodeRune(text)
		if size > 1 {
			lead++
		} else if r == utf8.RuneError {
			lead--
		}
		text = text[size:]
	}
	return lead > 0
}
