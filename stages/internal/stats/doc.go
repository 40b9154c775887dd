// Package stats measures the swaps and gaps of corpora, and writes them as tables and figures.
//
// # Oracle rows
//
// The command oracle writes a row for each sentence and oracle, and stats reads such rows too. Of
// another tool's rows it needs only oracle, words, swaps, mean_jump and mean_moved.
//
//   - source, sentence and id name the sentence, and oracle the oracle.
//   - words and swaps are counts.
//   - mean_jump and mean_moved are means over the sentence's swaps, or 0 if it has none.
//   - transitions is the list of moves.
//   - status is a parse's status, and null for a treebank's tree.
//   - gap_degree, phrases, discontinuous_phrases and ill_nested describe the tree.
//   - proved says whether the minimal oracle's swaps are known to be the fewest. It is null for
//     other oracles, and the column is only there with minimal.
//
// A derivation may have 100,000 swaps, where real sentences seldom need a thousand. A tree that
// needs more is refused, or named and left out with --skip-bad.
//
// # The folder
//
// With -o DIR, stats writes the files below, in place of those of an earlier run. Every Parquet
// table has the column "corpus". The summary is written last, so a folder that has it is whole.
//
//   - sentences.parquet has the oracle rows, with proved.
//   - swaps.parquet, with --swaps, has a row for each swap: source, sentence, id, oracle, step
//     (from 0), jump, moved, jump_label and moved_label. The last two are the labels or tags of the
//     top two items.
//   - lengths.parquet has Figure 3's data for each oracle and length: words, sentences,
//     discontinuous_sentences, and the _mean and _sd of swaps, jump and moved.
//   - labels.parquet has a row for each label and fan-out: fan_out, gap_degree and phrases.
//   - summary.parquet has a row for each oracle: origin, sentences, discontinuous_sentences and
//     left_out; Table 2's swaps_mean, swaps_sd, jump_mean and jump_sd; the same four after plain_;
//     swaps_per_sentence, over all sentences; and the total swaps, with excess_percent (null
//     without minimal) and unproved.
//   - intervals.parquet, in a comparison, has a row for each measure and oracle: value, low and
//     high, and difference, difference_low and difference_high. The measures are
//     discontinuous_sentences_percent, discontinuous_phrases_percent, swaps_per_sentence and
//     swaps_per_100_words.
//   - table2, excess, intervals and discontinuity are the printed tables, as .md and .tex. The last
//     has the gap counts, and every label that has a gap.
//   - figure3a and figure3b are the figures, as .svg, .png and .pdf.
//
// The LaTeX tables need no package. Most are wider than a column, so in a paper with two columns
// change table to table*. One of over 42 rows goes on in another.
//
// A figure's panels are 3.4 inches wide and share their axes. The lines differ in dashes and
// lightness, so they can be printed in grey. With --figure-width the type stays at 8 and 9 points,
// so include the figure unscaled. With --overlay and without --log-axis, each panel has its own
// vertical scale. With --bin, a point stands at the mean length of its sentences. No figure is
// drawn for more than 60 corpora. A PDF's title shows ? for letters outside Western European
// alphabets.
//
// # Corpora
//
// With --by, a corpus is named after its value, or "NAME, VALUE" if the inputs have several names.
// Numbers come in their order, a missing value is (none), and there may be 1,000 corpora. It needs
// trees or parses, but "--by corpus" divides an earlier folder as it was divided.
//
// # JSON
//
// The keys corpus, origin, sentences, discontinuous_sentences, words, left_out, shapes (the gap
// counts) and table2 describe all inputs together. The key table2 has the figures of the summary
// for each oracle. In a comparison, corpora lists the same for each corpus, and intervals has the
// rows of intervals.parquet.
package stats
