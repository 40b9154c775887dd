package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/formats/table"
)

// searchTreebank writes export from lines of "word/tag/function/parent …" and
// "#500/label/function/parent …", a sentence each. A further pair is a secondary edge.
func searchTreebank(t *testing.T, sentences ...string) string {
	var export strings.Builder
	for i, sentence := range sentences {
		fmt.Fprintf(&export, "#BOS %d\n", i+1)
		for node := range strings.FieldsSeq(sentence) {
			parts := strings.Split(node, "/")
			lemma := strings.ToLower(parts[0])
			if node[0] == '#' {
				lemma = "--"
			}
			fmt.Fprintln(&export, strings.Join(slices.Concat([]string{parts[0], lemma, parts[1], "--"}, parts[2:]), "\t"))
		}
		fmt.Fprintf(&export, "#EOS %d\n", i+1)
	}
	return writeFile(t, "trees.export", "#FORMAT 4\n"+export.String())
}

var (
	dutchTrees = []string{
		"Ik/vnw/su/502 heb/ww/hd/502 een/lid/det/501 man/n/hd/501 gezien/ww/hd/503 die/vnw/rhd/500 slaapt/ww/body/500 #500/REL/mod/501 #501/NP/obj1/503 #502/SMAIN/--/0 #503/PPART/vc/502",
		"Daar/vnw/obj1/500 heeft/ww/hd/502 ze/vnw/su/502/su/501 naar/vz/hd/500 gezocht/ww/hd/501 #500/PP/pc/501 #501/PPART/vc/502 #502/SMAIN/--/0",
		"Wie/vnw/whd/504/su/501 denk/ww/hd/503 je/vnw/su/503 dat/vg/cmp/502 gebeld/ww/hd/500 heeft/ww/hd/501 #500/PPART/vc/501 #501/SSUB/body/502 #502/CP/vc/503 #503/SV1/body/504 #504/WHQ/--/0",
		"Hoop/n/hd/501 heeft/ww/hd/502 hij/vnw/su/502 op/vz/hd/500 succes/n/obj1/500 #500/PP/mod/501 #501/NP/obj1/502 #502/SMAIN/--/0",
		"Kans/n/hd/501 is/ww/hd/502 er/vnw/mod/502 dat/vg/cmp/500 regent/ww/body/500 #500/CP/vc/501 #501/NP/su/502 #502/SMAIN/--/0",
		"Brood/n/obj1/500 zal/ww/hd/501 ik/vnw/su/501 eten/ww/hd/500 #500/INF/vc/501 #501/SMAIN/--/0",
		// A comma alone makes no gap.
		"mannen/n/hd/501 ,/let/--/0 die/vnw/rhd/500 slapen/ww/body/500 #500/REL/mod/501 #501/NP/--/0",
	}
	germanTrees = []string{
		"Leute/NN/NK/501 kamen/VVFIN/HD/502 die/PRELS/SB/500 sangen/VVFIN/HD/500 #500/S/RC/501 #501/NP/SB/502 #502/S/--/0",
		"Da/ADV/NK/500 kann/VMFIN/HD/501 ich/PPER/SB/501 nichts/PIS/OA/501 für/APPR/AC/500 #500/PP/OP/501 #501/S/--/0",
		"Wen/PWS/OA/501 glaubst/VVFIN/HD/502 du/PPER/SB/502 dass/KOUS/CP/500 er/PPER/SB/500 gesehen/VVPP/HD/501 hat/VAFIN/HD/500 #500/S/OC/502 #501/VP/OC/500 #502/S/--/0",
		"Hoffnung/NN/NK/501 hat/VAFIN/HD/502 er/PPER/SB/502 auf/APPR/AC/500 Erfolg/NN/NK/500 #500/PP/MNR/501 #501/NP/OA/502 #502/S/--/0",
		"Hoffnung/NN/NK/501 besteht/VVFIN/HD/502 dass/KOUS/CP/500 regnet/VVFIN/HD/500 #500/S/OC/501 #501/NP/SB/502 #502/S/--/0",
		"Brot/NN/OA/500 will/VMFIN/HD/501 ich/PPER/SB/501 essen/VVINF/HD/500 #500/VP/OC/501 #501/S/--/0",
		"Ich/PPER/SB/501 will/VMFIN/HD/501 essen/VVINF/HD/500 #500/VP/OC/501 #501/S/--/0",
	}
)

const englishTrees = `(ROOT (S (NP (NP (NNS 0=Men)) (SBAR (WHNP (WP 2=who)) (S (VP (VBD 3=sang))))) (VP (VBD 1=came))))
(ROOT (S (VP (VB 0=Go))))
(ROOT (SBARQ (SQ (VBP 1=do) (NP (PRP 2=you)) (VP (VB 3=think) (SBAR (S (WHNP (WP 0=Who)) (VP (VBD 4=called))))))))
(ROOT (S (NP (NP (NNS 0=Reviews)) (PP (IN 2=of) (NP (PRP 3=it)))) (VP (VBD 1=came))))
(ROOT (S (NP (NP (NN 0=Hope)) (SBAR (IN 2=that) (S (NP (PRP 3=it)) (VP (VBZ 4=rains))))) (VP (VBZ 1=remains))))
(ROOT (S (VP (NP (NN 0=Bread)) (VBP 2=eat)) (NP (PRP 1=I))))
`

func TestEachNamedQueryFindsItsConstructionAndNoOther(t *testing.T) {
	corpora := []string{searchTreebank(t, dutchTrees...), searchTreebank(t, germanTrees...), writeFile(t, "en.discbracket", englishTrees)}
	listed, _ := mustRun(t, "search", "--list")
	wanted := map[string][]string{
		"@extraposed-relative": {"1", "1", "1"}, "@split-pronominal-adverb": {"2", "2"}, "@long-wh": {"3", "3", "3"},
		"@verb-cluster": {"3", "3"}, "@extraposed-pp": {"4", "4", "4"}, "@extraposed-complement": {"5", "5", "5"},
		"@vp-fronting": {"6", "3 6", "6"}, "@relative-placement": {"1 7", "1", "1"}, "@pp-placement": {"4", "4", "4"},
		"@complement-placement": {"5", "5", "5"},
	}
	if strings.Count(listed, "@") != len(wanted) {
		t.Errorf("the list is\n%s", listed)
	}
	for name, ids := range wanted {
		for i, want := range ids {
			got, _ := mustRun(t, "search", name, corpora[i], "--to", "tsv", "--columns", "id")
			if got = strings.Join(strings.Fields(got)[1:], " "); got != want {
				t.Errorf("%s finds %q in corpus %d, want %q", name, got, i, want)
			}
		}
	}
	mustFail(t, exitUsage, "no version for the scheme penn", "search", "@verb-cluster", corpora[2])
	mustFail(t, exitUsage, "--scheme chooses", "search", "@long-wh", writeFile(t, "odd.discbracket", "(ROOT (A (foo 0=a)))\n"))
}

func TestSearchWritesEachView(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	for want, args := range map[string][]string{
		"1 Ik heb [een man]host gezien [die slaapt]clause":                      {"@extraposed-relative"},
		"2 [Daar] heeft ze [naar] gezocht":                                      {`//node[@rel="pc"]`},
		"[PP]":                                                                  {`//node[@rel="pc"]`, "--draw"},
		"(ROOT (SMAIN (PPART (PP (vnw 0=Daar)":                                  {`[] >pc []`, "--to", "discbracket"},
		`"length":5,"words":["Daar"`:                                            {`[] >pc []`, "--to", "jsonl", "--sentences"},
		"matches sentences words per_million 8 6 36 222222.22":                  {`[cat=/.*P/]`, "--count"},
		"v1_lemma order matches sentences words per_million heeft v2 v1 1 1 36": {"@verb-cluster", "--count", "--by", "v1.lemma,order"},
		"id,matches,sentences,words,per_million 1,0,0,7,0.0 2,1,1,5,200000.0":   {"[] >pc []", "--count", "--by", "id", "--to", "csv"},
		`"id":"2","doc_id":null,"text":"Daar heeft ze naar gezocht","p_label":"PP","p_function":"pc","p_positions":[0,3],` +
			`"p_words":"Daar … naar","p_head":"naar","p_lemma":"naar","p_confidence":null}`: {`[] >pc #p`, "--to", "jsonl"},
	} {
		got, _ := mustRun(t, slices.Concat([]string{"search", args[0], trees}, args[1:])...)
		if got = strings.Join(strings.Fields(got), " "); !strings.Contains(got, want) {
			t.Errorf("%q: got\n%s\nwant\n%s", args, got, want)
		}
	}
	for _, name := range []string{"hits.xlsx", "hits.parquet", "hits.svg"} {
		args := []string{"search", "@extraposed-pp", trees, "-o", filepath.Join(t.TempDir(), name)}
		if name == "hits.svg" {
			args = append(args, "--draw")
		}
		mustRun(t, args...)
	}
}

// A table is read in part, and nothing may show which part.
func TestSearchFindsTheSameInATableAsInItsTreebank(t *testing.T) {
	trees, table := searchTreebank(t, dutchTrees...), filepath.Join(t.TempDir(), "trees.parquet")
	mustRun(t, "convert", trees, "-o", table)
	for _, text := range []string{
		`#n:[NT]`, `#n:[pos="ww"]`, `#n:[lemma=/d.*/]`, `[] >hd #n`, `[] >~su #n`, `#n >@h [word="naar"]`, `#n:[wordgaps>0]`, `#n:[PUNCT]`,
		`#n:[T & #f] .* [#f]`, `//node[not(@word or @cat)]`, `//node[count(@*) > 7]`, `//node[@rel="su"]`, `//node[@pt="n"]/..`,
		`//node[@word="man"]`, `//*[contains(., "man")]/node`, `//node[@*="man"]`,
	} {
		node := map[bool]string{true: "node", false: "n"}[text[0] == '/']
		for _, view := range [][]string{
			{}, {"--to", "jsonl"}, {"--count"}, {"--count", "--by", node + ".lemma"}, {"--count", "--by", node + ".words"},
			{"--count", "--by", node + ".wordgaps"}, {"--count", "--by", node + ".label," + node + ".function"},
		} {
			want, _ := mustRun(t, append([]string{"search", text, trees}, view...)...)
			if got, _ := mustRun(t, append([]string{"search", text, table}, view...)...); got != want {
				t.Errorf("%s %q: got\n%swant\n%s", text, view, got, want)
			}
		}
	}
}

func TestSearchCarriesAndCountsByKeptColumns(t *testing.T) {
	in := writeFile(t, "in.jsonl", `{"source":"a","sentence":0,"tree":"(ROOT (NP (n 0=x) (n 1=y)))","year":2001,"order":"=1"}
{"source":"a","sentence":1,"tree":"(ROOT (S (n 0=z)))","year":999,"order":"b"}
`)
	if got, _ := mustRun(t, "search", `[cat="NP"] > #w`, in, "--count", "--by", "year", "--to", "csv"); !strings.HasSuffix(strings.ReplaceAll(got, "\r", ""), "999,0,0,1,0.0\n2001,2,1,2,1000000.0\n") {
		t.Errorf("got\n%s", got)
	}
	if got, _ := mustRun(t, "search", `#p:[cat="S"] > #w`, in, "--to", "jsonl"); !strings.Contains(got, `"year":999,"doc_order":"b"`) {
		t.Errorf("got\n%s", got)
	}
	mustFail(t, exitUsage, "choose from doc_id, id, source, status, year", "search", "[]", in, "--count", "--by", "genre")
}

func TestASampleIsSeededAndTheSameForAnyWorkers(t *testing.T) {
	trees := searchTreebank(t, slices.Repeat(dutchTrees, 200)...)
	sample := func(flags ...string) string {
		got, _ := mustRun(t, append([]string{"search", `[cat="NP"]`, trees, "--sample", "30", "--to", "tsv", "--columns", "sentence"}, flags...)...)
		return got
	}
	one := sample("-j", "1")
	last, _ := strconv.Atoi(strings.Fields(one)[30])
	if one != sample("-j", "3") || one == sample("--seed", "2") || strings.Count(one, "\n") != 31 || last < 1000 {
		t.Errorf("got\n%s", one)
	}
}

func TestSearchShardsIntoADataSet(t *testing.T) {
	trees, out := searchTreebank(t, slices.Repeat(dutchTrees, 30)...), newFolder(t)
	for _, shard := range []string{"0/2", "1/2"} {
		mustRun(t, "search", "@extraposed-pp", trees, "-o", out, "--shard", shard)
	}
	mustRun(t, "info", out)
	parts, _ := filepath.Glob(out + "*.parquet")
	var rows int64
	for _, part := range parts {
		described, _ := table.Describe(part)
		rows += described.Rows
	}
	if rows != 30 {
		t.Errorf("got %d rows", rows)
	}
	each := newFolder(t)
	mustRun(t, "search", "@extraposed-pp", trees, "-o", each, "--to", "alpino")
	if files, _ := filepath.Glob(each + "*.xml"); len(files) != 30 {
		t.Errorf("got the files %q", files)
	}
	mustFail(t, exitFailed, "query was", "search", "@long-wh", trees, "-o", out, "--shard", "0/2")
}

func TestSearchSaysWhatIsWrong(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	for want, args := range map[string][]string{
		"column 6, after `[cat=`: expected a value": {"[cat=NP]"},
		"there is no query @nothing":                {"@nothing"},
		"--by needs --count":                        {"[]", "--by", "id"},
		"there is no feature colour":                {"#n", "--count", "--by", "n.colour"},
		"counts need a table":                       {"[]", "--count", "--to", "export"},
		"write a file":                              {"[]", "--sample", "1", "-o", newFolder(t)},
	} {
		mustFail(t, exitUsage, want, slices.Concat([]string{"search", args[0], trees}, args[1:])...)
	}
	mustFail(t, exitFailed, "has no tree", "search", "[]", writeFile(t, "in.tok", "een zin\n"))
	mustFail(t, exitDone, "no match has a value for n.morph", "search", "#n", trees, "--count", "--by", "n.morph")
	mustFail(t, exitDone, `the nearest that it has is "PPART"`, "search", `[cat="PART"]`, trees)

	long := searchTreebank(t, strings.Repeat("w/n/--/0 ", 150), dutchTrees[0])
	stdout, stderr := mustRun(t, "search", "[T] .* [T]", long, "--count", "--to", "jsonl")
	if !strings.Contains(stdout, `"matches":21,"sentences":1,"words":7`) || !strings.Contains(stderr, "sentence 1: the query takes more than") {
		t.Errorf("got %s%s", stdout, stderr)
	}
}

func TestOwnQueriesAndMacros(t *testing.T) {
	trees := searchTreebank(t, dutchTrees...)
	macros := writeFile(t, "macros.txt", `pc = """@rel="pc" """`)
	named := writeFile(t, "mine.toml", "[mine]\nabout = 'my own'\nquery = '//node[%pc%]'\n")
	if got, _ := mustRun(t, "search", "@mine", trees, "--queries", named, "--macros", macros); !strings.Contains(got, "[Daar]") {
		t.Errorf("got %s", got)
	}
	stray := writeFile(t, "stray.txt", "Notes of May\r\n"+readFile(t, macros))
	if got, log := mustRun(t, "search", "//node[%pc%]", trees, "--macros", stray); !strings.Contains(got, "[Daar]") || !strings.Contains(log, "stray.txt: line 1 is no macro") {
		t.Errorf("with stray text, got %s and the log %s", got, log)
	}
	if got, _ := mustRun(t, "search", "--list", "--queries", named); !strings.Contains(got, "my own") {
		t.Errorf("got %s", got)
	}
	mustFail(t, exitFailed, "bad.toml", "search", "@mine", trees, "--queries", writeFile(t, "bad.toml", "mine = '[]'\n"))
}

func TestEvalScoresQueriesByHeadWords(t *testing.T) {
	gold := searchTreebank(t, dutchTrees[0], dutchTrees[0], dutchTrees[3])
	// The first parse lacks a word of the host, which keeps its head. The second has another head.
	parses := searchTreebank(t, strings.Replace(dutchTrees[0], "det/501", "mod/503", 1),
		strings.NewReplacer("lid/det", "lid/hd", "n/hd", "n/mod").Replace(dutchTrees[0]), strings.Replace(dutchTrees[3], "mod/501", "mod/502", 1))
	stdout, _ := mustRun(t, "eval", gold, parses, "--query", "@extraposed-relative", "--query", `//node[@cat="np"]/node[@cat="pp"]`, "--json")
	var result struct {
		Queries []struct{ Gold, Candidate, Matched int }
	}
	if err := json.Unmarshal([]byte(stdout), &result); err != nil || fmt.Sprint(result.Queries) != "[{2 2 1} {1 0 0}]" {
		t.Errorf("got %v, %v", result, err)
	}
	if stdout, _ = mustRun(t, "eval", gold, gold, "--query", "@extraposed-pp"); !regexp.MustCompile(`@extraposed-pp +1 +1 +1 +100.00`).MatchString(stdout) {
		t.Errorf("got\n%s", stdout)
	}
}

func TestFoundSentencesKeepTheirHeads(t *testing.T) {
	in := writeFile(t, "in.export", `#BOS 1
Darüber	PROAV	--	MO	500
wird	VAFIN	--	HD	501
nachgedacht	VVPP	--	HD	500
#500	VP	--	OC	501
#501	S	--	--	0
#EOS 1
`)
	stored := filepath.Join(t.TempDir(), "stored.parquet")
	mustRun(t, "convert", in, "-o", stored)
	for _, path := range []string{in, stored} {
		want, _ := mustRun(t, "convert", path, "--to", "jsonl")
		if got, _ := mustRun(t, "search", `[cat="S"]`, path, "--sentences", "--to", "jsonl"); got != want {
			t.Errorf("from %s, search gives\n%sand convert\n%s", path, got, want)
		}
	}
}
