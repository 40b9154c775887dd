// Package readtest runs readers and writers for the tests of the formats.
package readtest

import (
	"bytes"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/tree"
)

// A Result is everything that came of reading an input.
type Result struct {
	Sentences []*tree.Sentence
	Errors    []error
	Notices   []string
}

// Text reads text, as a file of that name, in the given format. It fails the
// test if a sentence is not valid.
func Text(t testing.TB, format formats.Format, name, text string) Result {
	t.Helper()
	var result Result
	notify := func(message string) { result.Notices = append(result.Notices, message) }
	in, err := formats.NewInput(strings.NewReader(text), name, formats.ReadOptions{From: format.Name, Notify: notify})
	if err != nil {
		return Result{Errors: []error{err}}
	}
	for s, err := range (formats.Registry{format}).Read(in) {
		if err != nil {
			result.Errors = append(result.Errors, err)
			continue
		}
		if err := s.Validate(); err != nil {
			t.Fatalf("sentence %s is not valid: %v", s.ID, err)
		}
		result.Sentences = append(result.Sentences, s)
	}
	return result
}

// Want fails the test unless there are so many sentences and no errors, and
// returns the sentences.
func (r Result) Want(t testing.TB, sentences int) []*tree.Sentence {
	t.Helper()
	if len(r.Errors) > 0 || len(r.Sentences) != sentences {
		t.Fatalf("got %d sentences and the errors %v, want %d and none", len(r.Sentences), r.Errors, sentences)
	}
	return r.Sentences
}

// WantError fails the test unless there is one error, which has the given text
// in it and is skippable or not as given.
func (r Result) WantError(t testing.TB, text string, skippable bool) {
	t.Helper()
	if len(r.Errors) != 1 || !strings.Contains(r.Errors[0].Error(), text) || formats.Skippable(r.Errors[0]) != skippable {
		t.Errorf("got the errors %v, want one with %q (skippable: %t)", r.Errors, text, skippable)
	}
}

// WantNotices fails the test unless each notice has the text in the same place.
func (r Result) WantNotices(t testing.TB, texts ...string) {
	t.Helper()
	if len(r.Notices) != len(texts) {
		t.Fatalf("got the notices %q, want %q", r.Notices, texts)
	}
	for i, text := range texts {
		if !strings.Contains(r.Notices[i], text) {
			t.Errorf("got the notice %q, want one with %q", r.Notices[i], text)
		}
	}
}

// Write returns the sentences in the given format.
func Write(t testing.TB, format formats.Format, sentences ...*tree.Sentence) string {
	t.Helper()
	var text bytes.Buffer
	w, err := format.NewWriter(&text, formats.WriteOptions{})
	if err != nil {
		t.Fatal(err)
	}
	for _, s := range sentences {
		if err := w.Write(s); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// Fuzz checks that whatever the format reads is valid, and can be written and
// read again.
func Fuzz(f *testing.F, format formats.Format, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if format.Recognise != nil {
			format.Recognise([]byte(text))
		}
		sentences := Text(t, format, "fuzz", text).Sentences
		Text(t, format, "again", Write(t, format, sentences...)).Want(t, len(sentences))
	})
}
