// Package tagged reads and writes tagged text.
//
// A sentence takes one line, with spaces of any kind between its words:
//
//	Darüber/PROAV wird/VAFIN gelacht/VVPP 1/2/CARD
//
// The last slash ends the word, and a word with no tag makes a bad sentence. All other annotation
// is lost.
package tagged
