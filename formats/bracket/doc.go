// Package bracket reads and writes the bracketed trees of the Penn Treebank, in which no phrase has
// a gap.
//
// The first of these trees is read, and written, as the second:
//
//	( (S (NP-SBJ-1 (PRP It))
//	     (VP (VBZ seems) (S (NP-SBJ (-NONE- *-1)) (ADJP-PRD (JJ so))))))
//
//	(ROOT (S (NP-SBJ (PRP It)) (VP (VBZ seems) (S (ADJP-PRD (JJ so))))))
//
// SBJ is the function of the NP, and no part of its label. Empty elements go, with the phrases that
// they leave empty, and a notice counts them. In words, -LRB-, -RRB-, -LSB-, -RSB-, -LCB- and -RCB-
// are read as the brackets that they name. Lines of SGML tags between trees are passed over. So are
// comments, which start with /*, /~*, // or a semicolon.
//
// The root is written as ROOT. EVALB's stock parameters delete only TOP, so they would count a
// right bracket too many in every sentence. For EVALB, write both sides with --root-label TOP,
// which discbracket takes too.
//
// These are lost: empty elements and indices, the functions of words, comments, ids, secondary
// edges, lemmas, morphology, document ids and head marks.
//
// # Dialects
//
// A .psd file, or trees with an ID, are read as the Penn historical corpora and IcePaHC have them:
//
//   - (ID DEMO,1.1) is the sentence's id.
//   - CODE, LB and METADATA are empty elements. So are words such as *con* and *T*-1, and 0 unless
//     it is a NUM.
//   - "sagði-segja" is a word and its lemma, if all the file's words are like it.
//   - (PRO^N^SG Wir=wir) is a tag, morphology, word and lemma.
//   - "i@ @m" and "mann$ $inn" are two words. With --surface-tokens they are one, in the first
//     one's place.
//
// In SPMRL's files, (ART-NK##lem=der|case=nom## Der) is a tag, function, lemma and morphology.
//
// # Traces
//
// With --traces attach, a displaced phrase (the antecedent) moves to the place of its trace, and
// the words keep their order. The trace's index may stand on the empty element, as in the Penn
// Treebank and MASC, or on the phrase above it, as in CRAFT.
//
//   - These traces count: *T* (questions, relative clauses and fronting), *ICH* (extraposition),
//     *EXP* ("it … that") and *RNR* (right node raising). The antecedent keeps its label and gains
//     the trace's functions, so a WHNP can be a SBJ.
//   - Any other empty element, such as the * of a passive, goes, with the phrases that it leaves
//     empty.
//   - An antecedent with several traces moves to the nearest. Each other trace becomes a secondary
//     edge, labelled with its function or else its kind.
//   - A trace may be inside its antecedent, as in a quotation around "she said". Then the
//     parenthetical (PRN) is lifted out first. Without one, nothing moves.
//   - An empty antecedent, such as (WHNP-1 (-NONE- 0)), does not move.
//   - If several phrases have the index, the antecedent is the nearest that does not hold the
//     trace.
//
// Every word stays. A notice counts the phrases that moved, and the traces that had no usable
// antecedent.
package bracket
