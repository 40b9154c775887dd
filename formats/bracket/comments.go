package bracket

import "bytes"

// comments matches one of CorpusSearch or Annotald, with the blanks before it.
const comments = `\s*(/~?\*(?s:.*?)\*~?/|(//|;)[^\r\n]*[\r\n])`

// commentEnds has the end of each kind of comment by its start. A line's end is empty.
var commentEnds = map[string]string{"/*": "*/", "/~*": "*~/", "//": "", ";": ""}

// skipComment returns what is left of a line after the comment that starts it or
// that is still open, and reports whether there was one.
func (r *reader) skipComment(line []byte, number int) (rest []byte, skipped bool) {
	if r.commentEnd != "" {
		_, rest, closed := bytes.Cut(line, []byte(r.commentEnd))
		if closed {
			r.commentEnd = ""
		}
		return rest, true
	}
	// Inside a tree, only a historical corpus has comments, and ; is a word.
	if line[0] == '(' || r.depth > 0 && (r.historical == nil || line[0] == ';') {
		return line, false
	}
	for start, end := range commentEnds {
		if rest, found := bytes.CutPrefix(line, []byte(start)); found {
			if r.commentEnd, r.commentLine = end, number; end == "" {
				rest = nil
			}
			return rest, true
		}
	}
	return line, false
}
