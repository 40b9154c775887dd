package documents

import (
	"cmp"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/crossbranch/crossbranch/formats"
)

// WET is the text of a web crawl as Common Crawl gives it: a WARC record for each
// page, and in it a paragraph on each line.
var WET = format(formats.Format{
	Name:       "wet",
	Extensions: []string{".wet"},
	Recognise:  regexp.MustCompile(`^\s*WARC/1\.\d\s+[\w-]+:`).Match,
}, extractCrawl)

var (
	errNoRecord  = errors.New("a record must start here, with WARC/1.0")
	errCutRecord = errors.New("the file ends in the middle of a record")
	errWholePage = errors.New("is a WARC archive of whole pages; extract their text first, or take the crawl's WET files")
)

// A crawlRecord is read by lines and not by its length, since decoding may have changed that.
type crawlRecord struct {
	header map[string]string // by names in lower case
	inText bool
	due    int // bytes that are still to come, at least
}

func extractCrawl(in *formats.Input, s *sink) error {
	var record crawlRecord
	lines := formats.NewLines(in)
	for !s.stopped && lines.Next() {
		line := strings.TrimSpace(lines.Text())
		switch {
		case record.due <= 0 && (line == "WARC/1.0" || line == "WARC/1.1"):
			record = crawlRecord{header: map[string]string{}}
		case record.inText:
			if record.due -= len(lines.Bytes()) + len("\r\n"); record.isText() {
				s.write(line)
				s.endParagraph()
			}
		case record.header == nil && line != "":
			return in.Fault(lines.Number(), errNoRecord)
		case line != "":
			if name, value, _ := strings.Cut(line, ":"); len(record.header) < 100 {
				record.header[strings.ToLower(name)] = strings.Trim(value, " \t<>")
			}
		case record.header["warc-type"] == "response":
			return in.Fault(lines.Number(), errWholePage)
		case len(record.header) > 0:
			record.open(s)
		}
	}
	if record.header != nil && (!record.inText || record.due > 0) && !s.stopped && lines.Err() == nil {
		return in.Fault(lines.Number(), errCutRecord)
	}
	return lines.Err()
}

func (r *crawlRecord) isText() bool { return r.header["warc-type"] == "conversion" }

func (r *crawlRecord) open(s *sink) {
	r.inText = true
	if r.due, _ = strconv.Atoi(r.header["content-length"]); r.isText() { // without one, the next record ends it
		url := r.header["warc-target-uri"]
		s.open(cmp.Or(r.header["warc-record-id"], url), attribute{"url", url},
			attribute{"date", r.header["warc-date"]}, attribute{"language", r.header["warc-identified-content-language"]})
	} else if r.header["warc-type"] != "warcinfo" {
		s.leftOut["records of other kinds"]++
	}
}
