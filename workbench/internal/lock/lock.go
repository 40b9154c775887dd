// Package lock lets one tab or process at a time change the files of a folder.
package lock

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const (
	retry    = 5 * time.Millisecond
	patience = 20 * time.Second
)

// Folder makes a folder if need be, and calls change while it holds the folder's lock.
// The lock is the kernel's, so it ends with its process.
func Folder(ctx context.Context, folder string, change func() error) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return fmt.Errorf("%w (browse --folder names another place for your work)", err)
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	// NFS grants an exclusive lock only to a writer.
	file := flock.New(filepath.Join(folder, ".lock"), flock.SetPermissions(0o666), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	defer file.Close()
	if _, err := file.TryLockContext(ctx, retry); errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("another workbench is busy with %s: try again", folder)
	} else if err != nil {
		return fmt.Errorf("lock %s: %w (browse --folder names another place for your work)", folder, err)
	}
	return change()
}
