package parser

import (
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/crossbranch/crossbranch/nn"
	"github.com/crossbranch/crossbranch/parser/internal/network"
	"github.com/crossbranch/crossbranch/parser/internal/pretrained"
	"github.com/crossbranch/crossbranch/parser/internal/search"
	"github.com/crossbranch/crossbranch/tree"
)

// A Parser searches many sentences at once, a step in each per round, so that
// every layer is one matrix product a round. It serves one goroutine.
type Parser struct {
	model   *Model
	options Options

	transformer *pretrained.Transformer // nil without a pretrained encoder

	runner *network.Runner
	pool   *network.Pool
	active []task
	idle   []*search.Search
	words  int // of the active searches

	// Scratch.
	points []network.Point
	trees  []network.Tree
}

// A task is a piece that is being searched.
type task struct {
	*search.Search
	piece *piece
}

const (
	// When fewer than activeWords words are being searched, the encoder reads
	// about groupWords more. That fills the matrix products, and not the cache.
	activeWords = 128
	groupWords  = 192

	// Past memoryLimit bytes of vectors only the oldest searches go on, until
	// they have made room. None starts past half of it.
	memoryLimit = 24 << 20
	oldest      = 2

	// idleStates bounds the room that finished searches keep for later ones.
	idleStates = 1 << 15
)

// NewParser returns a parser for m.
func (m *Model) NewParser(options Options) (*Parser, error) {
	options, err := options.complete(m)
	if err != nil {
		return nil, err
	}
	p := &Parser{model: m, options: options}
	if p.transformer, err = m.transformerFor(options.Engine); err != nil {
		return nil, err
	}
	p.reset()
	return p, nil
}

func (p *Parser) reset() {
	p.runner = network.NewRunner(p.model.network, nn.NewTape(p.options.Engine))
	if p.transformer != nil {
		p.runner.Encoder = p.transformer.NewReader(nil)
	}
	p.pool, p.active, p.idle, p.words = new(network.Pool), nil, nil, 0
}

// Settings returns all that decides p's results besides the input.
func (p *Parser) Settings() map[string]string {
	o := &p.options
	settings := map[string]string{
		"model_hash": p.model.info.Hash,
		"beam":       strconv.Itoa(o.Beam),
		"kbest":      strconv.Itoa(o.KBest),
		"confidence": strconv.FormatBool(o.Confidence),
		"retag":      strconv.FormatBool(o.Retag),
		"precision":  o.Precision,
		"kernels":    o.Engine.Name(),
	}
	if o.LabelAll {
		settings["label_all"] = "true"
	}
	if arithmetic := nn.ArithmeticOf(o.Engine); arithmetic != 0 {
		settings["kernels"], settings["arithmetic"] = "any", strconv.Itoa(int(arithmetic))
	}
	return settings
}

// Parse sets the Root and Parse of every sentence, and fills in the tags,
// morphologies and lemmas that are missing, as far as the model predicts them. It
// never looks at the Root that a sentence has. It keeps what is Given, except
// that Parse.Unkept lists what contradicts the rest.
// It does not fail: a sentence's Parse.Status says if the search fell short,
// and only a sentence with no words gets no tree.
//
// A sentence's result does not depend on the others, but batches of some
// thousand words are much faster than single sentences.
func (p *Parser) Parse(batch []*tree.Sentence) {
	jobs := make([]job, len(batch))
	queue := make([]*piece, 0, len(batch))
	for i, sentence := range batch {
		if p.options.Retag {
			p.untag(sentence.Words)
		}
		jobs[i] = p.prepare(sentence)
		for j := range jobs[i].pieces {
			queue = append(queue, &jobs[i].pieces[j])
		}
	}
	// The long ones go first, so that the batch does not end waiting for them.
	slices.SortStableFunc(queue, func(a, b *piece) int { return len(b.words) - len(a.words) })
	if p.tryAll(queue) != nil {
		for i, piece := range queue {
			if len(piece.trees) == 0 {
				piece.failure = p.tryAll(queue[i : i+1])
			}
		}
	}
	for i, sentence := range batch {
		p.assemble(sentence, &jobs[i])
	}
	p.trimIdle()
}

func (p *Parser) untag(words []tree.Word) {
	for i := range words {
		words[i].Tag, words[i].Morph = "", ""
		if p.runner.Lemmas {
			words[i].Lemma = ""
		}
	}
}

// trimIdle keeps every search from growing, in time, to the size of the hardest
// sentence. The roomiest go last, for the next batch's longest sentences.
func (p *Parser) trimIdle() {
	room := func(s *search.Search) int {
		_, room := s.States()
		return room
	}
	total := 0
	p.idle = slices.DeleteFunc(p.idle, func(s *search.Search) bool {
		total += room(s)
		return total > idleStates
	})
	slices.SortFunc(p.idle, func(a, b *search.Search) int { return room(a) - room(b) })
}

// tryAll survives a panic, since one sentence must not end a night's run.
func (p *Parser) tryAll(queue []*piece) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
			p.reset()
		}
	}()
	for len(queue) > 0 || len(p.active) > 0 {
		for len(queue) > 0 && p.words < activeWords && p.pool.Bytes() < memoryLimit/2 {
			queue = queue[p.admit(queue):]
		}
		p.round()
	}
	return nil
}

// admit encodes the first pieces of queue, starts their searches, and returns
// their number.
func (p *Parser) admit(queue []*piece) int {
	var sentences [][]tree.Word
	for words := 0; words < groupWords && len(sentences) < len(queue); {
		next := queue[len(sentences)].words
		sentences, words = append(sentences, next), words+len(next)
	}
	p.runner.Tape.Reset(nil)
	encoding := p.runner.Encode(sentences)
	p.runner.LabelWords(sentences, &encoding)
	row := 0
	for _, piece := range queue[:len(sentences)] {
		s := p.newSearch()
		first := p.runner.Start(s.Chart(), &encoding, row, len(piece.words))
		if piece.given != nil {
			p.runner.Constrain(s.Chart(), piece.given)
		}
		s.Start(first, len(piece.words), p.options.Beam, p.options.trees())
		p.active = append(p.active, task{s, piece})
		row += len(piece.words)
	}
	p.words += row
	return len(sentences)
}

func (p *Parser) newSearch() *search.Search {
	if len(p.idle) == 0 {
		return search.New(p.runner.Network, p.pool)
	}
	s := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	return s
}

// round scores one state of each search, and retires those that end.
func (p *Parser) round() {
	stepping := p.active
	if p.pool.Bytes() > memoryLimit {
		stepping = stepping[:min(len(stepping), oldest)]
	}
	p.points, p.trees = p.points[:0], p.trees[:0]
	for _, s := range stepping {
		p.points = append(p.points, s.Point())
	}
	p.runner.Tape.Reset(nil)
	logProbs := p.runner.Score(p.points)
	for i, s := range stepping {
		if s.Step(logProbs.Value.Row(i)); s.Done() {
			p.finish(s)
		}
	}
	if len(p.trees) > 0 {
		p.runner.LabelTrees(p.trees)
	}
	p.active = slices.DeleteFunc(p.active, func(s task) bool {
		if s.Done() {
			p.retire(s)
		}
		return s.Done()
	})
}

// finish takes the trees of a search that has ended, and notes those to be labelled.
func (p *Parser) finish(s task) {
	piece := s.piece
	piece.unlabelled, piece.overBudget = s.Result()
	if piece.given != nil {
		piece.unlabelled = p.mendAll(piece.unlabelled, piece.given)
	}
	for i, found := range piece.unlabelled {
		if i == 0 || p.options.LabelAll {
			p.trees = append(p.trees, network.Tree{Chart: s.Chart(), Words: piece.words, Root: found.Root})
		}
	}
}

func (p *Parser) retire(s task) {
	s.piece.trees = s.piece.unlabelled
	s.Release()
	p.words -= len(s.piece.words)
	p.idle = append(p.idle, s.Search)
}
