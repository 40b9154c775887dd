package hub

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/crossbranch/crossbranch/internal/atomicfile"
)

// A repository is one model's part of the cache. Its blobs are named by their
// hashes, and a snapshot's files are links to them.
type repository struct {
	*Client
	name string
}

func (r repository) folder() string { return "models--" + strings.ReplaceAll(r.name, "/", "--") }

func (r repository) path(parts ...string) string {
	return filepath.Join(r.Cache, r.folder(), filepath.Join(parts...))
}

func (r repository) mainCommit(ctx context.Context, file string) (string, error) {
	ref := r.path("refs", mainBranch)
	if known, err := os.ReadFile(ref); err == nil && commitPattern.Match(known) {
		return string(known), nil
	}
	remote, err := r.describe(ctx, mainBranch, file)
	if err != nil {
		return "", err
	}
	if !commitPattern.MatchString(remote.commit) {
		return "", fmt.Errorf("%s does not say which revision it has", r.Endpoint)
	}
	if err := os.MkdirAll(filepath.Dir(ref), 0o777); err != nil {
		return "", err
	}
	return remote.commit, atomicfile.WriteFile(ref, []byte(remote.commit))
}

var errOtherFile = errors.New("the server has another file than the one that the model was trained with; if HF_ENDPOINT names a mirror, try without it")

// fetch puts a file in its snapshot. Of several processes that start together,
// one downloads it and the others wait, if the lock reaches them.
func (r repository) fetch(ctx context.Context, commit string, file File) error {
	link := r.path("snapshots", commit, file.Name)
	if exists(link) {
		return nil
	}
	remote, err := r.describe(ctx, commit, file.Name)
	if err != nil {
		return err
	}
	if file.SHA256 != "" && len(remote.etag) == hex.EncodedLen(sha256.Size) && remote.etag != file.SHA256 {
		return errOtherFile
	}
	blob, lockFile := r.path("blobs", remote.etag), filepath.Join(r.Cache, ".locks", r.folder(), remote.etag+".lock")
	for _, path := range []string{link, blob, lockFile} {
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	lock := flock.New(lockFile, flock.SetPermissions(lockMode))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 200*time.Millisecond); err != nil && ctx.Err() != nil {
		return err // any other says that there are no locks here, which only save work
	}
	_ = os.Chmod(lockFile, lockMode) // whatever the umask, unless it is another user's
	if exists(link) {
		return nil
	}
	return r.store(ctx, remote, file.SHA256, link)
}

// lockMode lets the users who share a cache share its locks.
const lockMode = 0o664

// store makes link lead to a file's blob or, where there are no links, be the file.
func (r repository) store(ctx context.Context, remote remoteFile, wanted, link string) error {
	blob, draft := r.path("blobs", remote.etag), link+"-"+rand.Text()
	// Windows allows links only to some users.
	if r.NoLinks || os.Symlink(filepath.Join("..", "..", "blobs", remote.etag), draft) != nil {
		if exists(blob) {
			return copyFile(blob, draft, link)
		}
		return r.ensure(ctx, remote, wanted, link)
	}
	if err := errors.Join(os.Remove(draft), r.ensure(ctx, remote, wanted, blob)); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join("..", "..", "blobs", remote.etag), draft); err != nil {
		return err
	}
	return os.Rename(draft, link) // over one that leads nowhere, or that another machine has just made
}

// ensure downloads a file to path, unless another process has put it there.
func (r repository) ensure(ctx context.Context, remote remoteFile, wanted, path string) error {
	if exists(path) {
		return nil
	}
	if err := r.download(ctx, remote, wanted, path); err != nil && !exists(path) {
		return err
	}
	return nil
}

func copyFile(from, draft, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(draft)
	if err != nil {
		return err
	}
	defer os.Remove(draft)
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Sync(), target.Close()); err != nil {
		return err
	}
	return os.Rename(draft, to)
}
