package inputs

import (
	"cmp"
	"slices"
)

const (
	// blockSentences is how many sentences in a row go to one shard when files
	// are cut up. Unfinished data sets depend on it, as they do on all of this
	// file: a change needs a new version of their format.
	blockSentences = 64

	// maxImbalance is how much more than the mean the fullest shard may get
	// when files are dealt out whole.
	maxImbalance = 1.5
)

// A Share is the part of some files that falls to one shard. It depends only
// on the files' order and sizes, so shards agree without talking.
type Share struct {
	index, count int
	owners       []int // each file's shard; nil if files are cut into blocks
}

// Blocks returns the share of shard index out of count when every shard reads
// every file, and keeps some of its blocks.
func Blocks(index, count int) Share { return Share{index: index, count: count} }

// Deal is like Blocks, but gives each shard whole files if that is about even.
func Deal(files []File, index, count int) Share {
	share := Blocks(index, count)
	total := TotalSize(files)
	if len(files) < count || total == 0 {
		return share
	}
	largestFirst := make([]int, len(files))
	for i := range largestFirst {
		largestFirst[i] = i
	}
	slices.SortStableFunc(largestFirst, func(a, b int) int { return cmp.Compare(files[b].Size, files[a].Size) })
	owners, loads := make([]int, len(files)), make([]int64, count)
	for _, file := range largestFirst {
		lightest := slices.Index(loads, slices.Min(loads))
		owners[file] = lightest
		loads[lightest] += files[file].Size
	}
	if float64(slices.Max(loads)) <= maxImbalance*float64(total)/float64(count) {
		share.owners = owners
	}
	return share
}

// Reads reports whether the shard has to read a file.
func (s Share) Reads(file int) bool { return s.owners == nil || s.owners[file] == s.index }

// Keeps reports whether a file's sentence, both counted from 0, is the shard's.
func (s Share) Keeps(file int, sentence int64) bool {
	if s.owners != nil {
		return s.Reads(file)
	}
	return (int64(file)+sentence/blockSentences)%int64(s.count) == int64(s.index)
}
