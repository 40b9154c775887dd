// Package vertical reads the vertical text of web corpora, as the Corpus Workbench and the Sketch
// Engine take it.
//
// A line holds a word, its tag and its lemma, with tabs between:
//
//	<doc id="d1" genre="blog">
//	<s id="s1">
//	Häuser	NN	Haus
//	.	$.	.
//	</s>
//	</doc>
//
// XML's entities are decoded, and a first column that numbers the words is passed over. If another
// column looks like the lemmas, that one is read. If the third looks like tags, no lemmas are read.
// A notice says so. The comment <!-- #vrt positional-attributes: … --> names the columns instead,
// of which word, lemma, pos, msd and norm are read.
//
// A line may hold several tags of markup, and a tagger's output needs none. <s> or <sentence> marks
// a sentence. Without them, a sentence ends at a blank line or a paragraph tag. In a file with no
// blank lines it also ends at a full stop, ! or ?.
//
// <doc>, <text>, <document> or <article> marks a document. Its id, or the attribute that
// --id-column names, is the document id. Its other attributes, or those that --keep-columns names,
// become kept columns.
//
// These are lost: other columns, other markup, and the attributes of a sentence besides its id.
package vertical
