package workbench_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/workbench"
)

type object = map[string]any

// asServer makes the tests' program a workbench on the corpus that it names.
const asServer = "WORKBENCH_TEST_CORPUS"

func TestMain(m *testing.M) {
	if path := os.Getenv(asServer); path != "" {
		fmt.Fprintln(os.Stderr, workbench.Serve(context.Background(), new(stages.Job), stages.Input{Paths: []string{path}}, workbench.Options{}))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// A client talks to a workbench as its pages do.
type client struct {
	testing.TB
	address *url.URL
	process *exec.Cmd // nil if the workbench is in this one
}

func connect(t testing.TB, stdout io.Reader) client {
	t.Helper()
	line, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(http.DefaultClient.CloseIdleConnections) // the next test's workbench may get the same port
	return client{TB: t, address: must(url.Parse(strings.TrimSpace(line)))}
}

func serve(t *testing.T, paths ...string) client {
	t.Helper()
	printed, stdout := io.Pipe()
	ended, options := make(chan struct{}), workbench.Options{Folder: t.TempDir()}
	go func() {
		defer close(ended)
		stdout.CloseWithError(workbench.Serve(t.Context(), &stages.Job{Stdout: stdout}, stages.Input{Paths: paths}, options))
	}()
	t.Cleanup(func() { <-ended })
	return connect(t, printed)
}

func serveApart(t testing.TB, path string) client {
	t.Helper()
	process := exec.Command(os.Args[0])
	process.Env, process.Stderr = append(os.Environ(), asServer+"="+path), os.Stderr
	stdout := must(process.StdoutPipe())
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = process.Process.Kill(), process.Wait() })
	c := connect(t, stdout)
	c.process = process
	return c
}

// newRequest posts a body that is not nil: a string as it is, and else as JSON.
func (c client) newRequest(ctx context.Context, path string, params url.Values, body any) *http.Request {
	method, content := http.MethodGet, []byte(nil)
	if text, isText := body.(string); isText {
		method, content = http.MethodPost, []byte(text)
	} else if body != nil {
		method, content = http.MethodPost, must(json.Marshal(body))
	}
	address := "http://" + c.address.Host + path + "?" + c.address.RawQuery + "&" + params.Encode()
	return must(http.NewRequestWithContext(ctx, method, address, bytes.NewReader(content)))
}

func send(request *http.Request) (*http.Response, string) {
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body)))
}

type answer struct {
	progress []object
	result   object
}

func (c client) try(ctx context.Context, name string, params url.Values, body any) (a answer, err error) {
	response, err := http.DefaultClient.Do(c.newRequest(ctx, "/api/"+name, params, body))
	if err != nil {
		return a, err
	}
	defer response.Body.Close()
	for lines := json.NewDecoder(response.Body); ; {
		var line struct {
			Progress, Error object
			Result          any
		}
		switch err := lines.Decode(&line); {
		case err != nil:
			return a, err
		case line.Error != nil:
			return a, errors.New(fmt.Sprint(line.Error))
		case line.Progress == nil:
			a.result, _ = line.Result.(object)
			return a, nil
		}
		a.progress = append(a.progress, line.Progress)
	}
}

func (c client) call(name string, params url.Values, body any) answer {
	c.Helper()
	a, err := c.try(c.Context(), name, params, body)
	if err != nil {
		c.Fatalf("%s %v: %v", name, params, err)
	}
	return a
}

func (c client) wantFailure(want, name string, params url.Values, body any) {
	c.Helper()
	if _, err := c.try(c.Context(), name, params, body); err == nil || !strings.Contains(err.Error(), want) {
		c.Errorf("%s %v: got %v, want %q", name, params, err, want)
	}
}

func with(pairs ...string) url.Values {
	params := url.Values{}
	for i := 0; i < len(pairs); i += 2 {
		params.Add(pairs[i], pairs[i+1])
	}
	return params
}

// at follows names and indices into JSON.
func at(value any, path ...any) any {
	for _, step := range path {
		if name, isName := step.(string); isName {
			value = value.(object)[name]
		} else {
			value = value.([]any)[step.(int)]
		}
	}
	return value
}

const placements = "@pp-placement"

// treebank has 60 sentences with a PP in a noun phrase. In every third it is extraposed.
func treebank(t testing.TB) string {
	t.Helper()
	var trees strings.Builder
	for i := range 60 {
		participle, pp := 6, 4
		if i%3 == 0 {
			participle, pp = 4, 5
		}
		fmt.Fprintf(&trees, "(ROOT (SMAIN (vnw 0=Zij) (ww 1=heeft) (PPART (NP (lid 2=een) (n 3=%s) (PP (vz %d=over) (n %d=Parijs))) (ww %d=gelezen))))\n",
			[]string{"boek", "brief"}[i%2], pp, pp+1, participle)
	}
	path := filepath.Join(t.TempDir(), "trees.discbracket")
	if err := os.WriteFile(path, []byte(trees.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}
