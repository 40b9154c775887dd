// Package conllu reads and writes CoNLL-U, the format of Universal Dependencies (UD). It reads
// CoNLL-X and CoNLL-2009 too.
//
// # Reading
//
// Each word with dependents becomes the head of one phrase, whose label is its tag and P. So a
// non-projective dependency becomes a gap:
//
//	1	Darüber	darüber	ADV	_	_	3	advmod	_	_
//	2	wird	werden	AUX	_	_	0	root	_	_
//	3	gelacht	lachen	VERB	_	_	2	xcomp	_	_
//
//	(ROOT (AUXP (VERBP (ADV 0=Darüber) (VERB 2=gelacht)) (AUX 1=wird)))
//
// The phrase gets the word's relation as its function, and the word gets hd. The tag is UPOS, or
// else XPOS. An enhanced dependency on another head becomes a secondary edge. The comments sent_id
// and "newdoc id" are the ids, and other comments are kept. A sentence with _ for any head has no
// tree. In CoNLL-2009, the predicted columns stand in for missing gold ones. Tags such as <s> may
// stand around the sentences.
//
// UD splits "zum" into "zu dem", and TIGER does not. With --surface-tokens the words are read as
// they are written, with no annotation, which is what a model of such a treebank needs.
//
// From CoNLL-U to CoNLL-U, a sentence that nothing has changed is written as it was read. One with
// a new tree or new tags keeps its multiword tokens and MISC. Other formats lose XPOS beside a
// UPOS, MISC, and enhanced relabellings of the basic head. They also lose these, which a notice
// counts: the lines of multiword tokens (their words stay), empty nodes, and enhanced dependencies
// on a word that heads no phrase.
//
// # Writing
//
// The heads and relations of a parse are those of the model's treebank, not UD's. So the file fails
// level 2 of UD's validator on the names of its relations.
//
// Each child's head word depends on its parent's. The relation is the child's function, or else
// punct or dep. Trees with no heads marked get the head scheme that their tags suggest. There is
// one root, which is punctuation only if there is nothing else. As the validator asks, all text is
// composed (NFC), and DEPS has the basic head and any secondary edges. SpaceAfter=No comes from the
// sentence's text.
//
// Tags that are not universal go in XPOS, and morphology that is not in UD's spelling goes in MISC
// as Morph=. UPOS is then mapped from the tags of CGN, STTS or Penn, and is X for any other. A
// comment says so, and such a sentence is read back with its XPOS as the tag. The map goes by the
// tag alone. So a Dutch auxiliary and English "have" and "be" are VERB, and Penn's IN is always
// ADP.
//
// These are lost: phrase labels, unary phrases, the layering of phrases with one head word, and the
// functions of head children. A lemma _ reads back as unknown, and a tab or line end in a field
// becomes a space.
//
// # TIGER's phrases
//
// With --phrases tiger, dependencies with STTS tags and TIGER's edge labels become TIGER's flat
// phrases. spaCy's German pipelines give such input. Other tags, and UD's labels, are refused.
//
//   - A word with dependents heads an S if it is a finite verb, a VP if it is another verb, and a
//     PP if it is an adposition. Other words head an NP, AP or AVP. A PP takes in its noun's
//     dependents.
//   - The labels pm, pnc, nmc, adc, uc, avc and rs give VZ (or AA), PN, NM, MTA, CH, AVP and DL.
//   - A chain of cd and cj gives one CS, CNP, CVP and so on, or CO for unlike conjuncts. What
//     precedes the first noun is shared, unless a later noun has an attribute of its own.
//   - A subject or conjunction with no verb gives an S, with the head as its PD.
//   - A crossing arc gives a gap.
//
// Labels become functions, in upper case, and the tag is XPOS. Punctuation hangs under the root, as
// in TIGER. No heads are marked, and there are no secondary edges. Names that are whole phrases,
// such as "Berliner Straße", get no PN.
//
// The input is taken for a parser's output. In sentences of up to 500 words, a parser's typical
// errors are mended first. That may change a treebank's own dependencies too.
//
//   - A verb with a subject becomes finite, and one under an auxiliary or with "zu" does not. Its
//     morphology follows.
//   - An object or a fronted PP moves from an auxiliary to the full verb, which gives the VP a gap.
//   - Of two subjects, one becomes an object.
//   - A relative clause that is far from its head, or does not agree with it, moves to the nearest
//     noun that agrees.
//   - A clause with "dass", "ob" or "zu" joins its "es" or "darauf". An "als" or "wie" joins its
//     comparative or "so".
//   - Where a clause is coordinated with a noun, or a subject is taken for a conjunct, the clauses
//     are coordinated.
//   - In "Schade, dass …", "Schade" becomes the main clause.
package conllu
