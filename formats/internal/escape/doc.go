// Package escape lets any string stand as one token in the formats that have no escapes of their
// own: export, discbracket, bracket, tagged, tokens, tsv and csv.
//
// A character that would break the format is written as #U+, four hexadecimal digits and #, and is
// read back. That is in the style of disco-dop's #LRB# and #RRB#.
//
//	token                           written as             in
//	New York, or any other blank    New#U+0020#York        all of them
//	text that looks like an escape  its # as #U+0023#      all of them
//	#500, #EOS                      #U+0023#500            export
//	%%                              #U+0025##U+0025#       export
//	( and )                         #LRB# and #RRB#        discbracket
//	( and )                         -LRB- and -RRB-        bracket
//	the tag $(                      $[                     both bracket formats
//	- or = in a phrase's label      #U+002D#, #U+003D#     bracket
//	/ in a tag                      #U+002F#               tagged
//	= + - @ at the start of a cell  #U+003D#SUM(A1)        tsv, csv
//	a list that starts with null    #U+#--                 tsv, csv
//
// The last two keep a spreadsheet from running text as a formula.
//
// Two hyphens stand for an unknown tag, lemma, morphology or function. So one that really is "--"
// reads back as unknown, except from a table. The word "--" is safe everywhere.
//
// No control character of the input reaches a terminal. These formats escape them as they do
// blanks. So do CoNLL-U and xlsx, although CoNLL-U does not read the escape back. JSON has its own
// escapes, and XML has U+FFFD for those that it forbids.
package escape
