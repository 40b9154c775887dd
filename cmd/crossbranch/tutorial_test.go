//go:build unix

package main

import (
	"bufio"
	"net/http"
	"net/http/cookiejar"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/nn"
)

// A step is a block of commands, and the block of text that may follow it at once, which shows their output.
var step = regexp.MustCompile("(?s)```sh\n(.*?)```\n(?:\n```text\n(.*?)```)?")

// A newcomer has Go and a clone, and types what a page says.
type newcomer struct {
	*testing.T
	folder, programs string
}

func TestTheReadmeAndTheTutorialRunAsWritten(t *testing.T) {
	if testing.Short() || nn.Fast().Name() == "go" {
		t.Skip("it builds the program, and the pages show what int8 gives")
	}
	programs := t.TempDir()
	for _, page := range []string{"README.md", "docs/tutorial.md"} {
		t.Run(page, func(t *testing.T) {
			n := newcomer{t, t.TempDir(), programs}
			if err := os.CopyFS(filepath.Join(n.folder, "examples"), os.DirFS(filepath.Join(repository, "examples"))); err != nil {
				t.Fatal(err)
			}
			steps := step.FindAllStringSubmatch(manualPage(t, page), -1)
			if len(steps) == 0 {
				t.Fatal("it has no commands")
			}
			for _, s := range steps {
				n.follow(s[1], s[2])
			}
		})
	}
}

func (n newcomer) follow(commands, shown string) {
	var output strings.Builder
	for line := range strings.Lines(commands) {
		output.WriteString(n.enter(strings.TrimSpace(line)))
	}
	for line := range strings.Lines(shown) {
		if !strings.Contains(output.String(), strings.TrimSpace(line)) {
			n.Errorf("%sprints\n%s\nwithout\n%s", commands, output.String(), line)
			return
		}
	}
}

func (n newcomer) enter(line string) string {
	command := exec.CommandContext(n.Context(), "/bin/sh", "-c", "exec "+line)
	if strings.HasPrefix(line, "go ") {
		command.Dir, command.Env = repository, append(os.Environ(), "GOBIN="+n.programs)
	} else { // on this path there is no browser to open
		command.Dir, command.Env = n.folder, append(os.Environ(), "PATH="+n.programs)
	}
	if strings.HasPrefix(line, "crossbranch browse") {
		n.browse(command)
		return ""
	}
	var log strings.Builder
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		n.Fatalf("%s: %v\n%s", line, err, log.String())
	}
	return string(output)
}

// browse opens the address that the workbench prints, and then ends it with Ctrl-C.
func (n newcomer) browse(command *exec.Cmd) {
	output, err := command.StdoutPipe()
	if err != nil {
		n.Fatal(err)
	}
	if err := command.Start(); err != nil {
		n.Fatal(err)
	}
	defer func() {
		_ = command.Process.Signal(os.Interrupt)
		_ = command.Wait()
	}()
	address, _ := bufio.NewReader(output).ReadString('\n')
	jar, _ := cookiejar.New(nil)
	page, err := (&http.Client{Jar: jar}).Get(strings.TrimSpace(address))
	if err != nil {
		n.Fatal(err)
	}
	defer page.Body.Close()
	if page.StatusCode != http.StatusOK {
		n.Errorf("the workbench at %s answers %s", address, page.Status)
	}
}
