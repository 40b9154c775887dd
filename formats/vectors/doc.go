// Package vectors reads pretrained word vectors, for train --vectors.
//
// The kind is recognised from the content, which may be compressed:
//
//   - word2vec text, like fastText's .vec, has a first line with the count and the width. Each
//     further line has a word and its numbers.
//   - GloVe is the same without the first line. A word may have spaces.
//   - word2vec binary has the same first line, and then each word, a space and little-endian
//     float32 values.
//   - Polyglot is a pickle of words and a numpy matrix, from Python 2 or 3. It is read as data:
//     nothing in it is run.
//
// A word keeps its first vector, and a notice counts the others. A wrong count or width, and a
// value that is not finite, are errors.
package vectors
