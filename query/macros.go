package query

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/crossbranch/crossbranch/query/internal/scan"
)

// maxLength bounds a query with its macros replaced, in bytes.
const maxLength = 256 << 10

var (
	macroDefinition = scan.Token(`([\pL_][\pL\pN_]*)\s*=\s*"""((?s:.*?))"""("*)`)
	macroStart      = scan.Token(`[\pL_][\pL\pN_]*\s*=`)

	// innerComment is a line that no language would read as a name after its #.
	innerComment = regexp.MustCompile(`(?m)^[ \t]*#([^\pL\pN_\n].*)?$`)

	// A string is matched only to be passed over, as it may have percent signs.
	macroOrString = regexp.MustCompile(`%[\pL_][\pL\pN_]*%|"[^"\n]*"|'[^'\n]*'`)
)

// ReadMacros reads definitions as PaQu and Dact have them:
//
//	# a comment
//	name = """text, which may use %another%"""
//
// Like those programs it passes over other text, of which it warns.
func ReadMacros(text string) (macros map[string]string, warnings []string, err error) {
	macros = map[string]string{}
	rest, line, firstStray, strays := strings.TrimPrefix(text, "\ufeff"), 1, 0, 0
	for advance := 0; rest != ""; rest = rest[advance:] {
		advance = len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsSpace))
		switch parts := macroDefinition().FindStringSubmatch(rest); {
		case advance > 0:
		case parts != nil:
			// A text that ends in a quote runs into the three that close it.
			first, others, several := strings.Cut(parts[2]+parts[3], "\n")
			if several {
				first += "\n" + innerComment.ReplaceAllString(others, "")
			}
			macros[parts[1]], advance = first, len(parts[0])
		case macroStart().MatchString(rest):
			return nil, nil, fmt.Errorf(`line %d: expected a macro, as in name = """text"""`, line)
		default:
			if advance = strings.IndexAny(rest, "\r\n"); advance < 0 {
				advance = len(rest)
			}
			if rest[0] != '#' {
				firstStray, strays = cmp.Or(firstStray, line), strays+1
			}
		}
		line += strings.Count(rest[:advance], "\n")
	}
	if strays > 0 {
		warnings = append(warnings, fmt.Sprintf("line %d is no macro and no comment (lines like it: %d)", firstStray, strays))
	}
	return macros, warnings, nil
}

// ParseMacros is like [ReadMacros], but takes a warning for an error.
func ParseMacros(text string) (map[string]string, error) {
	macros, warnings, err := ReadMacros(text)
	if warnings != nil {
		return nil, errors.New(warnings[0])
	}
	return macros, err
}

func expand(text string, macros map[string]string) (string, error) {
	e := expander{macros: macros}
	if err := e.write(text, nil); err != nil {
		return "", err
	}
	return e.out.String(), nil
}

type expander struct {
	macros map[string]string
	out    strings.Builder
	uses   int
}

// write adds text, which is the body of the last of the macros within.
func (e *expander) write(text string, within []string) error {
	done := 0
	for _, span := range macroOrString.FindAllStringIndex(text, -1) {
		if text[span[0]] != '%' {
			continue
		}
		e.out.WriteString(text[done:span[0]])
		done = span[1]
		name := text[span[0]+1 : span[1]-1]
		body, ok := e.macros[name]
		if !ok {
			return e.fault("there is no macro %s", name)
		}
		if slices.Contains(within, name) {
			return e.fault("the macro %s uses itself", name)
		}
		e.uses++
		if err := e.write(body, append(within, name)); err != nil {
			return err
		}
	}
	e.out.WriteString(text[done:])
	if e.out.Len()+e.uses > maxLength {
		return e.fault("the query is longer than the limit of %d KiB", maxLength>>10)
	}
	return nil
}

func (e *expander) fault(format string, args ...any) error {
	return locate(e.out.String(), &scan.Error{Offset: e.out.Len(), Message: fmt.Sprintf(format, args...)})
}
