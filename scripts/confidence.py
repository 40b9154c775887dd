#!/usr/bin/env python3
"""Prints what filtering constituents by confidence buys on an Alpino treebank.

    crossbranch convert dev.export -o gold.parquet
    crossbranch parse dev.export --retag --confidence -o parsed.parquet
    python scripts/confidence.py gold.parquet parsed.parquet

It needs pyarrow. ROOT and words tagged "let" do not count.
"""

import sys
from collections import Counter

import pyarrow.parquet


def brackets(row, gold_tags):
    """Yields (label, words) with the confidence, and whether the words have a gap."""
    kept = [position for position, tag in enumerate(gold_tags) if tag != "let"]
    numbers = {position: number for number, position in enumerate(kept)}
    for phrase in row["constituents"][1:]:
        if words := tuple(numbers[position] for position in phrase["positions"] if position in numbers):
            yield (phrase["label"], words), phrase["confidence"], words[-1] - words[0] >= len(words)


def scores(pairs, least, gaps_only):
    gold = candidates = matched = 0
    for expected, parsed in pairs:
        want = Counter(bracket for bracket, _, gap in brackets(expected, expected["tags"]) if gap or not gaps_only)
        got = Counter(bracket for bracket, confidence, gap in brackets(parsed, expected["tags"])
                      if (gap or not gaps_only) and confidence >= least)
        gold, candidates, matched = gold + want.total(), candidates + got.total(), matched + (want & got).total()
    return f"{100 * matched / candidates:.1f} | {100 * matched / gold:.1f}"


def main():
    gold, parsed = (pyarrow.parquet.read_table(path).to_pylist() for path in sys.argv[1:3])
    pairs = list(zip(gold, parsed, strict=True))
    print("| confidence at least | precision | recall | discontinuous precision | recall |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for least in 0, 0.5, 0.9, 0.99, 0.999:
        print(f"| {least} | {scores(pairs, least, False)} | {scores(pairs, least, True)} |")


if __name__ == "__main__":
    main()
