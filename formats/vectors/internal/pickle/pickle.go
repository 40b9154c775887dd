// Package pickle reads as much of Python's pickle format as sequences, strings
// and numpy arrays need. It runs nothing: a call is returned as the name and
// arguments that it would have. No length in a file makes it allocate more than
// the file holds.
package pickle

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Kind is the sort of an Object.
type Kind uint8

// The kinds of Object.
const (
	None     Kind = iota
	Int           // also a bool
	Text          // Data is UTF-8
	Bytes         // also a string of Python 2
	Sequence      // a list or tuple
	Name          // Data is module.name
	Call          // Data is the callee's name, Items are the arguments
)

// An Object is a Python value.
type Object struct {
	Kind  Kind
	Int   int
	Data  []byte
	Items []*Object
	State *Object // what a call's result would be filled with, or nil
}

// Item returns Items[i], or a None if o is nil or has no such item.
func (o *Object) Item(i int) *Object {
	if o == nil || i >= len(o.Items) {
		return &Object{}
	}
	return o.Items[i]
}

// Callee returns the name that a Call calls, and else "".
func (o *Object) Callee() string {
	if o.Kind != Call {
		return ""
	}
	return string(o.Data)
}

// Parse returns the object that data describes.
func Parse(data []byte) (*Object, error) {
	m := machine{rest: data, memo: map[int]*Object{}}
	for {
		offset := len(data) - len(m.rest)
		opcode := byte(m.number(1))
		if opcode == '.' {
			return m.pop(), m.err
		}
		if m.step(opcode); m.err != nil {
			return nil, fmt.Errorf("byte %d: %w", offset, m.err)
		}
	}
}

// A machine keeps its first error and goes on with harmless values.
type machine struct {
	rest  []byte
	stack []*Object
	marks []int
	memo  map[int]*Object
	err   error
}

var (
	errCutOff = errors.New("the file is cut off")
	errStack  = errors.New("an instruction lacks its operands")
)

// step follows one instruction. The comments give the names in Python's pickletools.
func (m *machine) step(opcode byte) {
	if object := m.literal(opcode); object != nil {
		m.push(object)
		return
	}
	switch opcode {
	case 0x80: // PROTO
		m.take(1)
	case 0x95: // FRAME
		m.take(8)
	case '(': // MARK
		m.marks = append(m.marks, len(m.stack))
	case 't', 'l': // TUPLE, LIST
		m.push(&Object{Kind: Sequence, Items: m.popMarked()})
	case 0x85, 0x86, 0x87: // TUPLE1 to TUPLE3
		m.push(&Object{Kind: Sequence, Items: m.popFrom(len(m.stack) - int(opcode-0x84))})
	case 'a': // APPEND
		m.extend(m.popFrom(len(m.stack) - 1))
	case 'e': // APPENDS
		m.extend(m.popMarked())
	case 0x93: // STACK_GLOBAL
		name, module := m.pop(), m.pop()
		m.push(m.name(module.Data, name.Data))
	case 'R': // REDUCE
		arguments, callee := m.pop(), m.pop()
		m.push(&Object{Kind: Call, Data: callee.Data, Items: arguments.Items})
	case 'b': // BUILD
		state := m.pop()
		m.top().State = state
	default:
		m.remember(opcode)
	}
}

// literal returns nil if opcode does not spell out a value.
func (m *machine) literal(opcode byte) *Object {
	switch opcode {
	case 'N': // NONE
		return &Object{}
	case ')', ']': // EMPTY_TUPLE, EMPTY_LIST
		return &Object{Kind: Sequence}
	case 0x88, 0x89: // NEWTRUE, NEWFALSE
		return &Object{Kind: Int, Int: int(0x89 - opcode)}
	case 'I', 'L': // INT, LONG
		return &Object{Kind: Int, Int: m.decimal()}
	case 'K', 'M', 'J': // BININT1, BININT2, BININT
		return &Object{Kind: Int, Int: m.number(operandSize[opcode])}
	case 0x8a: // LONG1
		return &Object{Kind: Int, Int: m.number(m.number(1))}
	case 0x8c, 'X', 0x8d: // BINUNICODE, short to long
		return &Object{Kind: Text, Data: m.take(m.number(operandSize[opcode]))}
	case 'U', 'T', 'C', 'B', 0x8e, 0x96: // BINSTRING, BINBYTES, BYTEARRAY8
		return &Object{Kind: Bytes, Data: m.take(m.number(operandSize[opcode]))}
	case 'V': // UNICODE
		return &Object{Kind: Text, Data: rawUnicode(m.line())}
	case 'S': // STRING
		return &Object{Kind: Bytes, Data: m.unquote(m.line())}
	case 'c': // GLOBAL
		return m.name(m.line(), m.line())
	}
	return nil
}

var operandSize = [256]int{
	'K': 1, 0x8c: 1, 'U': 1, 'C': 1, 'q': 1, 'h': 1,
	'M': 2,
	'J': 4, 'X': 4, 'T': 4, 'B': 4, 'r': 4, 'j': 4,
	0x8d: 8, 0x8e: 8, 0x96: 8,
}

func (m *machine) remember(opcode byte) {
	switch opcode {
	case 'p': // PUT
		m.memo[m.decimal()] = m.top()
	case 'q', 'r': // BINPUT, LONG_BINPUT
		m.memo[m.number(operandSize[opcode])] = m.top()
	case 0x94: // MEMOIZE
		m.memo[len(m.memo)] = m.top()
	case 'g': // GET
		m.push(m.memo[m.decimal()])
	case 'h', 'j': // BINGET, LONG_BINGET
		m.push(m.memo[m.number(operandSize[opcode])])
	default:
		m.fail(fmt.Errorf("instruction %#x builds something other than words and a matrix", opcode))
	}
}

func (m *machine) name(module, name []byte) *Object {
	const maxName = 200
	if !bytes.HasPrefix(module, []byte("numpy")) && string(module) != "_codecs" || len(module)+len(name) > maxName {
		m.fail(fmt.Errorf("it asks for %.60q of the module %.60q, which is not run", name, module))
		return &Object{}
	}
	return &Object{Kind: Name, Data: fmt.Appendf(nil, "%s.%s", module, name)}
}

func (m *machine) fail(err error) {
	if m.err == nil {
		m.err = err
	}
}

func (m *machine) push(object *Object) {
	if object == nil {
		m.fail(errStack)
		return
	}
	m.stack = append(m.stack, object)
}

func (m *machine) top() *Object {
	if len(m.stack) == 0 {
		m.fail(errStack)
		return &Object{}
	}
	return m.stack[len(m.stack)-1]
}

func (m *machine) pop() *Object {
	object := m.top()
	m.stack = m.stack[:max(len(m.stack)-1, 0)]
	return object
}

func (m *machine) popFrom(start int) []*Object {
	if start < 0 || start > len(m.stack) {
		m.fail(errStack)
		return nil
	}
	items := append([]*Object(nil), m.stack[start:]...)
	m.stack = m.stack[:start]
	return items
}

func (m *machine) popMarked() []*Object {
	start := -1
	if last := len(m.marks) - 1; last >= 0 {
		start, m.marks = m.marks[last], m.marks[:last]
	}
	return m.popFrom(start)
}

func (m *machine) extend(items []*Object) {
	list := m.top()
	list.Items = append(list.Items, items...)
}

func (m *machine) take(size int) []byte {
	if size < 0 || size > len(m.rest) {
		m.fail(errCutOff)
		return nil
	}
	taken := m.rest[:size]
	m.rest = m.rest[size:]
	return taken
}

// number reads an unsigned little-endian number.
func (m *machine) number(size int) int {
	number := 0
	for i, b := range m.take(size) {
		number |= int(b) << (8 * i)
	}
	return number
}

func (m *machine) line() []byte {
	line := m.take(bytes.IndexByte(m.rest, '\n'))
	m.take(1)
	return line
}

func (m *machine) decimal() int {
	number, err := strconv.Atoi(strings.TrimSuffix(string(m.line()), "L"))
	if err != nil {
		m.fail(errors.New("a number is malformed"))
	}
	return number
}

// unquote reads a string as Python 2's repr writes it.
func (m *machine) unquote(quoted []byte) (plain []byte) {
	if len(quoted) < 2 || quoted[0] != quoted[len(quoted)-1] {
		m.fail(errors.New("a string is not quoted"))
		return nil
	}
	for rest := string(quoted[1 : len(quoted)-1]); rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quoted[0])
		if err != nil {
			m.fail(errors.New("a string has a malformed escape"))
			return nil
		}
		plain, rest = append(plain, byte(r)), tail
	}
	return plain
}

// rawUnicode reads Latin-1 with \u and \U escapes.
func rawUnicode(raw []byte) (text []byte) {
	for len(raw) > 0 {
		r, size := rune(raw[0]), 1
		if r == '\\' && len(raw) > 1 && raw[1]|0x20 == 'u' {
			escape := string(raw[:min(len(raw), len(`\U0001F600`))])
			if decoded, _, tail, err := strconv.UnquoteChar(escape, 0); err == nil {
				r, size = decoded, len(escape)-len(tail)
			}
		}
		text, raw = utf8.AppendRune(text, r), raw[size:]
	}
	return text
}
