//go:build unix

package index

import "golang.org/x/sys/unix"

func changeTime(path string) int64 {
	var status unix.Stat_t
	if unix.Stat(path, &status) != nil {
		return 0
	}
	return status.Ctim.Nano()
}
