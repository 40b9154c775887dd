package main

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/stages"
)

func metadataOf(t *testing.T, path string) map[string]string {
	t.Helper()
	info, err := table.Describe(path)
	if err != nil {
		t.Fatal(err)
	}
	return info.Metadata
}

// In these, the oracles' head rules take the last noun or the full verb, which hides the gap.
var headedTrees = []string{
	"Es/PPER/PH/501 ist/VAFIN/HD/502 klar/ADJD/PD/502 dass/KOUS/CP/500 regnet/VVFIN/HD/500 #500/S/RE/501 #501/NP/SB/502 #502/S/--/0",
	"Hoffnung/NN/NK/501 hat/VAFIN/HD/502 er/PPER/SB/502 zu/PTKZU/PM/500 siegen/VVINF/HD/500 #500/VP/OC/501 #501/NP/OA/502 #502/S/--/0",
}

// namedCounts returns what each named query counts, or its refusal.
func namedCounts(t *testing.T, path string) map[string]string {
	t.Helper()
	all, err := stages.NamedQueries(stages.Query{})
	if err != nil {
		t.Fatal(err)
	}
	counts := map[string]string{}
	for _, named := range all {
		stdout, _, status := crossbranch(t, "search", "@"+named.Name, path, "--count", "--by", "order", "--to", "csv")
		counts[named.Name] = fmt.Sprint(status, stdout)
	}
	return counts
}

func checkSameCounts(t *testing.T, original string, extensions ...string) {
	t.Helper()
	want := namedCounts(t, original)
	for _, extension := range extensions {
		path := t.TempDir() + "/trees." + extension
		mustRun(t, "convert", original, "-o", path, "--to", extension)
		if got := namedCounts(t, path); !maps.Equal(got, want) {
			t.Errorf("%s as %s: got\n%v\nwant\n%v", original, extension, got, want)
		}
	}
}

var wholeFormats = []string{"export", "tigerxml", "parquet", "arrow", "jsonl", "tsv", "csv", "xlsx"}

func TestNamedQueriesCountTheSameInEveryFormat(t *testing.T) {
	german := searchTreebank(t, slices.Concat(germanTrees, headedTrees)...)
	if stdout, _ := mustRun(t, "search", "@extraposed-complement", german, "--count", "--to", "csv"); !strings.Contains(stdout, "\n3,3,") {
		t.Errorf("by the wrong heads: %s", stdout)
	}
	for _, test := range []struct {
		gold, model string
		more        []string
	}{
		{german, "de", nil},
		{searchTreebank(t, dutchTrees...), "nl", []string{"alpino"}},
		{writeFile(t, "en.discbracket", englishTrees), "en", []string{"discbracket"}},
	} {
		parsed := filepath.Join(t.TempDir(), "parsed.parquet")
		mustRun(t, "parse", test.gold, "-m", test.model, "-o", parsed)
		checkSameCounts(t, test.gold, slices.Concat(wholeFormats, test.more)...)
		checkSameCounts(t, parsed, slices.Concat(wholeFormats, test.more)...)
	}
}

func TestNamedQueriesCountTheSameInEveryFormatOfRealTreebanks(t *testing.T) {
	for model, name := range map[string]string{"de": "pcc/xml", "nl": "alpino/full/dev.export.gz"} {
		gold, parsed := testkit.Shared(t, name), filepath.Join(t.TempDir(), "parsed.parquet")
		// Shares' intervals go by documents, and an export file is one. So the parser reads one too.
		whole := filepath.Join(t.TempDir(), "gold.export")
		mustRun(t, "convert", gold, "-o", whole)
		mustRun(t, "parse", whole, "-m", model, "--retag", "-o", parsed)
		checkSameCounts(t, gold, "parquet")
		checkSameCounts(t, parsed, "export")
	}
}

func TestWhatIsMadeOfParsesKeepsTheirProvenance(t *testing.T) {
	dir, text := t.TempDir(), writeFile(t, "in.tok", tokenised(1, 5))
	parsed, other := dir+"/parsed.parquet", dir+"/other.parquet"
	mustRun(t, "parse", text, "-o", parsed)
	want, last := metadataOf(t, parsed), parsed
	for i, args := range [][]string{{"convert"}, {"search", "[T]", "--sentences"}, {"search", "[T]", "--sample", "2", "--sentences"}, {"convert"}, {"search", "[T]", "--count"}} {
		next := fmt.Sprintf("%s/%d.%s", dir, i, []string{"arrow", "parquet"}[i%2])
		mustRun(t, append(args, last, "-o", next)...)
		for _, key := range []string{"model", "model_hash", "lang", "heads", "beam"} {
			if got := metadataOf(t, next)[key]; got != want[key] || got == "" {
				t.Errorf("after %q, %s is %q, want %q", args, key, got, want[key])
			}
		}
		last = next
	}
	mustRun(t, "parse", parsed, "-m", "de", "--given", "phrases", "-o", other)
	mustRun(t, "convert", parsed, other, "-o", dir+"/both.parquet")
	if got := metadataOf(t, dir+"/both.parquet"); got["model"] != "nl,de" || got["given"] != "unknown,phrases" {
		t.Errorf("two tables together have %v", got)
	}
}

func TestParseTakesTheFirstSentencesOrASample(t *testing.T) {
	a, b := writeFile(t, "a.tok", tokenised(1, 30)), writeFile(t, "b.tok", tokenised(2, 30))
	parse := func(flags ...string) []string {
		stdout, _ := mustRun(t, append([]string{"parse", a, b, "-m", "nl", "--to", "jsonl", "--columns", "source,sentence,words"}, flags...)...)
		return slices.Collect(strings.Lines(stdout))
	}
	all, sample := parse(), parse("--sample", "20")
	sameRows(t, parse("--limit", "35"), all[:35])
	sameRows(t, sample, slices.DeleteFunc(slices.Clone(all), func(row string) bool { return !slices.Contains(sample, row) }))
	sameRows(t, slices.Concat(parse("--sample", "20", "--shard", "0/2"), parse("--sample", "20", "--shard", "1/2")), sample)
	if len(sample) != 20 || slices.Equal(sample, all[:20]) || slices.Equal(sample, parse("--sample", "20", "--seed", "2")) {
		t.Errorf("the sample is %v", sample)
	}
}

func TestADataSetGrows(t *testing.T) {
	t.Chdir(t.TempDir())
	write := func(name string, seed uint64) {
		path, _ := filepath.Abs(name)
		writeFile(t, path, tokenised(seed, 70))
	}
	write("in/b.tok", 1)
	mustRun(t, "parse", "in", "-m", "de", "-o", "out/")
	before := rowsOf(t, "out")
	write("in/a.tok", 2)
	write("in/c.tok", 3)
	mustFail(t, exitFailed, "--add", "parse", "in", "-m", "de", "-o", "out/")
	mustFail(t, exitFailed, "beam was", "parse", "in", "-o", "out/", "--add", "--beam", "3")
	mustRun(t, "parse", "in", "-o", "out/", "--add", "--shard", "1/2")
	mustFail(t, exitFailed, "unfinished", "convert", "out")
	mustFail(t, exitFailed, "with --add that left it so", "parse", "in/b.tok", "-m", "de", "-o", "out/")
	mustRun(t, "parse", "in", "-o", "out/", "--add", "--shard", "0/2")
	absolute, _ := filepath.Abs("in")
	if _, log := mustRun(t, "parse", absolute, "-o", "out/", "--add"); !strings.Contains(log, "has all these inputs") {
		t.Errorf("another spelling is taken for new: %s", log)
	}
	mustRun(t, "parse", "in/b.tok", "in/a.tok", "in/c.tok", "-m", "de", "-o", "whole.parquet")
	sameRows(t, rowsOf(t, "out")[:len(before)], before)
	sameRows(t, rowsOf(t, "out"), rowsOf(t, "whole.parquet"))

	write("in/a.tok", 4)
	mustFail(t, exitFailed, "in a file of its own", "parse", "in", "-o", "out/", "--add")
	mustRun(t, "parse", "in/b.tok", "-m", "de", "-o", "out/", "--overwrite")
	sameRows(t, rowsOf(t, "out"), before)
}

func TestAnAdditionGetsTheColumnsOfItsDataSet(t *testing.T) {
	out := newFolder(t)
	mustRun(t, "parse", writeFile(t, "a.vrt", "<doc year=\"1\" source=\"x\">\n<s>\nja\n</s>\n</doc>\n"), "-o", out)
	mustRun(t, "parse", writeFile(t, "b.vrt", "<doc source=\"y\" genre=\"z\">\n<s>\nnee\n</s>\n</doc>\n"), "-o", out, "--add")
	first, _ := table.Describe(out + "part-00000-000000.parquet")
	added, _ := table.Describe(out + "part-00001-000000.parquet")
	if !slices.Equal(first.Columns, added.Columns) || !strings.Contains(rowsOf(t, out)[1], `"doc_source":"y"`) {
		t.Errorf("the parts have %v and %v", first.Columns, added.Columns)
	}
}

func TestVariantsComeWithTheirPredictorsAndShares(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	for want, args := range map[string][]string{
		"id,variant,noun,length,crossed 1,extraposed,man,2,1 7,in-situ,mannen,2,0":            {"--columns", "id,variant,noun,length,crossed"},
		"clause_length,distance_host_clause,far 2,1,>=1 2,0,<1":                               {"--columns", "clause.length,distance(host,clause),far=crossed:1"},
		"per_million,share,share_low,share_high extraposed,1,1,36,27777.78,0.5,0.0945,0.9055": {"--count"},
		"1,in-situ,0,0,7,0.0,0.0,0.0,0.7935":                                                  {"--count", "--by", "id"},
		"context_before,context_after ,Daar heeft ze naar gezocht Brood zal ik eten,":         {"--context", "1", "--columns", "context_before,context_after"},
		"context_before Kans is er dat regent Brood zal ik eten":                              {"--context", "2", "--max-length", "4", "--columns", "context_before"},
	} {
		got, _ := mustRun(t, append([]string{"search", "@relative-placement", trees, "--to", "csv"}, args...)...)
		if got = strings.Join(strings.Fields(got), " "); !strings.Contains(got, want) {
			t.Errorf("%q: got\n%s\nwant\n%s", args, got, want)
		}
	}
	mustFail(t, exitUsage, "has no node", "search", "@relative-placement", trees, "--columns", "crossed(a,b)")
}

func TestMorphologyIsAColumnInEachScheme(t *testing.T) {
	const german = `#BOS 1
Mit	APPR	--	AC	501
Leuten	NN	%s	NK	501
sprach	VVFIN	--	HD	502
er	PPER	--	SB	502
die	PRELS	--	SB	500
sangen	VVFIN	--	HD	500
#500	S	--	RC	501
#501	PP	--	MO	502
#502	S	--	--	0
#EOS 1
`
	for _, morph := range []string{"Dat.Pl.*", "Case=Dat|Number=Plur"} {
		trees := filepath.Join(t.TempDir(), "de.parquet")
		mustRun(t, "convert", writeFile(t, "de.export", fmt.Sprintf(german, morph)), "-o", trees)
		got, _ := mustRun(t, "search", "@relative-placement", trees, "--count", "--to", "csv", "--by", "host.pos,noun,noun(host).Case,n=noun(host).Number")
		if !strings.HasPrefix(got, "host_pos,noun,noun_host_Case,n,variant,") || !strings.Contains(got, "APPR,Leuten,Dat,Plur,extraposed,1,") {
			t.Errorf("with %s, got\n%s", morph, got)
		}
		mustFail(t, exitUsage, "cannot follow", "search", "@relative-placement", trees, "--columns", "crossed(host,clause).Case")
	}
}

func TestSmallFilesAreReadInAnyEncoding(t *testing.T) {
	trees, out := searchTreebank(t, dutchTrees...), newFolder(t)
	// Each has a fault that shows only once the file is understood.
	for _, test := range []struct {
		text, want string
		args       []string
	}{
		{"größe = 1", "expected", []string{"search", "[]", trees, "--macros"}},
		{"[mine]\nabout = 'ß'", "mine must be a table", []string{"search", "@mine", trees, "--queries"}},
		{"NP sideways N", "is not a direction", []string{"convert", trees, "--heads"}},
		{"CUTOFF_LEN many", "takes one whole number", []string{"eval", trees, trees}},
		{"colour = 'weiß'", "no setting colour", []string{"train", trees, "--dev", trees, "-o", out + "m", "-c"}},
		{"version = 99", "has version 99", []string{"experiment", "-o", out}},
	} {
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(test.text+"\n", "\n", "\r\n"))
		if _, log, _ := crossbranch(t, append(test.args, writeFile(t, "small.txt", wide))...); !strings.Contains(log, test.want) {
			t.Errorf("%q does not say %q: %s", test.args, test.want, log)
		}
	}
}
