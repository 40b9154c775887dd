// Package eval scores parses against gold trees, and prints or writes the scores.
//
// # Parameter files
//
// A parameter file is in EVALB's format, with these keys:
//
//   - DELETE_LABEL L deletes the words with the gold tag L. A phrase labelled L gives way to its
//     children. TOP and VROOT also mean ROOT.
//   - DELETE_WORD W deletes the words with that form.
//   - DELETE_LABEL_FOR_LENGTH L keeps the words with that tag from counting towards the cut-off.
//   - DELETE_ROOT_PRETERMS 1 deletes the words right under the gold root.
//   - EQ_LABEL A B and EQ_WORD A B make two things one, symmetrically and transitively. The tags $(
//     and $[ always are one, as are round brackets and -LRB- and -RRB-.
//   - CUTOFF_LEN N sets the cut-off, LABELED 0 ignores labels, and DISC_ONLY 1 is --disconly.
//   - QUOTE_LABEL is as in EVALB. A quote or slash with such a tag on both sides counts, unless
//     both tags are deleted.
//   - DEBUG and MAX_ERROR are ignored. So are TED, LA and DEP, with a warning.
//
// # Scores of each sentence
//
// With -o, eval writes a table with a row for each sentence. "--to tsv" alone prints the rows in
// place of the summary.
//
//   - source, sentence, id and length are the gold sentence's.
//   - status is the parse's, where its format has one. Parses of any status are scored.
//   - gold_brackets, candidate_brackets and matched are counts. Each also stands with the prefix
//     disc_.
//   - precision, recall and f1 are null where there is no bracket to go by, and exact is a Boolean.
//   - scored_words and correct_tags leave out the deleted words.
//
// # JSON
//
// Scores are percentages, unrounded. A score over nothing is 0, where a printed table has a dash.
//
//   - The keys all, cutoff, disc and disc_cutoff each have sentences, gold_brackets,
//     candidate_brackets, matched, precision, recall, f1, exact and pos. They have function_f1,
//     lemma and secondary_f1 where those apply. All four are there with --disconly too.
//   - breakdowns has a list for each breakdown, with name, gold, candidate, matched, precision,
//     recall and f1.
//   - intervals has low and high, for all and disc.
//   - against has f1, other_f1, difference, interval and p_value, for all and disc.
package eval
