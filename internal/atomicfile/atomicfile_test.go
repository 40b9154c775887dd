package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func holds(t *testing.T, path, want string, files int) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
	if entries, _ := os.ReadDir(filepath.Dir(path)); len(entries) != files {
		t.Errorf("the folder holds %v, want %d files", entries, files)
	}
}

func TestTheOldFileStaysUntilTheNewIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out.txt")
	if err := WriteFile(path, []byte("old")); err != nil {
		t.Fatal(err)
	}
	for _, result := range []error{io.ErrUnexpectedEOF, nil} {
		holds(t, path, "old", 1)
		err := Write(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, "new")
			holds(t, path, "old", 2)
			entries, _ := os.ReadDir(filepath.Dir(path))
			if target, ok := Draft(entries[0].Name()); !ok || target != "out.txt" {
				t.Errorf("Draft(%q) = %q, %v", entries[0].Name(), target, ok)
			}
			return result
		})
		if !errors.Is(err, result) {
			t.Fatalf("got %v, want %v", err, result)
		}
	}
	holds(t, path, "new", 1)
}

func TestErrorsNameThePathThatWasAskedFor(t *testing.T) {
	path := filepath.Join(t.TempDir(), "missing", "out.txt")
	err := WriteFile(path, nil)
	if !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), path+":") {
		t.Errorf("got %v", err)
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs symbolic links")
	}
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := errors.Join(os.WriteFile(target, nil, 0o600), os.Symlink(target, link), WriteFile(link, []byte("new"))); err != nil {
		t.Fatal(err)
	}
	holds(t, target, "new", 2)
	if info, _ := os.Stat(target); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
