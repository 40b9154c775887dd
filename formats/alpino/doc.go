// Package alpino reads and writes the XML of the Alpino and Lassy treebanks.
//
// A file holds one sentence or many, under any root element or as one document after another:
//
//	<alpino_ds version="1.3">
//	  <node id="0" begin="0" end="2" rel="top" cat="top">
//	    <node id="1" begin="0" end="2" rel="--" cat="smain">
//	      <node id="2" begin="0" end="1" rel="su" word="Het" lemma="het" pt="vnw"/>
//	      <node id="3" begin="1" end="2" rel="hd" word="regent" lemma="regenen" pt="ww" postag="WW(pv,tgw,met-t)"/>
//	    </node>
//	  </node>
//	  <sentence sentid="12">Het regent</sentence>
//	</alpino_ds>
//
// Words are ordered by begin, labels are put in upper case, and a co-indexed empty node becomes a
// secondary edge. A word of <sentence> that the tree skips goes under the root, with a warning.
//
//   - The tag is the attribute pt, or else pos.
//   - The lemma is lemma, or else root.
//   - The morphology is postag, or else frame.
//   - The id is sentid, or else the id of <alpino_ds>, or else the name of a file with one
//     sentence: 12 for 12.xml.
//   - Each <meta> becomes a kept column, with a line for each value if its name is repeated.
//
// On writing, the features of postag become attributes too, such as wvorm="pv", and kept columns
// become <meta>. An unknown lemma, tag or morphology is "--" in root, pos or frame. Parses have
// punctuation inside their phrases. With --detach-punctuation it hangs from top, as in the
// treebank, unless it has a function or is all of its phrase.
//
// Several sentences in one file are written inside <treebank>. Alpino's DTD and most of its tools
// want a file for each sentence, which "-o DIR/ --to alpino" gives. Such a file passes the DTD if
// its labels and functions are Alpino's. The folder must be new or empty, and the files appear when
// all are written. Each is named after its id. If that has another shape than the first id, the
// name gets the sentence's place or an s in front, since disco-dop cannot sort a mixture.
//
// These are lost: other attributes, the letter case of labels, a phrase's morphology, document ids
// and head marks. A value "--" reads back as unknown. Characters that XML 1.0 forbids are written
// as U+FFFD.
package alpino
