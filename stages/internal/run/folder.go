package run

import (
	"os"
	"path/filepath"
	"sync"

	"github.com/crossbranch/crossbranch/formats/table"
	"github.com/crossbranch/crossbranch/internal/atomicfile"
	"github.com/crossbranch/crossbranch/internal/usage"
	"github.com/crossbranch/crossbranch/stages/internal/env"
	"github.com/crossbranch/crossbranch/stages/internal/step"
)

// A Folder takes the tables of a command that writes several.
type Folder struct {
	Env  *env.Env
	Path string

	// Settings is called at a table's first rows, which settle some of them.
	Settings func() step.Settings
}

// Make makes sure of the folder, outside those that are read.
func (f Folder) Make() error {
	info, err := os.Stat(f.Path)
	isFile := err == nil && !info.IsDir()
	if isFile || f.Path == "-" {
		return usage.Errorf("-o %s: a folder is needed", f.Path)
	}
	if err := f.Env.Protected.CheckFolder(f.Path); err != nil {
		return err
	}
	return os.MkdirAll(f.Path, 0o777)
}

// Join returns the path of a file in the folder.
func (f Folder) Join(file string) string { return filepath.Join(f.Path, file) }

// Check refuses a file of the folder that cannot take results.
func (f Folder) Check(file string) error { return Output{Path: f.Join(file)}.Check(f.Env) }

// A Table is a Parquet file that appears when it is committed.
type Table[Row any] struct {
	file *atomicfile.File
	rows func() (Writer[Row], error)
}

// CreateTable starts a file in f, for the table of the given name. It has the
// default columns unless some are named.
func CreateTable[Row any](f Folder, file, name string, columns ...string) (*Table[Row], error) {
	if err := f.Check(file); err != nil {
		return nil, err
	}
	draft, err := atomicfile.Create(f.Join(file))
	if err != nil {
		return nil, err
	}
	rows := sync.OnceValues(func() (Writer[Row], error) {
		options := Output{}.options(f.Env, f.Settings())
		options.Columns = columns
		return table.NewRowWriter[Row](draft, table.Parquet.Name, name, options)
	})
	return &Table[Row]{file: draft, rows: rows}, nil
}

// Write adds rows.
func (t *Table[Row]) Write(rows []Row) error {
	w, err := t.rows()
	if err != nil {
		return err
	}
	return writeAll(w, rows)
}

// Commit ends the table and makes it appear.
func (t *Table[Row]) Commit() error {
	w, err := t.rows()
	if err != nil {
		return err
	}
	if err := w.Close(); err != nil {
		return err
	}
	return t.file.Commit()
}

// Discard removes a table that is not committed.
func (t *Table[Row]) Discard() { t.file.Discard() }

// WriteTable writes a whole table.
func WriteTable[Row any](f Folder, file, name string, rows []Row) error {
	t, err := CreateTable[Row](f, file, name)
	if err != nil {
		return err
	}
	defer t.Discard()
	if err := t.Write(rows); err != nil {
		return err
	}
	return t.Commit()
}
