package tags

import (
	"fmt"
	"iter"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/record"
	"github.com/crossbranch/crossbranch/tree"
)

// A Reader holds the tags of a corpus's sentences, in order.
//
// CoNLL-X and CoNLL-U have a coarse and a fine tag. A Reader takes the fine
// one, unless the first sentence in which they fare differently favours the
// coarse: by Known or, without it, by agreement with the sentence's own tags.
type Reader struct {
	// Known, if not nil, reports whether a tag is of the wanted tag set.
	Known func(tag string) bool

	in        *formats.Input
	next      func() ([]token, error, bool)
	stop      func()
	sentences int

	decided, coarse bool
}

// A token is a word in the tag file. Either tag stands in for the other where
// that is missing.
type token struct {
	line               int // 0 if not known
	form, fine, coarse string
}

// Open opens a file of tags, or standard input. Of the options, only Encoding
// and Notify apply. The caller closes the Reader.
func Open(path string, options formats.ReadOptions) (*Reader, error) {
	in, err := formats.Open(path, formats.ReadOptions{Encoding: options.Encoding, Notify: options.Notify})
	if err != nil {
		return nil, err
	}
	if err := in.DecodeText(); err != nil {
		_ = in.Close()
		return nil, err
	}
	r := &Reader{in: in}
	r.next, r.stop = iter.Pull2(sentences(in))
	return r, nil
}

// Apply replaces the tags of s with those of the file's next sentence. If the
// words differ it changes nothing and returns an error, which is never one to skip.
func (r *Reader) Apply(s *tree.Sentence) error {
	tokens, err := r.take()
	if err != nil {
		return err
	}
	if tokens == nil {
		return r.in.Fault(0, fmt.Errorf("ends after %d sentences, with no tags for %s", r.sentences, name(s)))
	}
	if err := r.lineUp(tokens, s); err != nil {
		return err
	}
	r.chooseColumn(tokens, s.Words)
	for i, token := range tokens {
		if s.Words[i].Tag = token.fine; r.coarse {
			s.Words[i].Tag = token.coarse
		}
	}
	return nil
}

// Skip passes over the tags of a sentence that the corpus has but is not used,
// such as a bad one.
func (r *Reader) Skip() error {
	_, err := r.take()
	return err
}

// Finish returns an error if the file has sentences left.
func (r *Reader) Finish() error {
	used := r.sentences
	tokens, err := r.take()
	if tokens != nil {
		return r.in.Fault(tokens[0].line, fmt.Errorf("has more than the %d sentences that are to be tagged", used))
	}
	return err
}

// Close closes the file.
func (r *Reader) Close() error {
	r.stop()
	return r.in.Close()
}

// take returns the next sentence's tokens, or nil at the end.
func (r *Reader) take() ([]token, error) {
	tokens, err, _ := r.next()
	if tokens != nil {
		r.sentences++
	}
	return tokens, err
}

func (r *Reader) lineUp(tokens []token, s *tree.Sentence) error {
	for i, token := range tokens[:min(len(tokens), len(s.Words))] {
		if form := s.Words[i].Form; token.form != form && brackets.Replace(token.form) != brackets.Replace(form) {
			return r.in.Fault(token.line, fmt.Errorf("word %d of its sentence %d is %s, but %s has %s",
				i+1, r.sentences, record.Excerpt(token.form), name(s), record.Excerpt(form)))
		}
	}
	if len(tokens) != len(s.Words) {
		return r.in.Fault(tokens[0].line, fmt.Errorf("its sentence %d has %d words, but %s has %d",
			r.sentences, len(tokens), name(s), len(s.Words)))
	}
	return nil
}

// brackets undoes the escapes that one tool may have used and another not.
var brackets = strings.NewReplacer(
	"-LRB-", "(", "-RRB-", ")", "#LRB#", "(", "#RRB#", ")", "*LRB*", "(", "*RRB*", ")",
	"-LSB-", "[", "-RSB-", "]", "-LCB-", "{", "-RCB-", "}",
)

func name(s *tree.Sentence) string { return fmt.Sprintf("sentence %s of %s", s.ID, s.Source) }

func (r *Reader) chooseColumn(tokens []token, words []tree.Word) {
	if r.decided {
		return
	}
	lead := 0 // of the coarse tags over the fine
	for i, token := range tokens {
		wanted := r.Known
		if wanted == nil {
			wanted = func(tag string) bool { return tag == words[i].Tag }
		}
		if wanted(token.coarse) {
			lead++
		}
		if wanted(token.fine) {
			lead--
		}
	}
	r.decided, r.coarse = lead != 0, lead > 0
	if r.coarse {
		r.in.Notice(0, "taking the coarse tags of column 4, which fit better than those of column 5")
	}
}
