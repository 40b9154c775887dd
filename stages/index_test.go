package stages_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/pipeline"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

const indexFolder = ".crossbranch-index"

// randomCorpus has documents, kept columns, and all that a parser adds.
func randomCorpus(rng *rand.Rand, size int) (sentences []*tree.Sentence) {
	for i := range size {
		s := testkit.AnnotatedSentence(rng, 1+rng.IntN(7))
		s.Source, s.Number, s.ID, s.DocID = fmt.Sprintf("text%d", i/70), int64(i%70), strconv.Itoa(i%70+1+i%3), strconv.Itoa(i/9)
		s.Fields = []tree.Field{{Name: "year", Type: tree.IntField, Value: strconv.Itoa(1900 + i/9%3)}}
		if i%5 == 0 {
			s.Comment, s.Text, s.Words[0].Start, s.Words[0].End, s.Words[0].Normal = "note", "Text.", 7, 9, "normal"
			s.Parse = &tree.Parse{LogProb: -1.5, Status: tree.StatusBudget, Alternatives: []tree.Alternative{{Root: s.Root, LogProb: -1.5}}}
		}
		sentences = append(sentences, s)
	}
	return sentences
}

func store(t *testing.T, path string, sentences []*tree.Sentence) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, new(stages.Job).Write(t.Context(), pipeline.Values(sentences), stages.Output{Path: path}))
	return path
}

func segmentsIn(t *testing.T, folder string) []string {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(folder, indexFolder, "*"))
	must(t, err)
	return paths
}

// An answer is all that a search gives.
type answer struct {
	Matches, Warnings []string
	ByYear            map[string][3]int64 // matches, sentences and words
}

func describeMatch(s *tree.Sentence, nodes query.Match) string {
	text := fmt.Sprint(s.Source, s.Number, s.ID, s.DocID, s.Fields, s.Text, s.Words, testkit.Edges(s.Root))
	for _, n := range nodes {
		if n.Node != nil {
			text += fmt.Sprint(n.Label, n.Function, n.Positions(), n.Confidence)
		}
	}
	return text
}

func yearOf(s *tree.Sentence) string {
	if len(s.Fields) == 0 {
		return ""
	}
	return s.Fields[0].Value
}

// plainAnswer looks at every sentence, whole and in turn.
func plainAnswer(t *testing.T, sentences []*tree.Sentence, q *query.Query) answer {
	t.Helper()
	a, matcher, lint := answer{ByYear: map[string][3]int64{}}, q.NewMatcher(), q.NewLint()
	for _, s := range sentences {
		lint.Add(s)
		matches, err := matcher.Find(s)
		must(t, err)
		for _, match := range matches {
			a.Matches = append(a.Matches, describeMatch(s, match))
		}
		sum := a.ByYear[yearOf(s)]
		a.ByYear[yearOf(s)] = [3]int64{sum[0] + int64(len(matches)), sum[1] + int64(min(len(matches), 1)), sum[2] + int64(len(s.Words))}
	}
	a.Warnings = lint.Warnings()
	return a
}

func answerOf(t *testing.T, c *stages.Corpus, q *query.Query) answer {
	t.Helper()
	search, err := c.Search(stages.Query{Text: q.String(), Syntax: q.Syntax()})
	must(t, err)
	a := answer{ByYear: map[string][3]int64{}}
	for match, err := range search.Matches(t.Context()) {
		must(t, err)
		a.Matches = append(a.Matches, describeMatch(match.Sentence, match.Nodes))
	}
	var by []string
	if len(c.Columns()) > 0 {
		by = []string{"year"}
	}
	counts, err := search.Count(t.Context(), by...)
	must(t, err)
	for _, row := range counts.Rows {
		a.ByYear[yearOf(&tree.Sentence{Fields: row.Values})] = [3]int64{row.Matches, row.Sentences, row.Words}
	}
	a.Warnings = counts.Warnings
	return a
}

func (a answer) equals(b answer) bool {
	return slices.Equal(a.Matches, b.Matches) && slices.Equal(a.Warnings, b.Warnings) && reflect.DeepEqual(a.ByYear, b.ByYear)
}

func (a answer) String() string { return fmt.Sprint(len(a.Matches), a.ByYear, a.Warnings) }

func open(t *testing.T, job *stages.Job, in stages.Input) (c *stages.Corpus, sentences []*tree.Sentence) {
	t.Helper()
	c, err := job.Open(t.Context(), in)
	must(t, err)
	for s, err := range c.Sentences(t.Context()) {
		must(t, err)
		sentences = append(sentences, s)
	}
	return c, sentences
}

func TestRandomQueriesHaveTheSameMatchesWithAndWithoutAnIndex(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	sentences, job := randomCorpus(rng, 140), &stages.Job{Workers: 2}
	transforms := []stages.Transforms{{}, {}, {}, {RootAttach: true}, {PennGaps: true}, {MaxLength: 5, RemovePunctuation: true}}
	countedByShapes := []string{`[cat="NP" & gaps=0] >su []`, `@NP`, `//node[@cat=("np", "top")]/node[@rel="su"]`}
	var trials, matched int
	for _, extension := range []string{".parquet", ".export"} {
		folder := t.TempDir()
		store(t, filepath.Join(folder, "a"+extension), sentences[:130])
		store(t, filepath.Join(folder, "b"+extension), sentences[130:])
		must(t, job.Index(t.Context(), stages.Input{Paths: []string{folder}}))
		index, aside := filepath.Join(folder, indexFolder), filepath.Join(folder, ".aside")
		for _, transform := range transforms {
			transform.Heads = "given"
			c, whole := open(t, job, stages.Input{Paths: []string{folder}, Transforms: transform})
			for i := range 18 {
				language := []query.Syntax{query.TIGERSearch, query.Tregex, query.XPath}[i%3]
				text := testkit.RandomQuery(rng, string(language))
				if i < len(countedByShapes) {
					text = countedByShapes[i]
				}
				q, err := query.Compile(text, query.Options{Syntax: language})
				must(t, err)
				want := plainAnswer(t, whole, q)
				for _, move := range [][2]string{{index, aside}, {aside, index}} {
					must(t, os.Rename(move[0], move[1]))
					if got := answerOf(t, c, q); !got.equals(want) || c.IsIndexed() != (move[1] == index) {
						t.Fatalf("%s in %s, %+v, indexed %v:\ngot  %v\nwant %v", q, extension, transform, c.IsIndexed(), got, want)
					}
				}
				trials, matched = trials+1, matched+min(len(want.Matches), 1)
			}
		}
	}
	if matched < trials/2 {
		t.Errorf("only %d of %d queries matched, so the test shows little", matched, trials)
	}
}

// written returns the matching sentences with all their columns, and the log.
func written(t *testing.T, in stages.Input, text string) (rows, log string) {
	t.Helper()
	var out, logged strings.Builder
	job := stages.Job{Stdout: &out, Log: zerolog.New(zerolog.SyncWriter(&logged)), Workers: 2}
	must(t, job.Search(t.Context(), in, stages.Output{To: table.JSONL.Name}, stages.SearchOptions{Query: stages.Query{Text: text}, Sentences: true}))
	return out.String(), logged.String()
}

func zipped(t *testing.T, folder string) string {
	t.Helper()
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	must(t, w.AddFS(os.DirFS(folder)))
	must(t, w.Close())
	path := filepath.Join(t.TempDir(), "trees.zip")
	must(t, os.WriteFile(path, archive.Bytes(), 0o666))
	return path
}

func TestAnIndexKeepsAllOfASentenceFromEveryStore(t *testing.T) {
	sentences, nested := randomCorpus(rand.New(rand.NewPCG(7, 8)), 100), t.TempDir()
	for i, name := range []string{"decade=1/a.parquet", "decade=1/b.xml", "decade=2/c.parquet", "decade=2/d.export.gz"} {
		store(t, filepath.Join(nested, name), sentences[25*i:25*i+25])
	}
	paths := []string{zipped(t, nested), nested}
	for _, name := range []string{"a.parquet", "a.arrow", "a.jsonl", "a.conllu", "a.discbracket"} {
		paths = append(paths, store(t, t.TempDir()+"/"+name, sentences))
	}
	for _, path := range paths {
		in := stages.Input{Paths: []string{path}}
		if path == nested || path == paths[0] {
			in.KeepColumns = []string{"decade"}
		}
		want, _ := written(t, in, `[word="boek"]`)
		must(t, new(stages.Job).Index(t.Context(), in))
		if got, log := written(t, in, `[word="boek"]`); got != want || want == "" || !strings.Contains(log, "read from the index") {
			t.Errorf("%s: got\n%.600s\nwant\n%.600s\n%s", path, got, want, log)
		}
	}
}

func TestAnIndexThatIsNotRightIsNoticedAndMended(t *testing.T) {
	sentences := randomCorpus(rand.New(rand.NewPCG(9, 10)), 200)
	edit := func(path string, change func([]byte) []byte) {
		info, err := os.Stat(path)
		must(t, err)
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, os.WriteFile(path, change(data), 0o666))
		must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))
	}
	flip := func(place func(size int) int) func(_, segment string) {
		return func(_, segment string) { edit(segment, func(b []byte) []byte { b[place(len(b))] ^= 2; return b }) }
	}
	for _, test := range []struct {
		says  string
		spoil func(file, segment string)
	}{
		{"has changed", func(file, _ string) { store(t, file, sentences[1:]) }},
		{"has changed", func(file, _ string) { // with the size and the time that it had
			edit(file, func(b []byte) []byte { return bytes.ReplaceAll(b, []byte("boek"), []byte("koek")) })
		}},
		{"is not in the index", func(file, _ string) { store(t, file+".export", sentences[:9]) }},
		{"is damaged", func(_, segment string) { edit(segment, func(b []byte) []byte { return b[:len(b)/2] }) }},
		{"is damaged", func(_, segment string) { edit(segment, func([]byte) []byte { return nil }) }},
		{"is damaged", flip(func(int) int { return 0 })},
		{"is damaged", flip(func(size int) int { return size / 4 })},
		{"is damaged", flip(func(size int) int { return size - 40 })},
		{"has format version 3", flip(func(size int) int { return size - 12 })},
	} {
		folder := t.TempDir()
		in, file := stages.Input{Paths: []string{folder}}, store(t, filepath.Join(folder, "a.export"), sentences)
		must(t, new(stages.Job).Index(t.Context(), in))
		test.spoil(file, segmentsIn(t, folder)[0])
		noticed, log := written(t, in, `[word="boek"]`)
		if !strings.Contains(log, test.says) {
			t.Errorf("want %q in\n%s", test.says, log)
		}
		must(t, new(stages.Job).Index(t.Context(), in))
		mended, log := written(t, in, `[word="boek"]`)
		if !strings.Contains(log, "read from the index") || strings.Contains(log, "up to date") {
			t.Errorf("%s is not mended:\n%s", test.says, log)
		}
		must(t, os.RemoveAll(filepath.Join(folder, indexFolder)))
		if want, _ := written(t, in, `[word="boek"]`); noticed != want || mended != want {
			t.Errorf("%s: other matches than without an index", test.says)
		}
	}
}

func TestNoDamageToAnIndexChangesAnAnswer(t *testing.T) {
	folder := t.TempDir()
	in, job := stages.Input{Paths: []string{store(t, filepath.Join(folder, "a.export"), randomCorpus(rand.New(rand.NewPCG(1, 2)), 150))}}, new(stages.Job)
	must(t, job.Index(t.Context(), in))
	c, sentences := open(t, job, in)
	q, err := query.Compile(`[cat="NP"] > [word="boek" & lemma="de"]`, query.Options{})
	must(t, err)
	want, segment := plainAnswer(t, sentences, q), segmentsIn(t, folder)[0]
	data, err := os.ReadFile(segment)
	must(t, err)
	for at := 0; at < len(data); at += len(data) / 60 {
		data[at]++
		must(t, os.WriteFile(segment, data, 0o666))
		if data[at]--; !answerOf(t, c, q).equals(want) || len(want.Matches) == 0 {
			t.Fatalf("byte %d of %d changes the answer", at, len(data))
		}
	}
}

func TestALargeFileIsSharedOutAndItsIndexResumes(t *testing.T) {
	// Long comments fill a row group with few words.
	rng, job := rand.New(rand.NewPCG(3, 4)), &stages.Job{Workers: 3}
	sentences := randomCorpus(rng, 3000)
	for _, s := range sentences {
		s.Comment = strconv.FormatUint(rng.Uint64(), 36) + strings.Repeat("x", 20_000)
	}
	q, err := query.Compile(`[cat="NP"] > [word="boek"]`, query.Options{})
	must(t, err)
	folder := t.TempDir()
	in := stages.Input{Paths: []string{store(t, filepath.Join(folder, "a.parquet"), sentences)}}
	c, sentences := open(t, job, in)
	want := plainAnswer(t, sentences, q)
	expect := func(when string, isIndexed bool) {
		t.Helper()
		if got := answerOf(t, c, q); !got.equals(want) || c.IsIndexed() != isIndexed {
			t.Errorf("%s, indexed %v:\ngot  %v\nwant %v", when, c.IsIndexed(), got, want)
		}
	}
	expect("at first", false)
	must(t, c.Index(t.Context()))
	segments := segmentsIn(t, folder)
	if len(segments) != 3 {
		t.Fatalf("got %d segments, want one for each of 3 row groups", len(segments))
	}
	for _, lost := range segments {
		must(t, os.Remove(lost))
		expect("with a segment missing", false)
		must(t, c.Index(t.Context()))
		expect("after the resume", true)
	}
}

func TestBadSentencesAreSkippedOnlyIfAskedWithAnIndexToo(t *testing.T) {
	// It is large enough to be read ahead of the workers.
	in, job := inputOf(t, "a.discbracket", numbered(4000)+"(ROOT (S (X 0=a) (X 0=b)))\n"+numbered(4000)), stages.Job{Workers: 2}
	lenient := in
	lenient.SkipBad = true
	want, _ := written(t, lenient, `[word="7"]`)
	if err := job.Index(t.Context(), in); err == nil {
		t.Error("a bad sentence was indexed")
	}
	must(t, job.Index(t.Context(), lenient))
	if got, log := written(t, lenient, `[word="7"]`); got != want || !strings.Contains(log, "read from the index") || !strings.Contains(log, "bad input was skipped") {
		t.Errorf("got %s\nwant %s\n%s", got, want, log)
	}
	if err := job.Search(t.Context(), in, stages.Output{}, stages.SearchOptions{Query: stages.Query{Text: "none"}}); err == nil || !strings.Contains(err.Error(), ":4001") {
		t.Errorf("got %v", err)
	}
}

func TestAnIndexGrowsWithItsDataSet(t *testing.T) {
	var job stages.Job
	set := stages.Output{Path: t.TempDir() + "/set/", Add: true}
	must(t, job.Convert(t.Context(), inputOf(t, "a.discbracket", numbered(20)), set))
	in := stages.Input{Paths: []string{set.Path}}
	must(t, job.Index(t.Context(), in))
	first := segmentsIn(t, set.Path)
	must(t, job.Convert(t.Context(), inputOf(t, "b.discbracket", numbered(9)), set))
	c, _ := open(t, &job, in)
	rows, _ := written(t, in, `[word="7"]`)
	if now := segmentsIn(t, set.Path); !c.IsIndexed() || len(now) != 2 || !slices.Contains(now, first[0]) || strings.Count(rows, "\n") != 2 {
		t.Errorf("indexed %v, in %q, with\n%s", c.IsIndexed(), now, rows)
	}
}

// The fixture is never made again. As a copy, it has other times than when it was indexed.
func TestAnIndexOfTheFirstVersionIsUsed(t *testing.T) {
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS("testdata/index-v1")))
	in := stages.Input{Paths: []string{folder}}
	const text = `[cat="NP" & confidence>0.5] > [lemma="boek"] | [] >~su [Case="Dat"]`
	got, log := written(t, in, text)
	must(t, os.RemoveAll(filepath.Join(folder, indexFolder)))
	if want, _ := written(t, in, text); got != want || want == "" || !strings.Contains(log, "read from the index") || strings.Contains(log, "up to date") {
		t.Errorf("got %.300s\nwant %.300s\n%s", got, want, log)
	}
}
