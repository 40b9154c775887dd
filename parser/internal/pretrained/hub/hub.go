// Package hub gets files of Hugging Face models. It shares the cache and the
// environment variables of Hugging Face's own clients.
package hub

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A Client is the settings for reaching the hub.
type Client struct {
	Cache    string // a folder
	Endpoint string
	Token    string
	Offline  bool
	Timeout  time.Duration // for a server that has fallen silent
	Patience time.Duration // before the first retry
	NoLinks  bool          // a snapshot holds its files themselves

	// Progress, if not nil, hears how many of a file's bytes have arrived. The
	// total is -1 if it is not known.
	Progress func(file string, done, total int64)
}

// FromEnvironment returns the client that the HF_ variables describe.
func FromEnvironment() *Client {
	userHome, _ := os.UserHomeDir() // without one, the cache is under the working folder
	pathIn := func(variable string) string { return expand(os.Getenv(variable), userHome) }
	home := cmp.Or(pathIn("HF_HOME"), filepath.Join(cmp.Or(pathIn("XDG_CACHE_HOME"), filepath.Join(userHome, ".cache")), "huggingface"))
	c := &Client{
		Cache:    cmp.Or(pathIn("HF_HUB_CACHE"), pathIn("HUGGINGFACE_HUB_CACHE"), filepath.Join(home, "hub")),
		Endpoint: strings.TrimSuffix(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		Offline:  isSet("HF_HUB_OFFLINE") || isSet("TRANSFORMERS_OFFLINE"),
		Timeout:  time.Minute,
		Patience: time.Second,
		NoLinks:  isSet("HF_HUB_DISABLE_SYMLINKS"),
	}
	if seconds, err := strconv.Atoi(os.Getenv("HF_HUB_DOWNLOAD_TIMEOUT")); err == nil && seconds > 0 {
		c.Timeout = time.Duration(seconds) * time.Second
	}
	if !isSet("HF_HUB_DISABLE_IMPLICIT_TOKEN") {
		stored, _ := os.ReadFile(cmp.Or(pathIn("HF_TOKEN_PATH"), filepath.Join(home, "token"))) // most people have none
		c.Token = strings.TrimSpace(cmp.Or(os.Getenv("HF_TOKEN"), os.Getenv("HUGGING_FACE_HUB_TOKEN"), string(stored)))
	}
	return c
}

var variablePattern = regexp.MustCompile(`\$(\w+|\{\w+\})`)

// expand puts in the home folder for ~, and the variables that are set.
func expand(path, home string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		path = home + path[1:]
	}
	return variablePattern.ReplaceAllStringFunc(path, func(variable string) string { return cmp.Or(os.ExpandEnv(variable), variable) })
}

// QuietProgress reports whether the user has asked the hub's clients not to show progress.
func QuietProgress() bool { return isSet("HF_HUB_DISABLE_PROGRESS_BARS") }

func isSet(variable string) bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv(variable)))
}

// These become parts of paths, and come from model files and from the server.
var (
	namePattern   = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)
	commitPattern = regexp.MustCompile(`^[0-9a-f]{40}$`)
	etagPattern   = regexp.MustCompile(`^([0-9a-f]{40}|[0-9a-f]{64})$`)
)

// IsName reports whether a text could name a model on the hub.
func IsName(name string) bool { return namePattern.MatchString(name) }

const mainBranch = "main"

var errOffline = errors.New("it is not in the cache, and HF_HUB_OFFLINE forbids a download")

// A File is one that is asked of a model.
type File struct {
	Name     string
	SHA256   string // if not empty, a file with another stays out of the cache
	Optional bool   // the model may lack it, and offline so may the cache
}

// Snapshot returns a folder that has the files of a model at a commit, and that
// commit. An empty commit asks for the one in the cache, or else the newest.
func (c *Client) Snapshot(ctx context.Context, name, commit string, files ...File) (folder, found string, err error) {
	if !IsName(name) || commit != "" && !commitPattern.MatchString(commit) {
		return "", "", fmt.Errorf("%q at revision %q is no model on the hub", name, commit)
	}
	r := repository{c, name}
	if commit == "" {
		if commit, err = r.mainCommit(ctx, files[0].Name); err != nil {
			return "", "", err
		}
	}
	for _, file := range files {
		if err := r.fetch(ctx, commit, file); err != nil && (!file.Optional || !errors.Is(err, errNotFound) && !errors.Is(err, errOffline)) {
			return "", "", fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	return r.path("snapshots", commit), commit, nil
}

// Cached reports whether Snapshot would need no download.
func (c *Client) Cached(name, commit string, files []string) bool {
	r := repository{c, name}
	return !slices.ContainsFunc(files, func(file string) bool { return !exists(r.path("snapshots", commit, file)) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
