package scan

import "strings"

// Quoted reads a text in double quotes if one comes next. In it a backslash stands
// for the character after it.
func (s *Scanner) Quoted() (text string, ok bool) {
	written, ok := s.between('"')
	var out strings.Builder
	for i := 0; i < len(written); i++ {
		if written[i] == '\\' {
			i++
		}
		out.WriteByte(written[i])
	}
	return out.String(), ok
}

// Quote reverses Quoted.
func Quote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// Slashed reads a regular expression between slashes if one comes next.
func (s *Scanner) Slashed() (source string, ok bool) {
	start := s.Here()
	if source, ok = s.between('/'); ok && source == "" {
		Failf(start, "this pattern is empty")
	}
	return source, ok
}

func (s *Scanner) between(mark byte) (written string, ok bool) {
	rest := s.Rest()
	if rest == "" || rest[0] != mark {
		return "", false
	}
	end := 1
	for ; end < len(rest) && rest[end] != mark; end++ {
		if rest[end] == '\\' {
			end++
		}
	}
	if end >= len(rest) {
		Failf(s.Offset, "this %c is never closed", mark)
	}
	s.Offset += end + 1
	return rest[1:end], true
}
