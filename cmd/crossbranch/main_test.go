package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/stages"
)

// crossbranch runs a command line in this process.
func crossbranch(t testing.TB, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, log strings.Builder
	status = run(t.Context(), args, &out, &log)
	return out.String(), log.String(), status
}

func mustRun(t testing.TB, args ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, status := crossbranch(t, args...)
	if status != exitDone {
		t.Fatalf("%q: exit status %d\n%s", args, status, stderr)
	}
	return stdout, stderr
}

// mustFail checks a command line's exit status, and that its log says want.
func mustFail(t testing.TB, wantStatus int, want string, args ...string) {
	t.Helper()
	if _, stderr, status := crossbranch(t, args...); status != wantStatus || !strings.Contains(stderr, want) {
		t.Errorf("%q: got status %d, want %d and %q\n%s", args, status, wantStatus, want, stderr)
	}
}

// writeFile makes a file in a new folder, unless name is a whole path.
func writeFile(t testing.TB, name, content string) string {
	t.Helper()
	if !filepath.IsAbs(name) {
		name = filepath.Join(t.TempDir(), name)
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
		t.Fatal(err)
	}
	return name
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func TestWrongUsageHasItsOwnStatus(t *testing.T) {
	in := writeFile(t, "in.tok", "een zin\n")
	for want, args := range map[string][]string{
		"unknown command":   {"frobnicate"},
		"no input":          {"convert"},
		"unknown flag":      {"convert", in, "--colour"},
		"choose from":       {"convert", in, "--to", "pdf"},
		"at least 1":        {"convert", in, "-j", "0"},
		"names no format":   {"convert", in, "-o", in + ".docx"},
		"I runs from 0":     {"convert", in, "--shard", "3/3"},
		"want I/N":          {"convert", in, "--shard", "3"},
		"needs a part":      {"convert", in, "--split", "negra"},
		"is more than":      {"convert", in, "--min-length", "5", "--max-length", "2"},
		"for a data set":    {"convert", in, "--overwrite"},
		"input and the out": {"convert", filepath.Dir(in), "-o", filepath.Dir(in) + "/./in.tok"},
	} {
		mustFail(t, exitUsage, want, args...)
	}
	mustFail(t, exitFailed, "absent.export: ", "convert", "absent.export")
}

func TestAnInterruptedCommandLeavesNoOutput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	dir := t.TempDir()
	var log strings.Builder
	status := run(ctx, []string{"convert", writeFile(t, "in.tok", "een zin\n"), "-o", filepath.Join(dir, "out.tok")}, &log, &log)
	if left, _ := os.ReadDir(dir); status != exitInterrupted || len(left) > 0 {
		t.Errorf("status %d, files %v", status, left)
	}
}

func TestLogOptions(t *testing.T) {
	in := writeFile(t, "in.tok", "een zin\n")
	if _, stderr := mustRun(t, "convert", in, "--quiet"); stderr != "" {
		t.Errorf("--quiet logs %q", stderr)
	}
	_, stderr := mustRun(t, "convert", in, "--log-format", "json")
	var summary struct{ Sentences, Words int }
	if err := json.Unmarshal([]byte(stderr), &summary); err != nil || summary.Sentences != 1 || summary.Words != 2 {
		t.Errorf("the summary is %q: %v", stderr, err)
	}
}

func TestVersionHelpAndCompletion(t *testing.T) {
	for want, args := range map[string][]string{
		"crossbranch version ": {"--version"},
		"complete -o":          {"completion", "bash"},
		"discbracket\n":        {"__complete", "convert", "--to", ""},
	} {
		if stdout, _ := mustRun(t, args...); !strings.Contains(stdout, want) {
			t.Errorf("%q does not print %q", args, want)
		}
	}
	for _, newCommand := range commands {
		name := newCommand(new(stages.Job)).Name()
		if stdout, _ := mustRun(t, name, "--help"); !strings.Contains(stdout, "Examples:\n") {
			t.Errorf("the help of %s has no examples", name)
		}
	}
}
