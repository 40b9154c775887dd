// Package headrules gives the head schemes by name, reads rule files, and tells which scheme suits
// a treebank.
//
// # Schemes
//
// Each scheme picks the head child of a phrase:
//
//   - alpino takes the first child with the function hd. Failing that it tries cmp, crd, rhd, whd
//     and nucl, in that order, and then takes the first child that is not a word tagged let.
//   - tiger takes the first HD, and else the first PH, AC, DH or CJ. Failing that it takes the
//     first noun or pronoun among the NKs, or the last NK; then the last part of a name or number;
//     then PD.
//   - negra goes by category: a clause's full verb, an NP's last noun, a PP's first preposition,
//     the last conjunct. Its rules are in configs/heads, and follow the experiments of Stanojević
//     and Alhama (2017). A test holds its heads to theirs on the Potsdam Commentary Corpus, where
//     nearly all agree.
//   - penn goes by category, after Collins (1999). Like negra, it looks at an HD edge only in a
//     phrase that it has no rule for.
//   - given takes the head that is already marked, and else the child with the function HD. Failing
//     that it takes the word that the label is made from, such as NOUN in NOUNP, and then the first
//     child that is not punctuation.
//
// # Rule files
//
// The format is disco-dop's. Each line has a label, a direction and the labels of children, in any
// letter case. A comment starts with %.
//
//	% A finite verb if there is one, else the last verb phrase.
//	S    left      VVFIN VAFIN
//	S    rightdis  VP CVP
//	CS   like      S
//
// A child with the function HD is always the head. Otherwise the label's rules are tried in order:
//
//   - left, or left-to-right, takes the leftmost child with the first listed label, else with the
//     second, and so on.
//   - right, or right-to-left, does the same from the right.
//   - leftdis and rightdis take the leftmost or rightmost child with any listed label.
//   - like copies the rules that another label has been given so far.
//
// If none applies, the head is the first child that is not punctuation, in the last rule's
// direction. A rule that lists no child serves to set that direction, although disco-dop ignores
// such a line. A head that follows CC or CONJP gives way to the conjunct before it. Rules for VROOT
// or TOP serve for ROOT.
package headrules
