// Package testkit gives tests their data: random sentences, and the corpora
// that are kept outside the repository.
package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Shared returns the path of a file or folder under $CROSSBRANCH_DATA. It skips
// the test if the variable is not set, and fails it if the path is missing.
func Shared(t testing.TB, relative string) string {
	t.Helper()
	folder := os.Getenv("CROSSBRANCH_DATA")
	if folder == "" {
		t.Skip("CROSSBRANCH_DATA is not set")
	}
	path := filepath.Join(folder, filepath.FromSlash(relative))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("CROSSBRANCH_DATA is incomplete: %v", err)
	}
	return path
}
