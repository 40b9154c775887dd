package xmlbank

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"strings"
)

// Limits on the entities that a document declares.
const (
	maxEntityBytes = 1 << 20 // all of them together, expanded
	maxEntityDepth = 20
	maxEntityName  = 100

	// References may add maxEntityBytes to a document, and maxGrowth times its size.
	maxGrowth = 10
)

var (
	errEntitySize  = errors.New("entities expand past the limit of 1 MiB, or of ten times the document")
	errEntityDepth = errors.New("an entity refers to itself, or through more than the limit of 20 others")

	entityDeclaration = regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)'|(SYSTEM|PUBLIC))`)
	entityReference   = regexp.MustCompile(`&([^\s&;#]+);`)
)

// entities are those of a DOCTYPE. No other file is ever opened for one.
type entities struct {
	declared map[string]string // as written
	external map[string]bool
	expanded map[string]string // with HTML's
	size     int

	reference   []byte // what has been read since the latest &, with it
	read, added int
}

func declaredIn(doctype xml.Directive) (*entities, error) {
	e := &entities{declared: map[string]string{}, external: map[string]bool{}, expanded: maps.Clone(xml.HTMLEntity)}
	var names []string
	for _, match := range entityDeclaration.FindAllStringSubmatch(string(doctype), -1) {
		name := match[1]
		if _, taken := e.declared[name]; match[4] != "" || len(name) > maxEntityName {
			e.external[name] = true
		} else if !taken {
			e.declared[name], names = match[2]+match[3], append(names, name)
			delete(e.expanded, name)
		}
	}
	for _, name := range names {
		if err := e.expand(name, 0); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// expand gives an entity the text of its value. One that is not well-formed stays
// unknown, and so is a fault only where it is used.
func (e *entities) expand(name string, depth int) error {
	value, isDue := e.declared[name]
	if !isDue {
		return nil
	}
	if depth > maxEntityDepth {
		return errEntityDepth
	}
	for _, reference := range entityReference.FindAllStringSubmatch(value, -1) {
		if err := e.expand(reference[1], depth+1); err != nil {
			return err
		}
		e.size += len(e.expanded[reference[1]])
	}
	if e.size += len(value); e.size > maxEntityBytes {
		return errEntitySize
	}
	delete(e.declared, name)
	decoder := xml.NewDecoder(strings.NewReader(value))
	decoder.Entity = e.expanded
	var text strings.Builder
	token, err := decoder.Token()
	for ; err == nil; token, err = decoder.Token() {
		if characters, ok := token.(xml.CharData); ok {
			text.Write(characters)
		}
	}
	if errors.Is(err, io.EOF) {
		e.expanded[name] = text.String()
	}
	return nil
}

// charge sees each byte before the decoder does, and returns how many it stands for.
func (e *entities) charge(b byte) (int, error) {
	e.read++
	switch {
	case b == '&':
		e.reference = append(e.reference[:0], b)
	case len(e.reference) > 0 && b == ';':
		size := len(e.expanded[string(e.reference[1:])])
		if e.reference, e.added = e.reference[:0], e.added+size; e.added > maxEntityBytes+maxGrowth*e.read {
			return 0, errEntitySize
		}
		return size, nil
	case len(e.reference) > 0 && len(e.reference) <= maxEntityName:
		e.reference = append(e.reference, b)
	}
	return 0, nil
}

// explain returns the cause of a complaint about an entity in another file, or nil.
func (e *entities) explain(complaint string) error {
	if match := entityReference.FindStringSubmatch(complaint); e != nil && match != nil && e.external[match[1]] {
		return fmt.Errorf("the entity %s stands for another file, which is not read; xmllint --noent puts it in", match[0])
	}
	return nil
}
