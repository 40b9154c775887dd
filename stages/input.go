package stages

import "github.com/crossbranch/crossbranch/stages/internal/corpus"

type (
	// Input says what a job reads: its paths, how they are read, and the transforms.
	Input = corpus.Input

	// Transforms choose and change sentences as they are read. For another order, or
	// to transform parses, there are steps such as [RootAttach].
	Transforms = corpus.Transforms

	// A Shard is one of Count disjoint shares of an input.
	Shard = corpus.Shard
)
