// Package discbracket reads and writes bracketed trees whose words carry their positions.
//
// A tree takes one line, in one of two dialects:
//
//	(ROOT (S (VP (PROAV 0=Darüber) (VVPP 2=gelacht)) (VAFIN 1=wird)))	a comment
//	(VROOT(S(VP(PROAV 1)(VVPP 3))(VAFIN 2)))	Darüber wird gelacht
//
// The first is disco-dop's, and is the one written. The second is that of treetools, which counts
// from 1 and has the words after a tab. A top label VROOT, TOP, top or S1, or none, becomes ROOT.
// Any other top phrase gets a ROOT above it. Labels are read as they stand, hyphens included.
//
// These are lost: ids, functions, secondary edges, lemmas, morphology, document ids and head marks.
package discbracket
