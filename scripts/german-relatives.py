#!/usr/bin/env python3
"""Scores German models' extraposed relative clauses against the antecedents of the C6 corpus.

    python scripts/german-relatives.py --models de-accurate,de DATA/german/c6/dev/*.xz

A clause is found if the parse has an extraposed RC that starts at the same word, in a phrase whose
core has the antecedent's head. Its distance is from that head to its first word. A clause is not
scored if the corpus marks no head or calls its place ambiguous. CROSSBRANCH names the program.
"""

import argparse
import json
import lzma
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from c6 import sentences, spans

LONGEST = 80  # words in a sentence
BANDS = {"up to 2 words": 2, "3 to 5 words": 5, "over 5 words": LONGEST}


class Phrase(TypedDict):
    label: str
    function: str | None
    parent: int | None
    positions: list[int]


@dataclass
class Sentence:
    words: list[str]
    extraposed: dict[int, int]  # the antecedent's head, by the clause's first word
    unscored: set[int]


def read(path: Path) -> list[Sentence]:
    found = []
    for words, antecedents, moved in sentences(lzma.decompress(path.read_bytes()).decode(), "FORM", "Antec", "MovElem"):
        heads: dict[str, int] = {}
        for mark, _, marked in spans(antecedents):
            if marked:
                heads.setdefault(mark.split("-")[2], marked[0])
        sentence = Sentence(words, {}, set())
        for mark, clause, _ in spans(moved):
            known = re.fullmatch(r"B-RELC-(extrap|insitu)-(\d+)", mark)
            if known and known[2] in heads:
                if known[1] == "extrap":
                    sentence.extraposed[clause[0]] = heads[known[2]]
            elif mark.startswith("B-RELC"):
                sentence.unscored.add(clause[0])
        if len(words) <= LONGEST and not any(" " in word for word in words):
            found.append(sentence)
    return found


def extraposed_in(words: list[str], phrases: list[Phrase]) -> dict[int, set[int]]:
    """Returns the core of each extraposed clause's host, by the clause's first word."""
    real = {i for i, word in enumerate(words) if re.search(r"[^\W_]", word)}
    cores = {}
    for clause in phrases:
        parent, inside = clause["parent"], real.intersection(clause["positions"])
        if clause["function"] != "RC" or parent is None or not inside:
            continue
        host = real.intersection(phrases[parent]["positions"])
        if not (real - host).isdisjoint(range(min(host), min(inside))):
            dependents = [p for p in phrases if p["parent"] == parent and p["function"] != "CJ" and p["label"] not in ("PN", "CNP", "NM")]
            cores[min(inside)] = host.difference(*(p["positions"] for p in dependents))
    return cores


def band(distance: int) -> str:
    return next(name for name, longest in BANDS.items() if distance <= longest)


def score(model: str, gold: list[Sentence]) -> tuple[Counter[str], int]:
    """Returns the clauses found in each band, and the number that the model proposes."""
    command = [os.environ.get("CROSSBRANCH", "crossbranch"), "parse", "-", "--from", "tokens", "-m", model, "--to", "jsonl", "--quiet"]
    tokens = "".join(" ".join(sentence.words) + "\n" for sentence in gold)
    rows = subprocess.run(command, input=tokens.encode(), stdout=subprocess.PIPE, check=True).stdout.splitlines()
    found: Counter[str] = Counter()
    proposed = 0
    for sentence, row in zip(gold, rows, strict=True):
        cores = extraposed_in(sentence.words, json.loads(row)["constituents"])
        proposed += len(cores.keys() - sentence.unscored)
        found.update(band(first - head) for first, head in sentence.extraposed.items() if head in cores.get(first, ()))
    return found, proposed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--models", required=True)
    args = parser.parse_args()
    gold = [sentence for path in args.files for sentence in read(path)]
    wanted = Counter(band(first - head) for sentence in gold for first, head in sentence.extraposed.items())
    print("| model | precision | recall | F1 | " + " | ".join(f"recall, {name} ({wanted[name]})" for name in BANDS) + " |")
    print("| --- |" + " ---: |" * (3 + len(BANDS)))
    for model in args.models.split(","):
        found, proposed = score(model, gold)
        shares = [found.total() / proposed, found.total() / wanted.total(), 2 * found.total() / (proposed + wanted.total())]
        shares += [found[name] / wanted[name] for name in BANDS]
        print(f"| `{model}` | " + " | ".join(f"{100 * share:.1f}" for share in shares) + " |")


if __name__ == "__main__":
    main()
