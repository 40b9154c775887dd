package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// hungComma is an export sentence whose comma hangs from the root.
func hungComma(id int) string {
	return fmt.Sprintf("#BOS %d\nja\ttsw\t--\tmod\t500\n,\tlet\t--\t--\t0\nkom%d\tww\t--\thd\t500\n#500\tSV1\t--\t--\t0\n#EOS %[1]d\n", id, id)
}

func TestConvertTransforms(t *testing.T) {
	in := writeFile(t, "in.export", hungComma(10)+hungComma(11))
	tags := writeFile(t, "tags.tagged", "ja/A ,/B kom10/C\nja/D ,/E kom11/F\n")
	for flags, want := range map[string]string{
		"--split tiger-hn:dev":                            "(ROOT (SV1 (tsw 0=ja) (ww 2=kom11)) (let 1=,))\n",
		"--split tiger-hn:test --root-attach":             "(ROOT (SV1 (tsw 0=ja) (let 1=,) (ww 2=kom10)))\n",
		"--split tiger-hn:test --exclude 10":              "",
		"--remove-punctuation --to tokens":                "ja kom10\nja kom11\n",
		"--max-length 2":                                  "",
		"--min-length 3 --to tokens":                      "ja , kom10\nja , kom11\n",
		"--split tiger-hn:dev --to tagged --tags " + tags: "ja/D ,/E kom11/F\n",
	} {
		if got, _ := mustRun(t, append([]string{"convert", in}, strings.Fields(flags)...)...); got != want {
			t.Errorf("%s gives %q, want %q", flags, got, want)
		}
	}
	mustFail(t, exitFailed, "tags.tagged", "convert", writeFile(t, "short.export", hungComma(10)), "--tags", tags)
}

func TestConvertKeepsTheOrderOfInputsAndFolders(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"10", "2", "1"} {
		writeFile(t, filepath.Join(dir, name+".tok"), name+"\n")
	}
	if got, _ := mustRun(t, "convert", writeFile(t, "z.tok", "z\n"), dir); got != "z\n1\n2\n10\n" {
		t.Errorf("got %q", got)
	}
}

func TestBadInputStopsOrIsSkippedAndCounted(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "1.export"), hungComma(1)+strings.Replace(hungComma(2), "#500", "#501", 1)+hungComma(3))
	writeFile(t, filepath.Join(dir, "2.export.gz"), "\x1f\x8b\x08 cut off")
	writeFile(t, filepath.Join(dir, "3.export"), hungComma(4))
	out := writeFile(t, "out.tok", "earlier\n")

	mustFail(t, exitFailed, "1.export:", "convert", dir, "-o", out)
	if got, _ := os.ReadFile(out); string(got) != "earlier\n" {
		t.Errorf("a failed run left %q", got)
	}
	_, stderr := mustRun(t, "convert", dir, "-o", out, "--skip-bad")
	if got, _ := os.ReadFile(out); string(got) != "ja , kom1\nja , kom3\nja , kom4\n" {
		t.Errorf("got %q", got)
	}
	for _, want := range []string{"sentence 2", `2.export.gz"] sentences=1`} {
		if !strings.Contains(stderr, want) {
			t.Errorf("the log lacks %q:\n%s", want, stderr)
		}
	}
}

func TestOutputIsCompressedAsItsExtensionAsks(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.tok.gz")
	mustRun(t, "convert", writeFile(t, "in.tok", "een zin\n"), "-o", out)
	raw, _ := os.ReadFile(out)
	if got, _ := mustRun(t, "convert", out); got != "een zin\n" || !strings.HasPrefix(string(raw), "\x1f\x8b") {
		t.Errorf("got %q from %q", got, raw)
	}
}

func TestPlainBracketsNeedToBeToldAboutGaps(t *testing.T) {
	convert := []string{"convert", writeFile(t, "in.export", hungComma(1)), "--to", "bracket"}
	mustFail(t, exitFailed, "--gaps", convert...)
	if stdout, stderr := mustRun(t, append(convert, "--skip-bad")...); stdout != "" || !strings.Contains(stderr, "not written") {
		t.Errorf("--skip-bad gives %q\n%s", stdout, stderr)
	}
	// The phrase stays with its head, which is the last word.
	if stdout, _ := mustRun(t, append(convert, "--gaps", "raise")...); strings.Index(stdout, "(SV1") < strings.Index(stdout, "(let") {
		t.Errorf("--gaps raise gives %s", stdout)
	}
}
