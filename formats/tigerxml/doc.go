// Package tigerxml reads and writes TIGER-XML, the format of the TIGER treebank and of TIGERSearch.
//
// A sentence is a graph of words and phrases:
//
//	<s id="s7">
//	  <graph root="s1_501">
//	    <terminals>
//	      <t id="s1_1" word="Es" lemma="es" pos="PPER" morph="--"/>
//	      <t id="s1_2" word="regnet" lemma="regnen" pos="VVFIN" morph="3.Sg"/>
//	    </terminals>
//	    <nonterminals>
//	      <nt id="s1_500" cat="S"><edge label="SB" idref="s1_1"/><edge label="HD" idref="s1_2"/></nt>
//	      <nt id="s1_501" cat="VROOT"><edge label="--" idref="s1_500"/></nt>
//	    </nonterminals>
//	  </graph>
//	</s>
//
// Words and phrases that nothing points to go under the root, with or without a VROOT. The name of
// a <subcorpus> is the document id. A subcorpus in another file is not followed, and a notice names
// it.
//
// Three faults are mended, each with a warning:
//
//   - Of a node's two parents the first stays, and the other edge becomes a secondary one.
//   - A phrase with no children, and a secondary edge to no phrase, are pruned.
//   - A word with an empty form, which is a trace, is removed.
//
// A sentence is bad if it has a cycle, an edge to a missing node or a repeated node id.
//
// What is written passes TigerXML.xsd. So an id becomes an XML name with a digit in it, such as s12
// for 12. The schema has no place for a comment, and some tools read nothing inside a <subcorpus>.
// The comment, the document id and an id that had to change therefore stand in a processing
// instruction, which other tools pass over:
//
//	<?crossbranch original_id="12" doc_id="d1"?>
//
// These are lost: the <head>, node ids, attributes other than those above, and head marks. A lemma,
// tag, morphology or function "--" reads back as unknown. Characters that XML 1.0 forbids are
// written as U+FFFD.
package tigerxml
