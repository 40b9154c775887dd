// Package export reads and writes the NEGRA export format, versions 3 and 4.
//
// A sentence is a table with a line for each word and each phrase:
//
//	#FORMAT 4
//	#BOS 7 %% a comment
//	Darüber	darüber	PROAV	--	MO	500
//	wird	werden	VAFIN	3.Sg	HD	501
//	gelacht	lachen	VVPP	--	HD	500
//	#500	--	VP	--	OC	501
//	#501	--	S	--	--	0
//	#EOS 7
//
// The columns are word, lemma, tag, morphology, function and parent. Each secondary edge adds a
// function and a parent. Version 3 has no lemmas. Both versions are read, with or without #FORMAT,
// and with tabs or spaces. The format "export" writes version 4, and "export3" version 3.
//
// A phrase with no words, and a secondary edge to nothing, are pruned with a warning. A sentence is
// bad if it has a cycle, a missing parent, a wrong number of columns, or #BOS without #EOS.
//
// An id must be a number. Any other id, or one whose number is taken, is written as a free number
// and kept in the comment, from which it is read back: "#BOS 12 %% id=s12". Comments on the lines
// of a sentence join the sentence's comment.
//
// These are lost: #BOT tables, the editor, date and origin after #BOS, comments between sentences,
// the numbers of phrases, document ids and head marks.
package export
