package main

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestTheGeneratedFilesAreCurrent(t *testing.T) {
	p := generate()
	for path, want := range map[string][]byte{"../../vector_arm64.s": p.assembly.Bytes(), "../../vector_arm64.go": p.stubs.Bytes()} {
		if got, err := os.ReadFile(path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("%s is stale (%v): run go generate", path, err)
		}
	}
}

func TestEncodingsEqualLLVMs(t *testing.T) {
	if _, err := exec.LookPath("llvm-mc"); err != nil {
		t.Skip(err)
	}
	words := regexp.MustCompile(`WORD \$0x(\w{8}) // (.*)`).FindAllStringSubmatch(generate().assembly.String(), -1)
	var source strings.Builder
	for _, word := range words {
		source.WriteString(word[2] + "\n")
	}
	command := exec.Command("llvm-mc", "-triple=aarch64", "-mattr=+dotprod", "-show-encoding")
	command.Stdin = strings.NewReader(source.String())
	listing, err := command.CombinedOutput()
	encodings := regexp.MustCompile(`\[0x(..),0x(..),0x(..),0x(..)\]`).FindAllStringSubmatch(string(listing), -1)
	if err != nil || len(words) == 0 || len(encodings) != len(words) {
		t.Fatalf("got %d encodings of %d instructions: %v", len(encodings), len(words), err)
	}
	for i, b := range encodings {
		if want := b[4] + b[3] + b[2] + b[1]; words[i][1] != want {
			t.Fatalf("%s is %s, want %s", words[i][2], words[i][1], want)
		}
	}
}
