package corpus

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"iter"
	"os"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/pipeline"
)

const (
	// A pipe's start is looked at when so many bytes have come, or none for
	// pipePatience. If they hold no whole sentence, as a table's may not, it is
	// looked at again at twice the size.
	pipeStart    = 64 << 10
	maxPipeStart = 64 << 20
	pipePatience = 200 * time.Millisecond
)

// A pipe is read by a goroutine of its own, so that waiting for it can end.
type pipe struct {
	path   string
	ctx    context.Context
	chunks chan []byte
	err    error // why chunks was closed

	seen    bytes.Buffer // by starts
	pending []byte       // the rest of a chunk, for Read
}

func tapPipe(ctx context.Context, path string, stdin io.Reader) *pipe {
	p := &pipe{path: path, ctx: ctx, chunks: make(chan []byte)}
	go func() {
		defer close(p.chunks)
		p.err = p.pump(cmp.Or[io.Reader](stdin, os.Stdin))
	}()
	return p
}

func (p *pipe) pump(source io.Reader) error {
	if p.path != formats.Stdin {
		file, err := os.Open(p.path)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	buffer := make([]byte, pipeStart)
	for {
		n, err := source.Read(buffer)
		if n > 0 {
			err = cmp.Or(pipeline.Send(p.ctx, p.chunks, bytes.Clone(buffer[:n])), err)
		}
		if err != nil {
			return err
		}
	}
}

// IsPipe tells the formats that more may be slow to come.
func (*pipe) IsPipe() bool { return true }

// Read starts with what starts has seen.
func (p *pipe) Read(buffer []byte) (int, error) {
	if p.seen.Len() > 0 {
		return p.seen.Read(buffer)
	}
	if len(p.pending) == 0 {
		var open bool
		if p.pending, open = <-p.chunks; !open {
			return 0, p.err
		}
	}
	n := copy(buffer, p.pending)
	p.pending = p.pending[n:]
	return n, nil
}

// starts yields more and more of the pipe's start, which Read gives again.
func (p *pipe) starts() iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for size, more := pipeStart, true; more && size <= maxPipeStart; {
			more = p.fill(size)
			head := p.seen.Bytes()
			if len(head) >= size {
				head, size = head[:size], 2*size
			}
			if !yield(head) {
				return
			}
		}
	}
}

// fill reads until size bytes are seen, or some have come and then none for a
// while. It reports whether there may be more.
func (p *pipe) fill(size int) bool {
	var quiet <-chan time.Time
	for p.seen.Len() < size {
		select {
		case chunk, open := <-p.chunks:
			if !open {
				return false
			}
			p.seen.Write(chunk)
			quiet = time.After(pipePatience)
		case <-quiet:
			return true
		case <-p.ctx.Done():
			return false
		}
	}
	return true
}
