#!/usr/bin/env python3
"""Holds the counts of crossbranch search to those of NLTK's tgrep, and of elementpath.

    python scripts/compare-queries.py DATA --binary PATH

DATA holds english/masc/dev and alpino/xml. The Python needs nltk, pyparsing and elementpath. The queries
are those of query/testdata, with the counts that the Go tests expect, so this checks those counts too.
"""

import argparse
import json
import lzma
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from xml.etree import ElementTree

import elementpath
from nltk import ParentedTree, Tree, tgrep

TESTDATA = Path(__file__).resolve().parent.parent / "query/testdata"

Counter = Callable[[str], int]


def without_traces(tree: Tree) -> Tree | None:
    if isinstance(tree[0], str):
        return None if tree.label() == "-NONE-" else tree
    children = [kept for child in tree if (kept := without_traces(child))]
    parts = tree.label().replace("=", "-").split("-")
    return Tree("-".join(part for part in parts if not part.isdigit()) or "ROOT", children) if children else None


def nltk_counter(folder: Path) -> Counter:
    files = (Tree.fromstring(f"(FILE {lzma.decompress(path.read_bytes()).decode()})") for path in sorted(folder.iterdir()))
    plain = (without_traces(tree) for file in files for tree in file if tree[0].label() != "CODE")
    trees = [ParentedTree.convert(tree) for tree in plain if tree]
    return lambda query: sum(map(len, tgrep.tgrep_positions(query, trees)))


def elementpath_counter(folder: Path) -> Counter:
    documents = [elementpath.get_node_tree(ElementTree.parse(path)) for path in folder.glob("*.xml")]

    def count(query: str) -> int:
        selector = elementpath.Selector(query)
        return sum(len(selector.select(document)) for document in documents)

    return count


def compare(binary: Path, corpus: Path, syntax: str, queries: str, theirs: Counter) -> bool:
    lines = (TESTDATA / queries).read_text(encoding="utf-8").splitlines()
    equal = 0
    for line in lines:
        stored, query = line.split("\t")
        command: list[str | Path] = [binary, "search", "--syntax", syntax, query, corpus, "--skip-bad", "--count", "--to", "jsonl", "-q"]
        ours, expected = json.loads(subprocess.check_output(command))["matches"], theirs(query)
        if ours == expected == int(stored):
            equal += 1
        else:
            print(f"ours {ours}, theirs {expected}, stored {stored}: {query}")
    print(f"{syntax}: {equal} of {len(lines)} counts are equal")
    return equal == len(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--binary", type=Path, required=True)
    options = parser.parse_args()
    masc, alpino = options.data / "english/masc/dev", options.data / "alpino/xml"
    agree = [
        compare(options.binary.resolve(), masc, "tregex", "masc-tregex.tsv", nltk_counter(masc)),
        compare(options.binary.resolve(), alpino, "xpath", "alpino-xpath2.tsv", elementpath_counter(alpino)),
    ]
    sys.exit(not all(agree))


if __name__ == "__main__":
    main()
