// Package text cuts raw text into sentences and words as the Alpino, TIGER and Penn treebanks do,
// and tells a text's language from its words.
//
// A language is named by its ISO 639-1 code. An empty or unknown code gets neutral rules.
//
// # Words
//
// Words keep the spelling of the source, but for a break at a line's end, and their offsets into
// it. In these examples a space separates words.
//
//   - Abbreviations and initials keep their full stop: Dr. Jansen, bijv., d.w.z., z. B., Goethestr.
//   - So do German ordinals, but not years: "am 20. März", "Friedrich II.", "2014 .".
//   - Numbers stay whole: "3,5", "1.000", "1:0", "25,-", "10 %", "p < .05".
//   - So do compounds and contractions: US-Präsident, in- en uitvoer, en/of, (ex-)lid, Leser:innen,
//     im.
//   - An apostrophe stays with its word: 's ochtends, auto's, Hans' boek. German has "geht 's".
//   - A web or mail address is one word, and so is .NET.
//   - A quotation mark is one word, also if it is typed as two commas or two apostrophes. So is an
//     emoji, or a face such as :-).
//   - A footnote's marker ends its sentence: "aan zee . [ 1 ]".
//
// English is cut as in the Penn treebanks since OntoNotes, which split most compounds:
//
//   - Clitics and contractions are cut off: does n't, wo n't, Kim 's, the dogs ', can not, gon na,
//     there s.
//   - A hyphen or slash is a word: well - known, 7 - 10 days, and / or.
//   - It is not after a prefix or one letter, or in a code: non-stop, e-mail, COX-2, 2002-07-31,
//     1/2.
//   - Signs and units leave their number: $ 5.50, 10 %, 5 pm.
//   - The sentence gets an abbreviation's last full stop: "He left Acme Inc .".
//   - A run of marks, such as ?!, is one word.
//
// Every character is in exactly one word, unless it is blank. Spaces of any width are blank,
// no-break and zero-width ones too, and so are control characters such as NUL. A soft hyphen or a
// direction mark belongs to the word that it touches, and is blank if it touches none.
//
// # Sentences
//
// Punctuation ends a sentence, but a colon or semicolon does not. A quotation of several sentences
// is cut into those sentences, but a quotation with its frame is one: "Stop!" I shouted.
//
// An empty line ends a sentence too, unless a page break (a form feed) comes with it in
// mid-sentence. A single line break is a space. But a line of over 300 bytes cannot be wrapped
// text, so a break next to one does end a sentence, unless a comma precedes it or lower case
// follows.
//
// # Limits
//
// Memory is bounded for any input:
//
//   - A word may have 1,024 bytes. The rest goes on in the next word, with a warning.
//   - A sentence may have 50,000 words or 4 MiB. The rest goes on in the next sentence, with a
//     warning.
//   - 64 KiB of blanks in a row count as an empty line.
package text
