package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/query"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/workbench/internal/corrections"
)

// The limits of a request, in bytes.
const (
	maxAddress = 64 << 10
	maxBody    = 1 << 20
	maxUpload  = 32 << 20
)

// A request is answered by lines of JSON: any number with "progress", and then one with
// "result" or "error". So a page can tell an answer that was cut short.
type request struct {
	url.Values
	ctx      context.Context
	incoming *http.Request
	out      http.ResponseWriter

	reported time.Time
	fileName string // of the download that has begun
}

// A handler returns the result.
type handler func(*request) (any, error)

type object = map[string]any

type failure struct {
	Message   string `json:"message"`
	Line      int    `json:"line,omitempty"` // of a fault in a query
	Column    int    `json:"column,omitempty"`
	Overtaken bool   `json:"overtaken,omitempty"` // another tab has saved the same thing
}

func (s *server) answer(h handler) http.HandlerFunc {
	return func(w http.ResponseWriter, incoming *http.Request) {
		w.Header().Set("Content-Type", "application/x-ndjson")
		r := &request{Values: incoming.URL.Query(), ctx: incoming.Context(), incoming: incoming, out: w}
		result, err := h(r)
		switch {
		case r.fileName != "" && err != nil:
			if r.ctx.Err() == nil {
				s.job.Log.Warn().Msgf("the download %s failed: %s", r.fileName, s.Describe(err))
			}
			panic(http.ErrAbortHandler) // or half a file would look whole
		case r.fileName != "":
		case err != nil:
			if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
				w.WriteHeader(http.StatusRequestEntityTooLarge)
			}
			r.send(object{"error": s.failureOf(err)})
		default:
			r.send(object{"result": result})
		}
	}
}

var advisesFlag = regexp.MustCompile(`[ (](--[a-z]{2}|-m names)`)

func (s *server) failureOf(err error) failure {
	if fault, ok := errors.AsType[*query.SyntaxError](err); ok {
		return failure{Message: fault.Message, Line: fault.Line, Column: fault.Column}
	}
	if tooLarge, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return failure{Message: fmt.Sprintf("that is past the limit of %d MiB", tooLarge.Limit>>20)}
	}
	if errors.Is(err, formats.ErrChanged) {
		s.library.forget()
		return failure{Message: s.Describe(err) + ". Reload the page to go on with the corpus as it is now"}
	}
	message := s.Describe(err)
	if advisesFlag.MatchString(message) {
		message += ". That is an option for starting crossbranch browse"
	}
	return failure{Message: message, Overtaken: errors.Is(err, corrections.ErrOvertaken) || errors.Is(err, errVerdictOvertaken)}
}

// send has no error: a page that has left cancels the context.
func (r *request) send(line object) {
	if json.NewEncoder(r.out).Encode(line) == nil {
		_ = http.NewResponseController(r.out).Flush()
	}
}

func (r *request) report(progress any) {
	r.reported = time.Now()
	r.send(object{"progress": progress})
}

// isDue reports whether a page would like to hear of progress again.
func (r *request) isDue() bool { return time.Since(r.reported) > 200*time.Millisecond }

func (r *request) body(limit int64) (io.Reader, error) {
	if r.incoming.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	return http.MaxBytesReader(r.out, r.incoming.Body, limit), nil
}

// decode reads the body to its end, after which the server notices a page that leaves.
func (r *request) decode(into any) error {
	body, err := r.body(maxBody)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

// number is 0 for a parameter that is missing.
func (r *request) number(name string) (int64, error) {
	if r.Get(name) == "" {
		return 0, nil
	}
	n, err := strconv.ParseUint(r.Get(name), 10, 62)
	if err != nil {
		return 0, fmt.Errorf("the address has %.40q for %s, which is no whole number", r.Get(name), name)
	}
	return int64(n), nil
}

// A download makes a request's answer a file, from its first byte on.
type download struct {
	*request
	name string
}

func (d download) Write(data []byte) (int, error) {
	if d.fileName == "" {
		d.fileName = d.name
		d.out.Header().Set("Content-Type", "application/octet-stream")
		d.out.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": d.name}))
	}
	return d.out.Write(data)
}

// on gives a handler the corpus that the request names.
func (s *server) on(h func(*request, *corpus) (any, error)) handler {
	return func(r *request) (any, error) {
		c, err := s.library.corpus(r.Get("corpus"))
		if err != nil {
			return nil, err
		}
		return h(r, c)
	}
}

// asking gives a handler the question that the request asks.
func (s *server) asking(h func(*request, *question) (any, error)) handler {
	return s.on(func(r *request, c *corpus) (any, error) {
		q, err := c.ask(stages.Query{Text: r.Get("q"), Syntax: query.Syntax(r.Get("syntax"))}, r.Values["where"], r.Values["is"])
		if err != nil {
			return nil, err
		}
		return h(r, q)
	})
}
