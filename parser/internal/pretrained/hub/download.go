package hub

import (
	"context"
	"crypto/rand"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// A partial is the start of a file. Each process has its own, since a lock may
// not reach another machine.
type partial struct {
	*os.File
	size int64
	seed string // the partial of another run that this one began as a copy of, if any
}

const partialSuffix = ".incomplete"

// partialsOf lists what any run has of a blob.
func partialsOf(blob string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Dir(blob)) // without them, a download starts anew
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, filepath.Base(blob)+"-") && strings.HasSuffix(name, partialSuffix) {
			paths = append(paths, filepath.Join(filepath.Dir(blob), name))
		}
	}
	return paths
}

// startPartial copies the longest that there is, because its run may still be going.
func startPartial(blob string) (*partial, error) {
	p, longest := new(partial), int64(0)
	for _, path := range partialsOf(blob) {
		if info, err := os.Stat(path); err == nil && info.Size() > longest {
			p.seed, longest = path, info.Size()
		}
	}
	var err error
	if p.File, err = os.Create(blob + "-" + rand.Text() + partialSuffix); err != nil {
		return nil, err
	}
	if seed, err := os.Open(p.seed); err == nil {
		defer seed.Close()
		p.size, _ = io.Copy(p.File, seed) // the rest is downloaded
	}
	return p, nil
}

// pause keeps what has arrived for a later run, in the place of what an earlier one kept.
func (p *partial) pause(blob string) {
	if _ = p.Close(); p.size == 0 || os.Rename(p.Name(), blob+"-paused"+partialSuffix) != nil {
		_ = os.Remove(p.Name())
	}
}

func (p *partial) empty() error {
	p.size = 0
	_, err := p.Seek(0, io.SeekStart)
	return errors.Join(err, p.Truncate(0))
}

var errDamaged = errors.New("it was damaged on its way here: try again")

// check compares the hashes with the server's etag and, unless that is empty, with wanted.
func (p *partial) check(etag, wanted string) error {
	plain, git := sha256.New(), sha1.New()
	hashes := io.Writer(plain)
	if len(etag) == hex.EncodedLen(sha1.Size) {
		fmt.Fprintf(git, "blob %d\x00", p.size)
		hashes = io.MultiWriter(plain, git)
	}
	if _, err := io.Copy(hashes, io.NewSectionReader(p, 0, p.size)); err != nil {
		return err
	}
	switch found := hex.EncodeToString(plain.Sum(nil)); {
	case found != etag && hex.EncodeToString(git.Sum(nil)) != etag:
		return errDamaged
	case wanted != "" && found != wanted:
		return errOtherFile
	}
	return nil
}

// download stores a file at path once it has all arrived, with the right hash.
func (r repository) download(ctx context.Context, remote remoteFile, wanted, path string) error {
	blob := r.path("blobs", remote.etag)
	p, err := startPartial(blob)
	if err != nil {
		return err
	}
	if err := r.complete(ctx, remote, p); err != nil {
		p.pause(blob)
		return err
	}
	if err = p.check(remote.etag, wanted); err != nil {
		_, _, _ = p.Close(), os.Remove(p.Name()), os.Remove(p.seed)
		if errors.Is(err, errDamaged) && p.seed != "" && !exists(p.seed) {
			return r.download(ctx, remote, wanted, path) // the damage may be the other run's
		}
		return err
	}
	if err := errors.Join(p.Sync(), p.Close(), os.Rename(p.Name(), path)); err != nil {
		_ = os.Remove(p.Name())
		return err
	}
	for _, other := range partialsOf(blob) {
		_ = os.Remove(other) // a run that is still going finds the whole file in its place
	}
	return nil
}

// complete goes on for as long as its tries bring it further.
func (r repository) complete(ctx context.Context, remote remoteFile, p *partial) error {
	for furthest, isWhole := p.size, false; !isWhole; furthest = p.size {
		var err error
		isWhole, err = retry(ctx, r.Patience, func() (bool, error) {
			err := r.receive(ctx, remote, p)
			if err != nil && p.size > furthest && ctx.Err() == nil {
				return false, nil
			}
			return err == nil, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r repository) receive(ctx context.Context, remote remoteFile, p *partial) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(r.Timeout, func() { cancel(fmt.Errorf("nothing has arrived for %v", r.Timeout)) })
	defer silence.Stop()
	response, err := r.request(ctx, http.DefaultClient, http.MethodGet, remote.url, p.size)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusRequestedRangeNotSatisfiable: // nothing is left to send
		return nil
	case http.StatusOK: // the server sends it all
		if err := p.empty(); err != nil {
			return err
		}
	}
	done, total := p.size, response.ContentLength
	if total >= 0 {
		total += done
	}
	n, err := io.Copy(p.File, &watchedReader{response.Body, func(n int) {
		silence.Reset(r.Timeout)
		if done += int64(n); r.Progress != nil {
			r.Progress(remote.name, done, total)
		}
	}})
	if p.size += n; errors.As(err, new(*os.PathError)) {
		return backoff.Permanent(err) // the disk's fault
	}
	return err
}

type watchedReader struct {
	io.Reader
	arrived func(bytes int)
}

func (w *watchedReader) Read(p []byte) (int, error) {
	n, err := w.Reader.Read(p)
	if n > 0 {
		w.arrived(n)
	}
	return n, err
}
