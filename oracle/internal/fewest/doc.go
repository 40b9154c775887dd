// Package fewest finds the fewest swaps that build one continuous phrase from its parts.
//
// The search is exact, for these reasons:
//
//  1. Stack and buffer can be seen as one row of items. Two neighbours may swap if the left one
//     starts earlier, and a complete item may join a neighbour that is its head. A parser can make
//     any such sequence of moves by always taking the leftmost that is due, so the stack costs no
//     swap.
//  2. Each continuous phrase is solved apart, with the largest continuous nodes below it as its
//     items. Any derivation of the sentence holds one for each such phrase, and no swap belongs to
//     two of them. So their minima add up.
//  3. An item joins its head as soon as it can, with one exception. A head that takes in an earlier
//     child then starts earlier, and can no longer pass an item that starts between the two. If
//     there is such an item on its left, the search also tries waiting.
//  4. A lower bound prunes the search. A child can join its head only when nothing stands between
//     them. An item between them may go away by joining its own head. But if that head lies beyond
//     them, or if the item cannot be joined until the child has been, it must be swapped away. Such
//     obstacles need a swap each, unless one swap can clear them together.
//  5. The search allows one more swap at a time, starting from that bound, and remembers the rows
//     that failed.
//
// Of several derivations with the fewest swaps, it takes the one whose first move is leftmost, then
// its second, and so on. A test holds the result equal to that of a plain search over all legal
// moves.
package fewest
