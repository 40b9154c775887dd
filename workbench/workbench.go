// Package workbench is crossbranch in a browser: one searches a corpus there, checks
// counts, corrects trees and steps through derivations. docs/workbench.md is the manual.
//
// Its handlers only render the values of package stages. Its pages are in the folder
// pages, as plain modules, so that Go alone builds it.
package workbench

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/stages"
)

// DefaultPort is tried first, so that bookmarks outlast a restart.
const DefaultPort = 8417

// Options say where the workbench listens, and what it works with.
type Options struct {
	// Port is on loopback. If it is 0, it is DefaultPort, or any other if that is taken.
	Port int

	// Open shows the workbench in the user's browser.
	Open bool

	// Folder keeps sheets, corrections and added texts. If it is empty, it is the first
	// input's path with ".workbench", or with no input "crossbranch.workbench".
	Folder string

	// Query has the macros, named queries and scheme for every search.
	Query stages.Query

	// Reparsing names the model, if not the one that parsed the corpus.
	stages.Reparsing

	// Describe words an error for the page. If it is nil, the error's own text is shown.
	Describe func(error) string
}

// A server is one running workbench.
type server struct {
	Options
	job     *stages.Job
	library *library
}

// Serve runs the workbench on an input, which may have no paths, until ctx is done. The
// first line that it prints is its address, with the token that a browser needs.
func Serve(ctx context.Context, job *stages.Job, in stages.Input, options Options) error {
	if options.Describe == nil {
		options.Describe = error.Error
	}
	s := &server{Options: options, job: &stages.Job{Log: quiet(job.Log), Workers: job.Workers, Models: job.Models}}
	var err error
	if s.library, err = s.openLibrary(ctx, in); err != nil {
		return err
	}
	listener, err := listen(options.Port)
	if err != nil {
		return err
	}
	defer listener.Close()
	g := guard{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), token: rand.Text(), next: s.routes()}
	if _, err := fmt.Fprintln(cmp.Or[io.Writer](job.Stdout, os.Stdout), g.address()); err != nil {
		return err
	}
	job.Log.Info().Str("folder", s.library.folder).Msg("the workbench is at that address until Ctrl-C, and saves your work as you go")
	if options.Open {
		go func() {
			if err := openBrowser(g.address()); err != nil {
				job.Log.Warn().Msgf("no browser opened (%v): paste the address into one", err)
			}
		}()
	}
	return serve(ctx, listener, g)
}

// quiet logs each warning once, where each click would repeat it and add a summary.
func quiet(log zerolog.Logger) zerolog.Logger {
	var logged sync.Map
	return log.Level(max(log.GetLevel(), zerolog.WarnLevel)).Hook(zerolog.HookFunc(func(event *zerolog.Event, _ zerolog.Level, message string) {
		if _, isRepeated := logged.LoadOrStore(message, true); isRepeated {
			event.Discard()
		}
	}))
}

func listen(port int) (net.Listener, error) {
	on := func(port int) (net.Listener, error) { return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port)) }
	listener, err := on(cmp.Or(port, DefaultPort))
	if err != nil && port == 0 {
		return on(0)
	}
	return listener, err
}

func serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	web := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, MaxHeaderBytes: maxAddress,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	// Requests end with ctx, and need only a moment to clear away what they began.
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
	defer cancel()
	if err := web.Shutdown(grace); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return web.Close()
}

func openBrowser(address string) error {
	switch runtime.GOOS {
	case "darwin":
		return exec.Command("open", address).Run()
	case "windows":
		return exec.Command("rundll32", "url.dll,FileProtocolHandler", address).Run()
	}
	return exec.Command("xdg-open", address).Run()
}

//go:embed pages
var embedded embed.FS

func (s *server) routes() http.Handler {
	mux := http.NewServeMux()
	for pattern, h := range map[string]handler{
		"GET /api/library":       s.listLibrary,
		"POST /api/library":      s.addText,
		"GET /api/corpus":        s.on(describe),
		"GET /api/overview":      s.on(overview),
		"POST /api/index":        s.on(index),
		"GET /api/sentence":      s.on(showSentence),
		"GET /api/example":       s.on(example),
		"GET /api/hits":          s.asking(hits),
		"GET /api/counts":        s.asking(counts),
		"GET /api/sheets":        s.on(listSheets),
		"GET /api/sheet":         s.asking(showSheet),
		"POST /api/sheet":        s.asking(drawSheet),
		"GET /api/candidate":     s.asking(showCandidate),
		"POST /api/verdict":      s.asking(judge),
		"GET /api/estimate":      s.asking(estimates),
		"GET /api/doubts":        s.on(doubts),
		"GET /api/draft":         s.on(openDraft),
		"POST /api/edit":         editDraft,
		"POST /api/suggest":      s.on(suggest),
		"POST /api/correction":   s.on(saveCorrection),
		"GET /api/corrections":   s.on(listCorrections),
		"GET /api/derivations":   s.on(derivations),
		"GET /api/instructive":   s.on(instructive),
		"GET /download/hits":     s.asking(downloadHits),
		"GET /download/counts":   s.asking(downloadCounts),
		"GET /download/sheet":    s.asking(downloadSheet),
		"GET /download/tree":     s.on(downloadTree),
		"GET /download/corpus":   s.on(downloadCorpus),
		"GET /download/treebank": s.on(downloadCorrections),
	} {
		mux.Handle(pattern, s.answer(h))
	}
	pages, _ := fs.Sub(embedded, "pages") // the name is valid
	mux.Handle("GET /", withTypes(http.FileServerFS(pages)))
	return mux
}
