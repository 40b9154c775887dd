package progress

import (
	"sync"
	"time"
)

// A Meter counts what a job has read, and how much of that it has finished.
// A slow job reads minutes ahead. It is safe for concurrent use.
type Meter struct {
	mutex          sync.Mutex
	total, bytes   int64 // of input; total is 0 if unknown
	read, finished tally

	// Rates count from the first sentence, which on a resume is far in.
	start        time.Time
	bytesAtStart int64
}

type tally struct{ sentences, words int64 }

// New returns a meter for total bytes of input, or 0 if the size is unknown.
func New(total int64) *Meter { return &Meter{total: total} }

// AddBytes counts bytes taken from the input.
func (m *Meter) AddBytes(n int64) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.bytes += n
}

// AddSentences counts sentences, and their words, as read.
func (m *Meter) AddSentences(sentences, words int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.read.sentences == 0 {
		m.start, m.bytesAtStart = time.Now(), m.bytes
	}
	m.read.sentences += int64(sentences)
	m.read.words += int64(words)
}

// Finish counts sentences that were read, and their words, as finished.
func (m *Meter) Finish(sentences, words int) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.finished.sentences += int64(sentences)
	m.finished.words += int64(words)
}

// A Reading is the state of a Meter at one time.
type Reading struct {
	Sentences, Words int64
	Rate             float64       // words a second
	Share            float64       // of the input, from 0 to 1; 0 if unknown
	Left             time.Duration // 0 if unknown
}

// Read says how far the reading has come.
func (m *Meter) Read() Reading {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.reading(m.read, m.bytes)
}

// Finished says how far the work has come.
func (m *Meter) Finished() Reading {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	bytes := m.bytes
	if m.finished.words < m.read.words {
		share := float64(m.finished.words) / float64(m.read.words)
		bytes = m.bytesAtStart + int64(share*float64(m.bytes-m.bytesAtStart))
	}
	return m.reading(m.finished, bytes)
}

func (m *Meter) reading(count tally, bytes int64) Reading {
	r := Reading{Sentences: count.sentences, Words: count.words}
	if m.total > 0 {
		r.Share = min(1, float64(bytes)/float64(m.total))
	}
	elapsed := time.Since(m.start)
	if count.sentences == 0 || elapsed <= 0 {
		return r
	}
	r.Rate = float64(count.words) / elapsed.Seconds()
	if done := bytes - m.bytesAtStart; done > 0 && m.total > bytes {
		r.Left = time.Duration(float64(elapsed) * float64(m.total-bytes) / float64(done)).Round(time.Second)
	}
	return r
}
