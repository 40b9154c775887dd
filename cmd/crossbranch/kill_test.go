//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A process is a run of the real binary.
type process struct {
	*exec.Cmd
	stdin io.WriteCloser
	log   strings.Builder
	ended chan struct{}
}

func start(t *testing.T, command ...string) *process {
	t.Helper()
	p := &process{Cmd: exec.CommandContext(t.Context(), command[0], command[1:]...), ended: make(chan struct{})}
	p.Stderr = &p.log
	var err error
	if p.stdin, err = p.StdinPipe(); err == nil {
		err = p.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		_ = p.Wait()
		close(p.ended)
	}()
	return p
}

// await returns when the condition holds or the process has ended.
func (p *process) await(condition func() bool) {
	for !condition() {
		select {
		case <-p.ended:
			return
		case <-time.After(time.Millisecond):
		}
	}
}

// status waits for the exit status, which is -1 after an unhandled signal.
func (p *process) status() int {
	<-p.ended
	return p.ProcessState.ExitCode()
}

// wantStop checks that the process, unless it finished, stopped as it should.
func (p *process) wantStop(t *testing.T, status int, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if p.status() != exitDone && (p.status() != status || !strings.Contains(p.log.String(), phrase)) {
			t.Fatalf("got status %d, want %d and %q:\n%s", p.status(), status, phrase, &p.log)
		}
	}
}

func countFiles(dir, pattern string) int {
	names, _ := filepath.Glob(filepath.Join(dir, pattern))
	return len(names)
}

func TestTheRealBinary(t *testing.T) {
	if testing.Short() {
		t.Skip("builds the binary")
	}
	binary := filepath.Join(t.TempDir(), "crossbranch")
	if log, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, log)
	}
	t.Run("resumes", func(t *testing.T) { testResuming(t, binary) })
	t.Run("grows", func(t *testing.T) { testKillsWhileGrowing(t, binary) })
	t.Run("locks", func(t *testing.T) { testLocksAndStandardInput(t, binary) })
	t.Run("stops", func(t *testing.T) { testOneSignalStops(t, binary) })
}

// testOneSignalStops holds a command in a write that nobody reads.
func testOneSignalStops(t *testing.T, binary string) {
	command := exec.CommandContext(t.Context(), binary, "convert", writeFile(t, "in.tok", tokenised(1, 20_000)))
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		_, err = out.Read(make([]byte, 1))
	}
	if err != nil {
		t.Fatal(err)
	}
	time.Sleep(100 * time.Millisecond) // for the pipe to fill
	_ = command.Process.Signal(syscall.SIGTERM)
	if _ = command.Wait(); command.ProcessState.ExitCode() != exitInterrupted {
		t.Errorf("got %v", command.ProcessState)
	}
}

func testResuming(t *testing.T, binary string) {
	corpus := t.TempDir()
	for i, name := range []string{"1.tok.gz", "2.tok", "3.tok.zst"} {
		mustRun(t, "convert", writeFile(t, "plain.tok", tokenised(uint64(i), 2000)), "-o", filepath.Join(corpus, name))
	}
	parse := func(out string) []string {
		return []string{binary, "parse", corpus, "--beam", "1", "-j", "1", "--commit-every", "10ms", "-o", out}
	}
	unbroken := newFolder(t)
	began := time.Now()
	if p := start(t, parse(unbroken)...); p.status() != exitDone {
		t.Fatal(&p.log)
	}
	// Moments are drawn in proportion to the machine's speed.
	span := time.Since(began) / 8
	want := rowsOf(t, unbroken)

	// Each of these runs the command once, and tries to break it.
	breakers := map[string]func(*testing.T, *rand.Rand, string) *process{
		"SIGKILL": func(t *testing.T, random *rand.Rand, out string) *process {
			parts := countFiles(out, "part-*")
			p := start(t, parse(out)...)
			switch random.IntN(3) {
			case 0: // as it starts up
				time.Sleep(time.Duration(random.Int64N(int64(span))))
			case 1: // about between a part and its record
				p.await(func() bool { return countFiles(out, "part-*") > parts })
			case 2: // at work
				p.await(func() bool { return countFiles(out, "part-*") > parts })
				time.Sleep(time.Duration(random.Int64N(int64(span))))
			}
			_ = p.Process.Kill()
			if p.status() > exitDone {
				t.Fatal(&p.log)
			}
			return p
		},
		"SIGTERM and SIGINT": func(t *testing.T, random *rand.Rand, out string) *process {
			parts := countFiles(out, "part-*")
			p := start(t, parse(out)...)
			p.await(func() bool { return countFiles(out, "part-*") > parts })
			time.Sleep(time.Duration(random.Int64N(int64(span / 4))))
			_ = p.Process.Signal([]os.Signal{syscall.SIGTERM, syscall.SIGTERM, syscall.SIGINT}[random.IntN(3)])
			p.wantStop(t, exitInterrupted, "the same command resumes")
			return p
		},
		"a failing write": func(t *testing.T, random *rand.Rand, out string) *process {
			// Limits, in blocks of 512 bytes, from too little for the books to about a part.
			part, _ := os.Stat(filepath.Join(unbroken, "part-00000-000000.parquet"))
			limit := random.Int64N(part.Size()/512*21/20) >> (6 * random.IntN(2))
			p := start(t, append([]string{"sh", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, limit), "sh"}, parse(out)...)...)
			p.wantStop(t, exitFailed, "file too large", out)
			// Go on a little, so that the next failure meets a longer set.
			if random.IntN(3) == 0 && p.status() != exitDone {
				parts := countFiles(out, "part-*")
				next := start(t, parse(out)...)
				next.await(func() bool { return countFiles(out, "part-*") > parts+1 })
				_ = next.Process.Kill()
				next.status()
			}
			return p
		},
	}
	for name, breakRun := range breakers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(6, 6))
			out := newFolder(t)
			for breaks, runs := 0, 0; breaks < 20; runs++ {
				if runs == 100 {
					t.Fatalf("only %d of %d runs broke", breaks, runs)
				}
				if breakRun(t, random, out).status() != exitDone {
					breaks++
					continue
				}
				sameParts(t, out, want)
				out = newFolder(t)
			}
			if p := start(t, parse(out)...); p.status() != exitDone {
				t.Fatal(&p.log)
			}
			sameParts(t, out, want)
		})
	}
}

// testKillsWhileGrowing kills each addition as it enters the books, and then at work.
func testKillsWhileGrowing(t *testing.T, binary string) {
	corpus, out, whole := t.TempDir(), newFolder(t), filepath.Join(t.TempDir(), "whole.parquet")
	parse := []string{"parse", corpus, "-m", toyModel, "--beam", "1", "-j", "1", "-o"}
	add := slices.Concat(parse, []string{out, "--add", "--commit-every", "10ms"})
	var kept []string
	kills := 0
	for round := range 3 {
		writeFile(t, filepath.Join(corpus, fmt.Sprint(round, ".tok")), tokenised(uint64(round), 1500))
		for _, sign := range []string{".*", "_shard-*", "part-*", "part-*"} {
			before, p := countFiles(out, sign), start(t, append([]string{binary}, add...)...)
			p.await(func() bool { return countFiles(out, sign) > before })
			if _ = p.Process.Kill(); p.status() > exitDone {
				t.Fatal(&p.log)
			} else if p.status() != exitDone {
				kills++
			}
			if round > 0 {
				sameRows(t, rowsOf(t, out, "--allow-unfinished")[:len(kept)], kept)
			}
		}
		mustRun(t, add...)
		kept = rowsOf(t, out)
	}
	mustRun(t, append(parse, whole)...)
	if sameParts(t, out, rowsOf(t, whole)); kills == 0 {
		t.Error("no run was killed")
	}
}

// sameParts checks the rows as other programs see them, without the books.
func sameParts(t *testing.T, out string, want []string) {
	t.Helper()
	mustRun(t, "info", out)
	parts, _ := filepath.Glob(filepath.Join(out, "*.parquet"))
	sameRows(t, rowsOf(t, parts[0], parts[1:]...), want)
	if n := countFiles(out, ".*.tmp"); n > 0 {
		t.Errorf("%d drafts are left", n)
	}
}

func testLocksAndStandardInput(t *testing.T, binary string) {
	out := newFolder(t)
	command := []string{binary, "convert", "-", "--from", "tokens", "-o", out}
	begin := func(flags ...string) *process {
		p := start(t, append(command, flags...)...)
		_, _ = io.WriteString(p.stdin, tokenised(1, 100))
		p.await(func() bool { return countFiles(out, ".part-*") > 0 })
		return p
	}
	refused := func(want string, flags ...string) {
		t.Helper()
		p := start(t, append(command, flags...)...)
		_ = p.stdin.Close()
		if p.status() != exitFailed || !strings.Contains(p.log.String(), want) {
			t.Fatalf("%q: got status %d, want %q:\n%s", flags, p.status(), want, &p.log)
		}
	}

	first := begin()
	refused("another run is writing shard 0/1")
	refused("another run is writing shard 0/1", "--overwrite")
	refused("cannot be overwritten while", "--overwrite", "--lang", "de")

	// The signal comes while the input is open and silent, a minute before a
	// commit is due.
	_ = first.Process.Signal(syscall.SIGINT)
	if first.status() != exitInterrupted || !strings.Contains(first.log.String(), "cannot resume") {
		t.Fatalf("status %d:\n%s", first.status(), &first.log)
	}
	if len(rowsOf(t, out, "--allow-unfinished")) == 0 {
		t.Error("the signal committed nothing")
	}
	refused("cannot resume; --overwrite")

	dead := begin("--overwrite")
	_ = dead.Process.Kill()
	dead.status()
	last := start(t, append(command, "--overwrite")...)
	_ = last.stdin.Close()
	if last.status() != exitDone {
		t.Fatalf("a dead run's lock blocks:\n%s", &last.log)
	}
}
