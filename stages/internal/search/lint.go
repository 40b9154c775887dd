package search

import (
	"sync"
	"sync/atomic"

	"github.com/crossbranch/crossbranch/internal/flat"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/tree"
)

// A sharedLint serves all workers, and is soon done.
type sharedLint struct {
	mutex sync.Mutex
	lint  *query.Lint
	done  atomic.Bool
}

func (l *sharedLint) isDone() bool { return l.done.Load() }

func (l *sharedLint) add(s *tree.Sentence) { l.with(func() { l.lint.Add(s) }) }
func (l *sharedLint) addFlat(t *flat.Tree) { l.with(func() { l.lint.AddFlat(t) }) }

func (l *sharedLint) with(add func()) {
	if l.isDone() {
		return
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	add()
	l.done.Store(l.lint.Done())
}
