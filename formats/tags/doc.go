// Package tags puts a tagger's output on the sentences of a corpus, and checks that the two have
// the same words.
//
// The file's layout is recognised:
//
//   - Tagged text has a sentence on each line, as word/TAG.
//   - In CoNLL-X and CoNLL-U the tag is column 5. It is column 4 if column 5 is _, or if column 4
//     fits the model's or the treebank's tags better.
//   - In CoNLL-2009, or its first eight columns as MarMoT writes them, the tag is PPOS, or else
//     POS.
//   - With a word on each line and a blank line after each sentence, the tag is the second of two
//     or three columns.
//
// The words must be the same in both files, apart from bracket escapes such as -LRB-. The first
// difference in a word, in a sentence's length or in the number of sentences stops the command, and
// is named.
package tags
