//go:build !unix

package index

func changeTime(string) int64 { return 0 }
