package formats

import "os"

// FromFile is like Open for a file that is open already. Closing the Input closes it.
func FromFile(file *os.File, options ReadOptions) (*Input, error) {
	in, err := openFile(file, options)
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	in.file = file
	return in, nil
}
