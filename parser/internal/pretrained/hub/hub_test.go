package hub

import (
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

const (
	commit  = "0123456789abcdef0123456789abcdef01234567"
	content = "what every file of the model holds"
)

var (
	names = []string{"small.json", "large.bin"}
	files = []File{{Name: names[0]}, {Name: names[1]}}
)

// A fakeHub redirects a large file to a store, as the real one does.
type fakeHub struct {
	downloads atomic.Int32
	send      func(http.ResponseWriter, *http.Request) // nil for the whole content
}

func (h *fakeHub) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch name := path.Base(r.URL.Path); {
	case name == "stored":
	case !strings.HasPrefix(r.URL.Path, "/maker/model/resolve/"):
		http.NotFound(w, r)
		return
	case name == "large.bin":
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		http.Redirect(w, r, "/stored", http.StatusFound)
		return
	default:
		w.Header().Set("X-Repo-Commit", commit)
		w.Header().Set("ETag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
	}
	if r.Method == http.MethodHead {
		return
	}
	h.downloads.Add(1)
	if h.send != nil {
		h.send(w, r)
		return
	}
	fmt.Fprint(w, content)
}

func serve(t *testing.T, h *fakeHub) *Client {
	server := httptest.NewServer(h)
	t.Cleanup(server.Close)
	return &Client{Cache: t.TempDir(), Endpoint: server.URL, Timeout: 10 * time.Second, Patience: time.Microsecond}
}

func TestShardsThatStartTogetherDownloadOnce(t *testing.T) {
	h := new(fakeHub)
	client := serve(t, h)
	var (
		shards  sync.WaitGroup
		arrived atomic.Int64
	)
	client.Progress = func(_ string, done, _ int64) { arrived.Store(done) }
	for range 4 {
		shards.Go(func() {
			folder, found, err := client.Snapshot(t.Context(), "maker/model", "", files...)
			data, _ := os.ReadFile(filepath.Join(folder, "large.bin"))
			if err != nil || found != commit || string(data) != content || folder != filepath.Join(client.Cache, "models--maker--model", "snapshots", commit) {
				t.Errorf("got %s at %s with %q: %v", folder, found, data, err)
			}
		})
	}
	shards.Wait()
	client.Offline = true
	if _, _, err := client.Snapshot(t.Context(), "maker/model", "", files...); err != nil || !client.Cached("maker/model", commit, names) {
		t.Errorf("the cache does not serve offline: %v", err)
	}
	if h.downloads.Load() != 2 || arrived.Load() != int64(len(content)) {
		t.Errorf("there were %d downloads, and progress ended at %d", h.downloads.Load(), arrived.Load())
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	for want, send := range map[string]func(http.ResponseWriter, *http.Request){
		"damaged on its way":  func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, strings.ToUpper(content)) },
		"the server is busy":  func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) },
		"nothing has arrived": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
	} {
		h := &fakeHub{send: send}
		client := serve(t, h)
		if want == "nothing has arrived" {
			client.Timeout = 300 * time.Millisecond
		}
		_, _, err := client.Snapshot(t.Context(), "maker/model", commit, files...)
		left, _ := filepath.Glob(filepath.Join(client.Cache, "models--*", "blobs", "*"))
		if err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 || client.Cached("maker/model", commit, names) {
			t.Errorf("got %v and the files %v, want %q and none", err, left, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	client := serve(t, new(fakeHub))
	offline := *client
	offline.Offline = true
	for _, c := range []struct {
		client             *Client
		name, commit, want string
	}{
		{client, "maker/other", "", "404"}, {&offline, "maker/model", commit, "HF_HUB_OFFLINE"},
		{client, "../model", "", "no model on the hub"}, {client, "maker/model", "../..", "no model on the hub"},
	} {
		if _, _, err := c.client.Snapshot(t.Context(), c.name, c.commit, files...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestTheEnvironmentIsObeyed(t *testing.T) {
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "token"), []byte("secret\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "HF_") || strings.HasPrefix(name, "HUGGING") {
			t.Setenv(name, "")
		}
	}
	t.Setenv("HF_HOME", home)
	t.Setenv("HF_ENDPOINT", "http://localhost/")
	t.Setenv("HF_HUB_OFFLINE", "true")
	if c := FromEnvironment(); c.Cache != filepath.Join(home, "hub") || c.Token != "secret" || c.Endpoint != "http://localhost" || !c.Offline {
		t.Errorf("got %+v", c)
	}
	userHome, _ := os.UserHomeDir()
	t.Setenv("HF_HOME", "~/x/${HF_HUB_OFFLINE}/$HF_UNSET")
	t.Setenv("HF_HUB_DISABLE_SYMLINKS", "1")
	if c := FromEnvironment(); c.Cache != filepath.Join(userHome, "x", "true", "$HF_UNSET", "hub") || !c.NoLinks {
		t.Errorf("got %+v", c)
	}
	t.Setenv("HF_HUB_CACHE", "elsewhere")
	t.Setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
	if c := FromEnvironment(); c.Cache != "elsewhere" || c.Token != "" {
		t.Errorf("got %+v", c)
	}
}

// sendTen sends ten more bytes, and then cuts the connection.
func sendTen(w http.ResponseWriter, r *http.Request) (offset int) {
	if _, err := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-", &offset); err == nil {
		w.Header().Set("Content-Length", strconv.Itoa(len(content)-offset))
		w.WriteHeader(http.StatusPartialContent)
	} else {
		w.Header().Set("Content-Length", strconv.Itoa(len(content)))
	}
	_, _ = io.WriteString(w, content[offset:min(offset+10, len(content))])
	return offset
}

func wantWhole(t *testing.T, client *Client) {
	t.Helper()
	folder, _, err := client.Snapshot(t.Context(), "maker/model", commit, files[1])
	data, _ := os.ReadFile(filepath.Join(folder, names[1]))
	if err != nil || string(data) != content {
		t.Errorf("got %q, %v", data, err)
	}
}

func blobsIn(client *Client) []string {
	left, _ := filepath.Glob(filepath.Join(client.Cache, "models--*", "blobs", "*"))
	return left
}

func TestADownloadWaitsAndResumes(t *testing.T) {
	h := new(fakeHub)
	var isDown atomic.Bool
	var restarts atomic.Int32
	h.send = func(w http.ResponseWriter, r *http.Request) {
		switch n := h.downloads.Load(); {
		case n%2 == 1:
			w.WriteHeader(http.StatusTooManyRequests)
		case isDown.Load() && n > 2:
			w.WriteHeader(http.StatusServiceUnavailable)
		case sendTen(w, r) == 0:
			restarts.Add(1)
		}
	}
	client := serve(t, h)
	isDown.Store(true)
	if _, _, err := client.Snapshot(t.Context(), "maker/model", commit, files[1]); err == nil || strings.Contains(err.Error(), "TOKEN") {
		t.Errorf("got %v", err)
	}
	isDown.Store(false)
	if wantWhole(t, client); restarts.Load() != 1 || len(blobsIn(client)) != 1 {
		t.Errorf("it began %d times, and left %v", restarts.Load(), blobsIn(client))
	}
}

func TestADamagedStartIsThrownAway(t *testing.T) {
	client := serve(t, &fakeHub{send: func(w http.ResponseWriter, r *http.Request) { sendTen(w, r) }})
	killed := repository{client, "maker/model"}.path("blobs", fmt.Sprintf("%x-killed%s", sha256.Sum256([]byte(content)), partialSuffix))
	if err := errors.Join(os.MkdirAll(filepath.Dir(killed), 0o777), os.WriteFile(killed, []byte("junk"), 0o666)); err != nil {
		t.Fatal(err)
	}
	wantWhole(t, client)
}

func TestMachinesThatShareNoLock(t *testing.T) {
	for _, noLinks := range []bool{false, true} {
		var arrived, machines sync.WaitGroup
		arrived.Add(2)
		client := serve(t, &fakeHub{send: func(w http.ResponseWriter, _ *http.Request) {
			arrived.Done()
			arrived.Wait()
			fmt.Fprint(w, content)
		}})
		client.NoLinks = noLinks
		r := repository{client, "maker/model"}
		remote, err := r.describe(t.Context(), commit, names[1])
		link := r.path("snapshots", commit, names[1])
		if err := errors.Join(err, os.MkdirAll(r.path("blobs"), 0o777), os.MkdirAll(filepath.Dir(link), 0o777)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			machines.Go(func() {
				if err := r.store(t.Context(), remote, "", link); err != nil {
					t.Error(err)
				}
			})
		}
		machines.Wait()
		wantWhole(t, client)
		if info, err := os.Lstat(link); err != nil || noLinks && !info.Mode().IsRegular() {
			t.Errorf("got %v, %v", info, err)
		}
	}
}

func TestAMirrorsOtherFilesStayOut(t *testing.T) {
	h := new(fakeHub)
	client := serve(t, h)
	for _, name := range names {
		_, _, err := client.Snapshot(t.Context(), "maker/model", commit, File{Name: name, SHA256: strings.Repeat("0", 64)})
		if !errors.Is(err, errOtherFile) || len(blobsIn(client)) > 0 || h.downloads.Load() != 1 {
			t.Errorf("%s: got %v and %v after %d downloads", name, err, blobsIn(client), h.downloads.Load())
		}
	}
	locks, _ := filepath.Glob(filepath.Join(client.Cache, ".locks", "*", "*.lock"))
	if info, err := os.Stat(locks[0]); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o664 {
		t.Errorf("got %v, %v", info.Mode(), err)
	}
}
