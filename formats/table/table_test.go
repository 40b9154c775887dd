package table

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/formats/table/internal/cell"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

var registry = formats.Registry{Parquet, Arrow, ArrowStream, JSONL, TSV}

func write(t testing.TB, format formats.Format, options formats.WriteOptions, sentences ...*tree.Sentence) string {
	t.Helper()
	var data bytes.Buffer
	w, err := format.NewWriter(&data, options)
	for i := 0; i < len(sentences) && err == nil; i++ {
		err = w.Write(sentences[i])
	}
	if err == nil {
		err = w.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func open(t testing.TB, data string, options formats.ReadOptions) *formats.Input {
	t.Helper()
	in, err := formats.NewInput(strings.NewReader(data), "in", options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = in.Close() })
	return in
}

func read(t testing.TB, data string, options formats.ReadOptions) []*tree.Sentence {
	t.Helper()
	return testkit.Collect(t, registry.Read(open(t, data, options)))
}

func load(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// parsed returns a sentence that fills every column.
func parsed() *tree.Sentence {
	s := testkit.Sentence("Darüber/PROAV wird/VAFIN gelacht/VVPP", "(ROOT (S* (VP 0 2*) 1*))")
	s.Source, s.Number, s.ID, s.DocID, s.Comment, s.Text = "news.txt", 4, "s5", "d1", "checked", "Darüber wird\ngelacht"
	s.Fields = []tree.Field{{Name: "genre", Value: "blog"}}
	for i, span := range [][2]int64{{10, 17}, {18, 22}, {23, 30}} {
		s.Words[i].Start, s.Words[i].End = span[0], span[1]
	}
	s.Words[1].Lemma, s.Words[1].Morph = "werden", "3.Sg"
	clause := s.Root.Children[0]
	phrase, verb := clause.Children[0], clause.Children[1]
	phrase.Function, phrase.Confidence, verb.Function = "OC", 0.75, "HD"
	verb.Secondary = []tree.Edge{{Function: "HD", Parent: phrase}}
	phrase.Secondary = []tree.Edge{{Function: "X", Parent: s.Root}}
	flat := testkit.Sentence("a/A b/B c/C", "(ROOT 0 1 2)").Root
	s.Parse = &tree.Parse{LogProb: -1, Status: tree.StatusBudget, Alternatives: []tree.Alternative{{Root: flat, LogProb: -2.5}}}
	return s
}

func TestEveryColumn(t *testing.T) {
	const want = `{"source":"news.txt","sentence":4,"id":"s5","doc_id":"d1","length":3,` +
		`"words":["Darüber","wird","gelacht"],"tags":["PROAV","VAFIN","VVPP"],` +
		`"tree":"(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=gelacht)) (VAFIN 1=wird)))","constituents":[` +
		`{"label":"ROOT","function":null,"parent":null,"head":1,"positions":[0,1,2],"fan_out":1,"confidence":null},` +
		`{"label":"S","function":null,"parent":0,"head":1,"positions":[0,1,2],"fan_out":1,"confidence":null},` +
		`{"label":"VP","function":"OC","parent":1,"head":2,"positions":[0,2],"fan_out":2,"confidence":0.75}],` +
		`"log_prob":-1.0,"swaps":1,"gap_degree":1,"status":"budget",` +
		`"alternatives":[{"tree":"(ROOT (PROAV 0=Darüber) (VAFIN 1=wird) (VVPP 2=gelacht))","log_prob":-2.5}],` +
		`"text":"Darüber wird\ngelacht","starts":[10,18,23],"ends":[17,22,30],` +
		`"lemmas":[null,"werden",null],"morphs":[null,"3.Sg",null],"functions":[null,"HD",null],"secondary_edges":[` +
		`{"word":1,"constituent":null,"parent":2,"function":"HD"},{"word":null,"constituent":2,"parent":0,"function":"X"}],` +
		`"comment":"checked","attributes":null,"genre":"blog","normal_forms":null}` + "\n"
	if got := readtest.Write(t, JSONL, parsed()); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
	for _, format := range registry {
		if got := read(t, readtest.Write(t, format, parsed()), formats.ReadOptions{})[0]; !reflect.DeepEqual(got, parsed()) {
			t.Errorf("%s: read back %+v", format.Name, got)
		}
	}
}

// The stored files are never written again: they stand for what users have.
func TestSchemaVersion1StaysReadable(t *testing.T) {
	for _, name := range []string{"version1.parquet", "version1.arrow", "version1.arrows"} {
		if got := read(t, load(t, name), formats.ReadOptions{}); len(got) != 1 || !reflect.DeepEqual(got[0], parsed()) {
			t.Errorf("%s: got %+v", name, got)
		}
		info, err := Describe(filepath.Join("testdata", name))
		want := map[string]string{"table": "sentences", "schema_version": "1", "beam": "16"}
		if err != nil || info.Rows != 1 || len(info.Columns) != 24 || !reflect.DeepEqual(info.Metadata, want) {
			t.Errorf("%s: got %+v, %v", name, info, err)
		}
	}
}

func TestNewerVersionIsRefused(t *testing.T) {
	for _, s := range []store{parquetStore, arrowStore, arrowStreamStore} {
		var data bytes.Buffer
		metadata := map[string]string{nameKey: "sentences", versionKey: "999"}
		w, err := s.create(&data, []cell.Column{cell.Of("tree", cell.String)}, formats.WriteOptions{Metadata: metadata})
		if err != nil || w.Close() != nil {
			t.Fatal(err)
		}
		readtest.Text(t, s.format(), "in", data.String()).WantError(t, "schema version 999", false)
	}
}

func randomSentences(count int) (sentences []*tree.Sentence, words int) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range count {
		s := testkit.AwkwardSentence(rng, 1+rng.IntN(30))
		s.Source, s.Number = "in", int64(i)
		sentences, words = append(sentences, s), words+len(s.Words)
	}
	return sentences, words
}

func TestManyPagesAndBatchesKeepTreesAndHeads(t *testing.T) {
	sentences, _ := randomSentences(2000)
	for i := range 60 {
		sentences[i*30].Comment = strings.Repeat("x", 1<<20) // past one row group
	}
	for _, format := range []formats.Format{Parquet, Arrow} {
		for i, got := range readtest.Text(t, format, "in", readtest.Write(t, format, sentences...)).Want(t, len(sentences)) {
			if !reflect.DeepEqual(got, sentences[i]) {
				t.Fatalf("%s: sentence %d differs", format.Name, i)
			}
		}
	}
}

// Spark skips the pages whose bounds rule out a filter's value, so wrong bounds
// lose rows. The library writes empty ones for a column told to have none.
func TestParquetPageBoundsAreTrue(t *testing.T) {
	data := readtest.Write(t, Parquet, parsed())
	file, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	for i, chunk := range file.RowGroups()[0].ColumnChunks() {
		index, err := chunk.ColumnIndex()
		if err != nil {
			t.Fatal(err)
		}
		if chunk.Type().Kind() == parquet.ByteArray && !index.NullPage(0) && len(index.MaxValue(0).ByteArray()) == 0 {
			t.Errorf("%v has an empty upper bound", file.Schema().Columns()[i])
		}
	}
}

func TestTrimmedColumns(t *testing.T) {
	for _, format := range registry {
		for _, columns := range [][]string{{"tree", "id"}, {"words", "constituents"}, {"genre", "words", "tree"}} {
			data := write(t, format, formats.WriteOptions{Columns: columns}, parsed())
			in := open(t, data, formats.ReadOptions{})
			if names, err := Columns(in); !slices.Equal(names, columns) {
				t.Errorf("%s: got the columns %q, %v", format.Name, names, err)
			}
			got := testkit.Collect(t, registry.Read(in))[0]
			if shape := strings.ReplaceAll(testkit.Shape(got.Root), "*", ""); shape != "(ROOT (S (VP 0 2) 1))" || got.Words[2].Form != "gelacht" {
				t.Errorf("%s with %q: got %s", format.Name, columns, testkit.Describe(got))
			}
		}
		for _, columns := range [][]string{{"nonsense"}, {"id", "id"}} {
			if _, err := format.NewWriter(io.Discard, formats.WriteOptions{Columns: columns, Fields: []tree.Field{}}); err == nil {
				t.Errorf("%s: accepted the columns %q", format.Name, columns)
			}
		}
	}
}

func TestNoFieldIsLost(t *testing.T) {
	first, second := parsed(), parsed()
	first.Fields = []tree.Field{{Name: "ID", Value: "x"}, {Name: "year", Type: tree.IntField, Value: "2020"}}
	second.Fields = []tree.Field{{Name: "year", Value: "unknown"}, {Name: "new", Value: "y"}}
	got := write(t, JSONL, formats.WriteOptions{Columns: []string{"doc_doc_ID", "year", "attributes"}}, first, second)
	want := `{"doc_doc_ID":"x","year":2020,"attributes":null}` + "\n" +
		`{"doc_doc_ID":null,"year":null,"attributes":[{"name":"year","value":"unknown"},{"name":"new","value":"y"}]}` + "\n"
	if got != want {
		t.Errorf("got\n%s", got)
	}
}

// Each sentence must arrive before the next is written, or the test hangs.
func TestStreamsGoBatchByBatch(t *testing.T) {
	for _, format := range []formats.Format{Arrow, JSONL, TSV} {
		r, pipe := io.Pipe()
		arrived, failure := make(chan bool), make(chan error, 1)
		go func() {
			w, _ := format.NewWriter(pipe, formats.WriteOptions{Stream: true})
			var err error
			for range 3 {
				err = errors.Join(err, w.Write(parsed()), w.(formats.Flusher).Flush())
				<-arrived
			}
			failure <- errors.Join(err, w.Close(), pipe.Close())
		}()
		options := formats.ReadOptions{}
		if !format.Binary {
			options.From = format.Name
		}
		in, _ := formats.NewInput(r, "-", options)
		for _, err := range registry.Read(in) {
			if err != nil {
				t.Fatal(err)
			}
			arrived <- true
		}
		if err := <-failure; err != nil {
			t.Error(err)
		}
	}
}

func TestJoinedStreamsAreRefused(t *testing.T) {
	data := readtest.Write(t, ArrowStream, parsed())
	readtest.Text(t, Arrow, "in", data+data).WantError(t, "cannot be joined", false)
}

// A wrong count or size anywhere must not be taken for memory to allocate.
func TestHugeSizesAreNotAllocated(t *testing.T) {
	const thriftList, thriftNumber, littleEndian = "\xfc\xfe\xff\xff\xff\x07", "\xfe\xff\xff\xff\x07", "\xff\xff\xff\x3f"
	allocated := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	for _, c := range []struct {
		name, huge string
		from, to   int
		step       int
	}{
		{"documents.parquet", thriftNumber, 4, 500, 1},
		{"documents.parquet", thriftList, 1000, 3000, 5},
		{"documents-polars.arrows", littleEndian, 8, 3000, 4},
	} {
		data, refused := load(t, c.name), 0
		for at := c.from; at < min(c.to, len(data)-len(c.huge)); at += c.step {
			damaged := data[:at] + c.huge + data[at+len(c.huge):]
			in := open(t, damaged, documentOptions)
			in.Random = io.NewSectionReader(strings.NewReader(damaged), 0, int64(len(damaged)))
			metrics.Read(allocated)
			before := allocated[0].Value.Uint64()
			for _, err := range registry.Read(in) {
				if err != nil {
					refused++
					break
				}
			}
			if metrics.Read(allocated); allocated[0].Value.Uint64()-before > 200<<20 {
				t.Fatalf("%s, damaged at byte %d: allocated %d bytes", c.name, at, allocated[0].Value.Uint64()-before)
			}
		}
		if refused == 0 {
			t.Errorf("%s: no damage was noticed", c.name)
		}
	}
}

func TestBadRowsAreSkipped(t *testing.T) {
	const root = `{"words":["a","b"],"constituents":[{"label":"ROOT"},`
	for line, cause := range map[string]string{
		`{"words":["a"`:                     "is not JSON",
		`[1]`:                               "not a JSON object",
		`{"words":"a"}`:                     "column words: has a string where a list should be",
		`{"words":[]}`:                      "no words",
		`{"words":["a"],"tags":["A","B"]}`:  "column tags: has 2 elements for 1 words",
		`{"id":"x","tree":"(S"}`:            "sentence x: column tree",
		root + `{"label":"A","parent":1}]}`: "does not come before it",
		root + `{"label":"A","parent":0}]}`: "no positions",

		root + `{"label":"A","parent":0,"positions":[2]}]}`:                   "has position 2",
		`{"tree":"(N 0=a)","secondary_edges":[{"word":0,"parent":1}]}`:        "leads out of the tree",
		`{"tree":"(N 0=a)","log_prob":0,"alternatives":[{"tree":"(N 0=b)"}]}`: "other words",
	} {
		result := readtest.Text(t, JSONL, "in", `{"words":["a"]}`+"\n"+line+"\n"+`{"words":["b"]}`)
		result.WantError(t, cause, true)
		result.WantError(t, "in:2: ", true)
		if len(result.Sentences) != 2 {
			t.Errorf("%s: the other rows are not read", line)
		}
	}
}

func fuzz(f *testing.F, format formats.Format, fixtures ...string) {
	f.Add(readtest.Write(f, format, parsed()))
	for _, name := range fixtures {
		f.Add(load(f, name))
	}
	f.Fuzz(func(t *testing.T, data string) {
		for _, options := range []formats.ReadOptions{{}, documentOptions} {
			options.From = format.Name
			in, err := formats.NewInput(strings.NewReader(data), "in", options)
			if err != nil {
				return
			}
			if format.Binary { // to spare a temporary file
				in.Random = io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
			}
			rows := 0
			for s, err := range (formats.Registry{format}).Read(in) {
				if rows++; rows > 1000 {
					break // a few bytes can rightly stand for any number of rows
				}
				if err == nil {
					readtest.Write(t, JSONL, s)
				}
			}
		}
	})
}

func FuzzParquet(f *testing.F) {
	fuzz(f, Parquet, "documents.parquet", "types.parquet", "fastparquet-lz4.parquet")
}
func FuzzArrow(f *testing.F) {
	fuzz(f, Arrow, "documents.arrow", "documents-polars.arrows", "version1.arrows")
}
func FuzzJSONL(f *testing.F) { fuzz(f, JSONL, "documents.jsonl") }
func FuzzTSV(f *testing.F)   { fuzz(f, TSV) }
