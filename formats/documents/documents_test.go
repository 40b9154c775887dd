package documents

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/internal/readtest"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/internal/testkit"
	"github.com/crossbranch/crossbranch/tree"
)

var registry = formats.Registry{HTML, TEI, FoLiA, MarkedSentences, Subtitles, CHAT, WET, Wiki, Markdown, Numbered, Utterances, text.Format}

// show gives a line to each sentence, and one to each change of document or fields.
func show(sentences []*tree.Sentence) string {
	var lines []string
	latest := ""
	for _, s := range sentences {
		document := "# " + s.DocID
		for _, field := range s.Fields {
			if !field.Null {
				document += fmt.Sprintf(" %s=%s", field.Name, field.Value)
			}
		}
		if document != latest {
			lines, latest = append(lines, document), document
		}
		line := s.ID + ":"
		for _, w := range s.Words {
			line += " " + strings.TrimRight(strings.Join([]string{w.Form, w.Tag, w.Lemma}, "/"), "/")
			if w.Normal != "" {
				line += "→" + w.Normal
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// An example is a file with a body that can be repeated.
type example struct {
	format           formats.Format
	head, body, tail string
	want             string
}

func (e example) file(copies int) string { return e.head + strings.Repeat(e.body, copies) + e.tail }

var examples = []example{
	{HTML, `<!DOCTYPE html>
<html><head><title>Het
 nieuws</title><meta name="author" content="Kim"><script src="a.js"/><style>p {color: red}</style></head><body>`,
		`<nav><a href="/">Home</a></nav><h1>Weer</h1><!-- x --><script>var x = "<p>";</script>
<p>Het <b>re</b>gent<br>hard. Caf&eacute;<span hidden>x</span> één<p>is dicht<br>
<br>Slot<pre><code>print(1)</code></pre><ul><li>Ja<li>Nee</ul>`, "",
		"# in title=Het nieuws author=Kim\n1: Weer\n2: Het regent hard .\n3: Café één\n4: is dicht\n5: Slot\n6: Ja\n7: Nee"},
	{Markdown, "---\nid: n1\ntitle: \"Nieuws\"\ndate: 2020-02-29\n---\n",
		"# Weer\n\nZie [de site](https://example.org) voor **één**\nbericht.[^1]\n\n```\nprint(1)\n```\n\n| a |\n|---|\n| 1 |\n\n- Ja\n- ![x](y.png)Nee\n\n",
		"[^1]: Een noot.\n",
		"# n1 title=Nieuws date=2020-02-29\n1: Weer\n2: Zie de site voor één bericht .\n3: Ja\n4: Nee\n5: Een noot ."},
	{Wiki, "", "<doc id=\"7\" url=\"u\" title=\"A &amp; \"B\"\">\nA &amp; \"B\"\n\nEen kop\nHet &lt;a href=\"x\"&gt;regent&lt;/a&gt;. Één.\n\n</doc>\n", "",
		"# 7 url=u title=A & \"B\"\n1: Een kop\n2: Het regent .\n3: Één ."},
	{Numbered, "", "10\tHet regent. Hard.\n\n12\tÉén zin\n", "", "# \n10: Het regent . Hard .\n12: Één zin"},
	{Subtitles, "", "1\n00:00:01,000 --> 00:00:03,000\nHet regent\nin\n\n2\n00:00:03,100 --> 00:00:04,000\n{\\an8}<i>2020</i>\n\n" +
		"3\n00:01:04,000 --> 00:01:06,000\n- Één?\n- Nee.\n4\n00:01:07,000 --> 00:01:08,000\n12\n\n", "",
		"# in time=00:00:01.000\n1: Het regent in 2020\n# in time=00:01:04.000\n2: Één ?\n3: Nee .\n# in time=00:01:07.000\n4: 12"},
	{Subtitles, "WEBVTT\nKind: captions\n\n", "NOTE a\nb\n\nintro\n00:01.000 --> 00:02.000 line:0\n<v Kim>Één &amp; al.</v>\n\n", "",
		"# in time=00:00:01.000 speaker=Kim\n1: Één & al ."},
	{TEI, `<?xml version="1.0"?>
<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="r1"><teiHeader><fileDesc><titleStmt><title>Een <hi>roman</hi></title></titleStmt>
<sourceDesc><p>Bron <date when="1880">toen</date></p></sourceDesc></fileDesc></teiHeader><text><body>`,
		`<head>Één</head><p>Het re
<lb break="no"/>gent<note>Noot.</note> <choice><sic>hart</sic><corr>hard</corr></choice>.<lb/>Ja.</p>
<p><s xml:id="s1"><w lemma="het" pos="VNW">Het</w> <name><w>regent</w></name>, ja<pc>.</pc></s><s n="s2">Ja. Nee.</s></p>
<p><w>Zo</w><pc>!</pc><w>Dag</w></p><lg><l>Een vers</l><l>loopt door</l></lg>`, "</body></text></TEI>\n",
		"# r1 title=Een roman date=1880\n1: Één\n2: Het regent hard .\n3: Ja .\ns1: Het/VNW/het regent , ja .\ns2: Ja . Nee .\n6: Zo !\n7: Dag\n8: Een vers loopt door"},
	{FoLiA, `<FoLiA xmlns="http://ilk.uvt.nl/folia" xml:id="d"><metadata><meta id="genre">blog</meta></metadata><text>`,
		`<p><t>Het regent.</t><s xml:id="s1"><t>Het regent.</t><w><t class="ocr">Hct</t><t>Het</t><pos class="VNW(pers)" head="VNW"/><lemma class="het"/></w>
<w><correction><new><t>regent</t></new><original><t>regend</t></original></correction><morphology><morpheme><t>t</t></morpheme></morphology></w></s>
<s xml:id="s2"><t>Ja. Nee.</t></s></p><p><t>Één<br/>zin. Nog een.</t></p>`, "</text></FoLiA>",
		"# d genre=blog\ns1: Het/vnw/het regent\ns2: Ja . Nee .\n3: Één zin .\n4: Nog een ."},
	{TEI, `<!DOCTYPE TEI [<!ENTITY ort "&stadt;er <hi>Tor</hi>"> <!ENTITY stadt 'K&#246;ln'>]><TEI><teiHeader/><text>`,
		`<sp who="#m"><speaker>Die Magd:</speaker><p>Die Frau-<lb/>en am &ort; sa¬ <lb/><fw>3</fw><pb/> hen Vor¬<lb/>und Rück<pc force="weak">-</pc><lb break="no"/>seite
von Nord-<cb/>Amerika.</p></sp><u who="#b">Ein <app><rdgGrp><rdg>alter</rdg><rdg>kalter</rdg></rdgGrp><note>x</note></app> <app><rdg>Baum</rdg><lem>Raum</lem></app>
<choice><abbr>u.</abbr></choice> <choice><seg>mehr</seg> <seg>Meer</seg></choice></u>
<s><w norm="Tür">Thü-
<lb/>re</w><w orig="vnd">und</w><w><choice><orig>sey</orig><reg>sei</reg></choice>n</w><w>am <w>an</w><w>dem</w></w><w><w>zu</w><w>Haus</w></w></s>`, "</text></TEI>",
		"# in speaker=Die Magd\n1: Die Frauen am Kölner Tor sahen Vor- und Rückseite von Nord-Amerika .\n# in speaker=b\n2: Ein alter Raum u. mehr\n" +
			"# in\n3: Thüre→Tür vnd→und seyn→sein am zu Haus"},
	{FoLiA, `<FoLiA xml:id="d"><text>`, `<s><w><t class="scan">Mensch</t><t class="contemporary">Mens</t></w><w><t class="raw">x</t><t class="scan">één</t></w></s>`,
		"</text></FoLiA>", "# d\n1: Mensch→Mens één"},
	{MarkedSentences, "<bncDoc><teiHeader><title>T</title></teiHeader><wtext>\n",
		`<s n="4"><w c5="PNP" hw="it" pos="PRON">It </w><mw><w c5="VVZ" hw="go">goes</w></mw><c c5="PUN">.</c></s><meta>café</meta>`, "</wtext></bncDoc>",
		"# in\n4: It/PNP/it goes/VVZ/go ./PUN"},
	{MarkedSentences, "<?xml version=\"1.0\"?>\n<document>", "<s id=\"9\">\n<time id=\"T1\"/>\nEén, twee.\n</s>", "</document>", "# in\n9: Eén , twee ."},
	{HTML, `<html xmlns="http://www.w3.org/1999/xhtml"><body>`,
		`<p>In 1900<a href="notes.xhtml#n"><sup>12</sup></a> was<sup class="reference"><a href="#c"><span>[</span>a]</a></sup> het <span class="pagenum">[Pg 7]</span>10<sup>3</sup>
m<span role="doc-pagebreak"/> of <a href="#x">1</a> <![CDATA[<één>]]></p>`, "", "# in\n1: In 1900 was het 10³ m of 1 < één >"},
	{Markdown, "---\ntitle: >\n  Twee\n  regels\nwho: &w 'O''Neill' # zie\ntags:\n  - a\n  - \"\\u00e9\"\nby: *w\nnone: ~\ndeep: {a: 1}\nn: 007\n---\n", "Eén.\n\n", "",
		"# in title=Twee regels who=O'Neill tags=a, é by=O'Neill n=007\n1: Eén ."},
	{Markdown, "+++\ntitle = \"A \\\"b\\\"\" # c\ndate = 2020-02-29\n[extra]\nx = 1\n+++\n", "Eén.\n\n", "", "# in title=A \"b\" date=2020-02-29\n1: Eén ."},
	{Subtitles, "", "1\n00:00:01,000 --> 00:00:02,000\n(zucht) Het [een deur\nslaat] is (bijna)\\N-3\\hgraden.\n\n2\n00:00:02,000 --> 00:00:03,000\n-2 jassen?\n- DR. WU (BUITEN): Eén.\n\n" +
		"3\n00:00:03,000 --> 00:00:04,000\nNee.\n\n4\n00:00:04,000 --> 00:00:05,000\nNee.\n\n", "",
		"# in time=00:00:01.000\n1: Het is ( bijna ) -3 graden .\n# in time=00:00:02.000\n2: 2 jassen ?\n# in time=00:00:02.000 speaker=DR. WU\n3: Eén .\n" +
			"# in time=00:00:03.000 speaker=DR. WU\n4: Nee .\n# in time=00:00:04.000 speaker=DR. WU\n5: Nee ."},
	{Subtitles, "", "1\n00:00:01,000 --> 00:00:02,000\nik tel\n\n2\n00:00:02,000 --> 00:00:03,000\nik tel\néén\n\n3\n00:00:03,000 --> 00:00:03,010\néén\n\n" +
		"4\n00:00:03,010 --> 00:00:04,000\néén\néén\n\n5\n00:00:04,000 --> 00:00:05,000\néén\néén\nklaar.\n\n", "", "# in time=00:00:01.000\n1: ik tel één één klaar ."},
	{CHAT, "@UTF8\n@Begin\n@Participants:\tCHI Sam Target_Child\n@ID:\tnld|x|CHI|2;03.|male|||Target_Child|||\n",
		"*CHI:\t+< ik [/] ik &+w wil (.) <die &-eh> [//] (d)at\n\tboe:k@c [!] xxx 0is nie [: niet] +... \x151_2\x15\n%mor:\tpro|ik\n\tv|wil\n*CHI:\t&=lacht .\n*FAT:\t<één> [>] +/?\n", "@End\n",
		"# in speaker=CHI role=Target_Child age=2;03.\n1: ik wil at→dat boek nie→niet ...\n# in speaker=FAT\n2: één ?"},
	{WET, "WARC/1.0\nWARC-Type: warcinfo\nContent-Length: 7\n\nsoft: x\n\n",
		"WARC/1.0\nWARC-Type: conversion\nWARC-Record-ID: <urn:1>\nWARC-Target-URI: http://a.example/\nContent-Length: 34\n\nKop\nWARC/1.0\nEén zin. Nog een zin\n\n", "",
		"# urn:1 url=http://a.example/\n1: Kop\n2: WARC/1.0\n3: Eén zin .\n4: Nog een zin"},
	{Utterances, "", "a-01\tEén zin. Nog een.\n\nb_2\tJa hoor\n", "", "# a-01\n1: Eén zin .\n2: Nog een .\n# b_2\n3: Ja hoor"},
	{Utterances, "", "2020-01_3\tEén zin\nbrief-a\tJa hoor\n4.1\tNee hoor\n", "", "# 2020-01_3\n1: Eén zin\n# brief-a\n2: Ja hoor\n# 4.1\n3: Nee hoor"},
	{MarkedSentences, "<cesDoc><body>", `<s id="a">Eén, twee.</s>`, "</body></cesDoc>", "# in\na: Eén , twee ."},
	{TEI, "<TEI><text>", "<p>Eén tuin¬\n  huis, land¬\nen tuinbouw, ex-\nman</p>", "</text></TEI>", "# in\n1: Eén tuinhuis , land- en tuinbouw , ex- man"},
	{Markdown, "---\n\"title\": 'a: b'\ngröße: 3\n---\n", "Eén.\n\n", "", "# in title=a: b größe=3\n1: Eén ."},
	{HTML, "<html>", `<p>Zie<sup><a href="#a">1</a>, <a href="#b">2</a></sup> de<sup>[5]</sup> <i>molen</i><sup>6</sup> uit 1850<sup>7,8</sup>
van<a href="n.html"><sup>9</sup></a> 80 km<sup>2</sup>,<sup>*</sup> de 2<sup>e</sup> <span class="pb">13</span> in één eeuw.<sup>10</sup>`, "",
		"# in\n1: Zie de molen uit 1850 van 80 km² , de 2e in één eeuw ."},
	{Subtitles, "", "1\n00:00:01,000 --> 00:00:01,900\n* Muziek *\nMcCOY: Eén keer. JOE: Waarom\n\n2\n00:00:02,000 --> 00:00:03,000\nMcCOY: Eén keer. JOE: Waarom\nniet?\n\n", "",
		"# in time=00:00:01.000 speaker=McCOY\n1: Eén keer .\n# in time=00:00:01.000 speaker=JOE\n2: Waarom niet ?"},
}

func read(t testing.TB, data string, options formats.ReadOptions) []*tree.Sentence {
	t.Helper()
	in, err := formats.NewInput(strings.NewReader(data), "in", options)
	if err != nil {
		t.Fatal(err)
	}
	return testkit.Collect(t, registry.Read(in))
}

func TestEachKindIsRecognisedAndReadHoweverItIsSaved(t *testing.T) {
	for _, e := range examples {
		clean := e.file(1)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
		latin, _ := charmap.Windows1252.NewEncoder().String(clean)
		for _, saved := range []string{clean, "\ufeff" + clean, wide, latin, strings.TrimRight(clean, "\n"),
			strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \n")} {
			if got := show(read(t, saved, formats.ReadOptions{})); got != e.want {
				t.Fatalf("%s from %q:\n%s", e.format.Name, saved, got)
			}
		}
	}
}

func TestNumberedLinesWithOtherSeparators(t *testing.T) {
	for _, data := range []string{"7;Ja, zo\n9;\"Nee\" dus", "7,\"Ja, zo\"\n9,\"\"\"Nee\"\" dus\"", "\"7\"\t\"Ja, zo\"\n9\t\"Nee\" dus"} {
		if got := show(read(t, data, formats.ReadOptions{})); got != "# \n7: Ja , zo\n9: \" Nee \" dus" {
			t.Errorf("%q: got %s", data, got)
		}
	}
}

func TestTheNumbersOfAListAreNoIDs(t *testing.T) {
	if hasIDs([]byte("1.\tEerst dit.\n2a)\tDan dat.\n")) {
		t.Error("a list is taken for utterances")
	}
}

func TestOffsetsCountInTheRunningText(t *testing.T) {
	running := []rune("Één kop\n\nHet regent. Ja.")
	for _, s := range read(t, "<h1>Één\n  kop</h1>\n<p>Het <i>regent</i>. Ja.</p>", formats.ReadOptions{}) {
		for _, w := range s.Words {
			if got := string(running[w.Start:w.End]); got != w.Form {
				t.Errorf("%q points at %q", w.Form, got)
			}
		}
	}
}

func TestColumnsChooseAmongAttributes(t *testing.T) {
	got := show(read(t, examples[2].file(1), formats.ReadOptions{IDColumn: "url", KeepColumns: []string{"title"}}))
	if !strings.HasPrefix(got, "# u title=A & \"B\"\n") {
		t.Errorf("got %s", got)
	}
}

func TestWhatIsLeftOutIsCounted(t *testing.T) {
	readtest.Text(t, HTML, "in", examples[0].file(2)).WantNotices(t, "blocks of code left out of the running text: 2", "hidden", "menus")
	readtest.Text(t, TEI, "in", examples[6].file(1)).WantNotices(t, "notes left out", "other readings")
	readtest.Text(t, TEI, "in", `<teiCorpus><teiHeader><include href="h.xml"/></teiHeader><include href="a.xml"/><include href="b.xml"/></teiCorpus>`).
		WantNotices(t, "a.xml, b.xml (2 in all)", "no sentences")
	readtest.Text(t, Markdown, "in", "---\na: b: c\n---\nJa").WantNotices(t, "front matter is passed over: yaml")
}

func TestFaultsAndLimits(t *testing.T) {
	for _, c := range []struct {
		format      formats.Format
		data, cause string
	}{
		{HTML, strings.Repeat(" ", maxPage+1), "limit of 16 MiB"},
		{HTML, strings.Repeat("<div>", 5000), "512"},
		{Markdown, strings.Repeat("> ", 5000), "1,000 levels"},
		{Markdown, strings.Repeat("|a", 1000) + "\n" + strings.Repeat("|-", 1000) + strings.Repeat("\nb", 1000), "limit of 200000 cells"},
		{Markdown, strings.Repeat("[a](", 1000), "limit of 500 links"},
		{Markdown, strings.Repeat("[[[\n", 100_000), "limit of 256 KiB"},
		{TEI, "<TEI><text>" + strings.Repeat("<hi>", 5000), "1,000 levels"},
		{TEI, "<TEI><text><p>" + strings.Repeat(strings.Repeat("x", 1<<20)+"<lb/>", 17), "limit of 16 MiB"},
		{TEI, "<TEI><text>\n<p>Het", "in:2: the file is cut off"},
		{TEI, `<!DOCTYPE TEI [<!ENTITY a "&b;"><!ENTITY b "&a;">]><TEI/>`, "refers to itself"},
		{TEI, `<!DOCTYPE TEI [<!ENTITY a "` + strings.Repeat("&b;", 2000) + `"><!ENTITY b "` + strings.Repeat("x", 2000) + `">]><TEI/>`, "entities expand past"},
		{TEI, `<!DOCTYPE TEI [<!ENTITY a "` + strings.Repeat("x", 50_000) + `">]><TEI>` + strings.Repeat("&a;", 50_000), "entities expand past"},
		{TEI, `<!DOCTYPE TEI [<!ENTITY one SYSTEM "one.xml">]><TEI>&one;</TEI>`, "&one; stands for another file"},
		{CHAT, "@Begin\n*CHI:\tja .", "before its @End"},
		{WET, "WARC/1.0\nWARC-Type: conversion\nContent-Length: 90\n\nHet", "in the middle of a record"},
		{WET, "WARC/1.0\nWARC-Type: response\n\nHTTP/1.1 200", "whole pages"},
		{FoLiA, "<FoLiA><text></p>", "malformed XML"},
		{Wiki, "<doc id=\"1\">\nHet", "before the </doc> of 1"},
		{Subtitles, "Het regent.", "no line with two times"},
	} {
		readtest.Text(t, c.format, "in", c.data).WantError(t, c.cause, false)
	}
	readtest.Text(t, Numbered, "in", "1\tJa\nNee hoor\n3\tZo").WantError(t, "in:2: ", true)
}

func TestReadersStopWhenAsked(t *testing.T) {
	for _, e := range examples {
		in, _ := formats.NewInput(strings.NewReader(e.file(3)), "in", formats.ReadOptions{})
		calls := 0
		e.format.Read(in)(func(*tree.Sentence, error) bool {
			calls++
			return false
		})
		if calls != 1 {
			t.Errorf("%s: %d calls", e.format.Name, calls)
		}
	}
}

func fuzz(f *testing.F, format formats.Format) {
	for _, e := range examples {
		if e.format.Name == format.Name {
			f.Add(e.file(1))
		}
	}
	f.Fuzz(func(t *testing.T, data string) { readtest.Text(t, format, "in", data) })
}

func FuzzHTML(f *testing.F)            { fuzz(f, HTML) }
func FuzzMarkdown(f *testing.F)        { fuzz(f, Markdown) }
func FuzzTEI(f *testing.F)             { fuzz(f, TEI) }
func FuzzFoLiA(f *testing.F)           { fuzz(f, FoLiA) }
func FuzzSubtitles(f *testing.F)       { fuzz(f, Subtitles) }
func FuzzWiki(f *testing.F)            { fuzz(f, Wiki) }
func FuzzCHAT(f *testing.F)            { fuzz(f, CHAT) }
func FuzzWET(f *testing.F)             { fuzz(f, WET) }
func FuzzUtterances(f *testing.F)      { fuzz(f, Utterances) }
func FuzzMarkedSentences(f *testing.F) { fuzz(f, MarkedSentences) }
func FuzzNumbered(f *testing.F)        { fuzz(f, Numbered) }

// BenchmarkGrowth reads each kind at two sizes, the second ten times the first.
func BenchmarkGrowth(b *testing.B) {
	for _, e := range examples {
		for _, size := range []int{200 << 10, 2000 << 10} {
			data := e.file(size / len(e.body))
			b.Run(fmt.Sprintf("%s/%dKiB", e.format.Name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(data)))
				b.ReportAllocs()
				for b.Loop() {
					read(b, data, formats.ReadOptions{})
				}
			})
		}
	}
}

func TestTCFIsRefusedByName(t *testing.T) {
	in, _ := formats.NewInput(strings.NewReader("\ufeff<!-- a -->\n<d:D-Spin version='5'><text>Ja</text></d:D-Spin>"), "a.tcf", formats.ReadOptions{})
	if _, err := registry.Detect(in); err == nil || !strings.Contains(err.Error(), "WebLicht's TCF") {
		t.Errorf("got %v", err)
	}
}
