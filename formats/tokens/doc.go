// Package tokens reads and writes tokenised text.
//
// A sentence takes one line, with spaces of any kind between its words. Blank lines are passed over
// and counted, so a sentence's number is not always that of its line. "--keep-columns line" adds a
// column with the number of the line, from 1. It does the same for tagged, lines and discbracket.
package tokens
