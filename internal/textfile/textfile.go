// Package textfile reads the small files that steer a command: queries, macros,
// rules, parameters and configs.
package textfile

import (
	"io"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
)

// Read returns the text of a file in any encoding, with \n for every line end.
func Read(path string) (string, error) {
	in, err := formats.Open(path, formats.ReadOptions{})
	if err != nil {
		return "", err
	}
	defer in.Close()
	if err := in.DecodeText(); err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(in.Reader, formats.MaxRecord+1))
	if len(text) > formats.MaxRecord {
		err = formats.ErrTooLarge
	}
	if err != nil {
		return "", in.Fault(0, err)
	}
	return strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), nil
}
