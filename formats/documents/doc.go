// Package documents reads the running text of documents that come with markup. None of these
// formats is written.
//
// The text is cut as raw text is, and no sentence runs past the end of a paragraph, a heading or an
// item of a list. A notice counts what is left out that a reader would have seen, such as notes and
// code.
//
// A document's attributes become kept columns, or those that --keep-columns names do. With
// --id-column one of them becomes the document id. That is otherwise the file's name without its
// extension, unless a section below names another.
//
// The columns starts and ends do not point into the file. They count code points in the document's
// running text. That is its paragraphs, with one space for each run of spaces and line ends, and
// with two line feeds between paragraphs. Words that the file itself has cut, in XML or CHAT, have
// no offsets and are no part of that text. To find a word in its sentence's text, subtract the
// first word's offset.
//
// # html
//
// The text is what a browser shows, with entities decoded. The attributes are title, author, date
// and url, which is the canonical link. One <br> is a space, and two end a paragraph. Each cell of
// a table is a paragraph. Scripts, styles, pictures, formulas and form controls are no text.
// Headers, footers and other boilerplate stay.
//
// Menus (<nav>), blocks of code, hidden elements, page numbers and footnote marks are left out and
// counted. A raised mark is a footnote's if it is a link, if it has brackets or stars, or if it is
// a number after punctuation, a year or a word of four letters. Other raised digits stay raised, as
// in 10³ and km².
//
// "--from html" also takes the text from between the tags of XML that no other format reads.
//
// # markdown
//
// This is CommonMark with GitHub's tables and footnotes, read as the page that it stands for. A
// link keeps its text, and footnotes come last. Blocks of code and tables are left out and counted.
//
// Front matter may be YAML or TOML. Its id is the document id, and its other settings are
// attributes. Lists are joined by commas, and nested settings are not read. Without a title there,
// the first heading is the title.
//
// # tei
//
// Each <TEI> is a document, alone or in a <teiCorpus>, and its <text> is read. Its xml:id is the
// document id. The attributes are title, author, date (of the source) and speaker.
//
//   - <s> is one sentence, with its xml:id or n as the id.
//   - <w>, <pc> and <c> are words, with lemma, pos (or else type) and msd. Text between such words
//     is cut into words. Outside an <s>, a sentence ends at a full stop, ! or ?.
//   - A word's norm, reg or orig, or <orig> and <reg> inside it, give the word as written and its
//     normal form.
//   - Of <w> inside <w>, the outer word is read, or the inner ones if it has no text of its own.
//   - Of <choice> and <app>, one reading is taken: the correction, regularisation, expansion or
//     <lem>, or else the first.
//   - <lb>, <pb> and <cb> are a space, or nothing with break="no". A word that a hyphen or ¬ breaks
//     there is joined.
//   - The end of a line in the file is a space. After ¬ or a soft hyphen, and with --join-hyphens
//     after any hyphen, it counts as <lb>.
//   - <speaker>, or else who, gives the attribute speaker, and no text.
//   - <xi:include> earns a warning that names the file. Give that as an input too.
//   - <note>, <stage>, <desc> and <figDesc> are left out and counted. <del>, <fw> and <surplus> are
//     no part of the text.
//
// In any XML, the entities that the file declares are expanded to their text. No other file is
// opened for one.
//
// # xml-sentences
//
// This is any other XML with its sentences in <s>, such as OPUS and the British National Corpus.
// They are read as in TEI, and nothing outside them is. WebLicht's TCF is refused: save it as
// CoNLL-U.
//
// # folia
//
// The xml:id of <FoLiA> is the document id, and the title and each other <meta> are attributes.
// FoLiA may repeat a text at each level, and the lowest is read: words, else sentences, else
// paragraphs. A word keeps its lemma and tag. A CGN tag such as N(soort,mv) becomes the tag n and
// that morphology, as the Dutch model has them.
//
// Of a correction, the new text is read. Of several text classes "current" is read, or without that
// the first. A word's text of the class "contemporary" or "normalized" is its normal form.
//
// # subtitles
//
// This is SubRip or WebVTT. Only speech is text, and not numbers, times, styling or the dashes
// before speakers. These are left out and counted: sounds in square brackets or between stars,
// names in capitals before a colon, and the lines that rolling captions show again.
//
// A sentence may run over several cues, but not past a change of speaker or a pause of three
// seconds. The attributes are speaker and time. The time is the start of the latest cue, up to the
// sentence's first word, that follows such a break or a full stop.
//
// # chat
//
// This is a transcript of CHILDES or TalkBank, with the attributes speaker, role and age. Each
// utterance is a sentence of what was said, without fillers (&-uh), retracings, xxx, pauses and
// codes. "(be)cause" and "nie [: niet]" are read as spoken, with the full word as the normal form.
// Dependent tiers such as %mor are left out.
//
// # wet
//
// This is the text of a web crawl, as Common Crawl gives it. Each page is a document, and each line
// a paragraph. The document id is the record's, or else its address, and the attributes are url,
// date and language. A WARC file of whole pages is refused.
//
// # wiki
//
// This is the default output of WikiExtractor, whose --json output is a table. The id of <doc> is
// the document id, and its other attributes are kept. Each line is a paragraph. The first is left
// out if it repeats the title, and so are the tags that its --links and --html leave in.
//
// # numbered
//
// Each line is a number, a tab and one sentence, as in the Leipzig corpora. The number is the
// sentence's id, and there is no document id. A semicolon, comma or bar may stand for the tab.
// Offsets count from 0 in each line.
//
// # utterances
//
// Each line is a document id such as Zitting_1.u2, a tab and a document, as in ParlaMint's text
// files.
//
// # Limits
//
// Time grows in step with the input, which BenchmarkGrowth shows. A file is refused past these
// limits:
//
//   - An HTML or Markdown page is held in memory. It may have 16 MiB, and nest elements 512 deep.
//   - Markdown may have 256 KiB with no empty line, 500 links on a line, and 200,000 cells in a
//     table.
//   - XML's entities may have 1 MiB together, and go through 20 others. They may add 1 MiB to a
//     file, and ten times its size.
//   - The other formats are read as streams. A paragraph or line may have 16 MiB, and elements may
//     nest 1,000 deep.
package documents
