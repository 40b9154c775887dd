package workbench

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/rs/zerolog"

	"github.com/crossbranch/crossbranch/formats"
	"github.com/crossbranch/crossbranch/formats/draw"
	"github.com/crossbranch/crossbranch/formats/text"
	"github.com/crossbranch/crossbranch/parser"
	"github.com/crossbranch/crossbranch/stages"
	"github.com/crossbranch/crossbranch/tree"
)

// addText makes a corpus of the file in the body, or with no name of the library's input.
func (s *server) addText(r *request) (_ any, err error) {
	body, err := r.body(maxUpload)
	if err != nil {
		return nil, err
	}
	in, name := s.library.input, plainName(cmp.Or(r.Get("name"), s.library.inputName()))
	stem, _, _ := strings.Cut(name, ".")
	folder, err := newFolder(filepath.Join(s.library.folder, textsFolder), stem)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(folder) // with no trees in it, what stays is no corpus
		}
	}()
	original := filepath.Join(folder, "original")
	if r.Get("name") != "" {
		in = stages.Input{Paths: []string{filepath.Join(original, name)}}
		if err := store(in.Paths[0], body); err != nil {
			return nil, err
		}
	}
	in.Language, in.TextColumn = cmp.Or(r.Get("lang"), in.Language), cmp.Or(r.Get("column"), in.TextColumn)
	if in.SkipBad = in.SkipBad || r.Has("skip"); r.Has("traces") {
		in.Traces = formats.AttachTraces
	}
	in.KeepColumns = slices.Concat(in.KeepColumns, r.Values["keep"])

	// The user knows the file by its name, and not by where its copy is.
	shorten := strings.NewReplacer(original+string(filepath.Separator), "").Replace
	heard := notices{messages: []string{}}
	hear := zerolog.HookFunc(func(_ *zerolog.Event, _ zerolog.Level, message string) { heard.add(asFields.Replace(shorten(message))) })
	job := &stages.Job{Log: zerolog.New(io.Discard).Level(zerolog.WarnLevel).Hook(hear), Workers: s.job.Workers}
	if err := s.parse(r, job, in, stages.Output{Path: filepath.Join(folder, treesFile)}, shorten); err != nil {
		return nil, errors.New(asFields.Replace(shorten(s.Describe(err))))
	}
	return object{"id": filepath.Base(folder), "notices": heard.messages}, nil
}

// asFields words a reader's advice for the form on the page.
var asFields = strings.NewReplacer(
	"--skip-bad", "“Leave out what cannot be read”", "--text-column", "“Column with the text”", "--keep-columns", "“Columns to count by”",
	"--traces attach", "“Move phrases to their Penn traces”", "--lang", "“Language”")

// notices are the first few that readers give, each once.
type notices struct {
	mutex    sync.Mutex
	messages []string
}

func (n *notices) add(message string) {
	const most = 5
	n.mutex.Lock()
	defer n.mutex.Unlock()
	switch {
	case slices.Contains(n.messages, message):
	case len(n.messages) < most:
		n.messages = append(n.messages, message)
	case len(n.messages) == most:
		n.messages = append(n.messages, "there is more of this kind")
	}
}

var notInName = regexp.MustCompile(`[^\pL\pN.]+`)

// plainName is a name that any system takes for one file.
func plainName(name string) string {
	const longest = 50
	runes := []rune(notInName.ReplaceAllString(name, "-"))
	return cmp.Or(strings.Trim(string(runes[max(len(runes)-longest, 0):]), "-."), "text")
}

// newFolder numbers a name that is taken.
func newFolder(parent, name string) (string, error) {
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return "", fmt.Errorf("%w (browse --folder names another place for your work)", err)
	}
	folder := filepath.Join(parent, name)
	for n := 2; ; n++ {
		if err := os.Mkdir(folder, 0o777); !errors.Is(err, fs.ErrExist) {
			return folder, err
		}
		folder = filepath.Join(parent, fmt.Sprintf("%s-%d", name, n))
	}
}

func store(path string, content io.Reader) error {
	if err := os.Mkdir(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// parse leaves a treebank's trees as they are.
func (s *server) parse(r *request, job *stages.Job, in stages.Input, out stages.Output, rename func(source string) string) error {
	source, err := job.Open(r.ctx, in)
	if err != nil {
		return err
	}
	steps := []stages.SentenceStep{stages.Transform("name", nil, func(s *tree.Sentence) error {
		s.Source = rename(s.Source)
		return nil
	})}
	if !source.HasTrees() {
		if in.Language, err = languageOf(r, source); err != nil {
			return err
		}
		name := cmp.Or(s.Model, in.Language)
		if s.Model == "" && !slices.Contains(s.job.ModelNames(), name) {
			return fmt.Errorf("the text seems to be %s, for which there is no model: choose a language to parse it as", text.LanguageName(name))
		}
		model, err := s.job.Model(name)
		if err != nil {
			return err
		}
		if err := model.OpenEncoder(r.ctx, parser.EncoderSource{Folder: s.Encoder}); err != nil {
			return err
		}
		key := "model_file"
		if slices.Contains(s.job.ModelNames(), name) {
			key = "model"
		}
		out.Metadata = map[string]string{key: name}
		steps = append(steps, job.ParseStep(model, parser.Options{Retag: model.Info().Tagger}))
	}
	total := 0
	for sentence, err := range source.Sentences(r.ctx) {
		if err != nil {
			return err
		}
		total += len(sentence.Words)
	}
	if total == 0 {
		return errors.New("there are no sentences in it")
	}
	return job.Run(r.ctx, in, out, append(steps, watch(r, total))...)
}

// languageOf takes the likeliest language for a text that is too short to be sure.
func languageOf(r *request, source *stages.Corpus) (string, error) {
	if language := source.Language(); language != "" {
		return language, nil
	}
	start, err := first(r.ctx, source, 200)
	if err != nil {
		return "", err
	}
	var shares text.Shares
	for _, s := range start {
		shares.Add(s)
	}
	if largest := shares.Largest(0); len(largest) > 0 {
		return largest[0].Language, nil
	}
	return "", errors.New("the text does not show which language it is in: choose one, and try again")
}

// watch is a step that shows the page how far the run is, and one of its latest trees.
func watch(r *request, total int) stages.SentenceStep {
	var mutex sync.Mutex
	done := 0
	return stages.Transform("watch", nil, func(s *tree.Sentence) error {
		mutex.Lock()
		defer mutex.Unlock()
		if done += len(s.Words); r.isDue() {
			svg, _ := draw.Inline(s, draw.Options{}) // one that is too large goes unseen
			r.report(object{"words": done, "of": total, "svg": svg})
		}
		return nil
	})
}
