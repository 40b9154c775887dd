#!/usr/bin/env python3
"""Prints what two historical corpora know of German attachments, for train --partial.

    python scripts/german-arcs.py DATA/german/c6/train/*.xz DATA/german/ipchg/*.xz >arcs.conllu

C6 marks relative clauses and their antecedents as spans, and the Indiana corpus has
Penn trees. Neither is in TIGER's scheme, so only the arcs that mean the same in both
are kept. Heads are those of --heads tiger: a finite verb heads its clause, and a
preposition the flat phrase of its noun.
"""

import argparse
import lzma
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from c6 import sentences, spans

LONGEST = 100  # words in a sentence
FAR = 5  # words between a host and its relative clause
ALSO_IN_C6 = ("1708_guldenesschwerd", "1714_pestbuechlein")
NEARLY_MODERN = 1860  # of older texts in the Indiana corpus, only sentences with a relative clause or a gap are kept


@dataclass
class Sentence:
    words: list[str]
    tags: list[str]
    arcs: dict[int, tuple[int, str]] = field(default_factory=dict)  # a word's head and function
    is_far: bool = False

    def add_relative(self, first: int, verb: int | None, host: int | None) -> None:
        self.add(verb, host, "RC")
        self.is_far |= verb is not None and host is not None and first - host > FAR + 1

    def add(self, word: int | None, head: int | None, function: str = "_") -> None:
        """Adds an arc, unless an end is unknown or it would close a cycle."""
        if word is None or head is None:
            return
        above = head
        while above != word and above in self.arcs:
            above = self.arcs[above][0]
        if above != word:
            self.arcs.setdefault(word, (head, function))

    def conllu(self, number: int) -> Iterator[str]:
        for i, (word, tag) in enumerate(zip(self.words, self.tags, strict=True)):
            head, function = self.arcs.get(i, (None, "_"))
            # Old print has a slash where later print has a comma. A model should know both.
            form = "," if word == "/" and number % 3 else word
            yield f"{i + 1}\t{form}\t_\t_\t{tag}\t_\t{'_' if head is None else head + 1}\t{function}\t_\t_\n"
        yield "\n"


# C6

TIGER_TAGS = {"PAV": "PROAV", "PIDAT": "PIAT", "FM.la": "FM"}
PREPOSITIONS = ("APPR", "APPRART")
NOMINALS = ("NN", "NE", "FM", "PDS", "PIS", "PPER", "PWS", "PRF", "PPOSS")
SUBORDINATORS = ("KOUS", "PRELS", "PRELAT", "PWAV", "PWS", "PWAT")


def clause_head(clause: list[int], tags: list[str]) -> int | None:
    """Returns the clause's own finite verb, or its last other verb where old usage leaves that out."""
    opener = next((i for i in clause[:4] if tags[i] in SUBORDINATORS), clause[0])
    depth, verb = 0, None
    for i in range(opener + 1, clause[-1] + 1):
        if tags[i] in SUBORDINATORS and depth == 0 and verb is not None:
            break
        if tags[i] in SUBORDINATORS:
            depth += 1
        elif tags[i].endswith("FIN") and depth == 0:
            return i
        elif tags[i].endswith("FIN"):
            depth -= 1
        elif tags[i].startswith("V") and depth == 0:
            verb = i
    return verb


def antecedent_head(span: list[int], marked: list[int], tags: list[str]) -> int:
    first = next((i for i in span if tags[i] not in ("ADV", "PTKNEG", "KON")), span[0])
    if tags[first] in PREPOSITIONS:
        return first
    if first > 0 and tags[first - 1] in PREPOSITIONS:
        return first - 1
    if marked:
        return marked[0]
    attributes = 0  # PPs before the noun, as in "die in der Stadt wohnende Frau"
    for i in span:
        if tags[i] in PREPOSITIONS:
            attributes += 1
        elif tags[i] in NOMINALS and attributes:
            attributes -= 1
        elif tags[i] in NOMINALS and not (tags[i] == "NE" and i + 1 in span and tags[i + 1] == "NE"):
            return i
    return first


def read_c6(text: str) -> Iterator[Sentence]:
    for words, tags, antecedents, moved in sentences(text, "FORM", "XPOS", "Antec", "MovElem"):
        sentence = Sentence(words, ["_" if tag.startswith("$") else TIGER_TAGS.get(tag, tag) for tag in tags])
        hosts = {
            number: antecedent_head(span, marked, tags)
            for mark, span, marked in spans(antecedents)
            for number in re.findall(r"\d+", mark)
        }
        for mark, clause, _ in spans(moved):
            if found := re.fullmatch(r"B-RELC.*-(\d+)", mark):
                sentence.add_relative(clause[0], clause_head(clause, tags), hosts.get(found[1]))
        if sentence.arcs:
            yield sentence


# The Indiana Parsed Corpus of Historical High German

FINITE = re.compile(r"(.*\+)?(VB|BE|HV|MD|RD)[PD][IS]$")
INFINITE = re.compile(r"(.*\+)?(VB|BE|HV|MD|RD)N?$")
LEXICAL = re.compile(r"(.*\+)?VBN?$")
NOUN = re.compile(r"(.*\+)?(N|NPR|PRO|MAN|INDPRO)$")
COMPARING = ("=wie", "=als", "=denn")  # lemmas that TIGER does not take for prepositions
PRONOMINAL = re.compile(r"D$|Q|ONE|NUM$|ADJ[RS]?$")


@dataclass
class Node:
    label: str
    children: list["Node"] = field(default_factory=list)
    text: str = ""
    position: int | None = None  # of a word

    def below(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.below()

    def words(self, tag: re.Pattern[str]) -> list[int]:
        """Returns the positions of the children that are words with such a tag."""
        return [child.position for child in self.children if child.position is not None and tag.match(child.label)]

    def first(self, *labels: str) -> "Node | None":
        return next((child for child in self.children if child.label.startswith(labels) and child.children), None)

    def head(self) -> int | None:
        if self.label.startswith("CP"):
            clause = self.first("IP", "CP")
            return clause.head() if clause else None
        if self.label.startswith("PP") and self.children:
            prepositions = self.words(re.compile("P$"))
            first = self.children[0]
            return first.position if prepositions == [first.position] and not first.text.endswith(COMPARING) else None
        conjunct = self.first(self.label[:2]) if self.first("CONJP") else None
        if self.label.startswith("IP"):
            verbs = self.words(FINITE) or self.words(INFINITE)[-1:]
            return verbs[0] if verbs else conjunct.head() if conjunct else None
        if not self.label.startswith("NP"):
            return None
        nouns = self.words(NOUN) or self.words(PRONOMINAL)[-1:]
        names = self.words(re.compile("NPR$"))
        if len(nouns) > 1 and names == nouns:
            return names[-1]
        return nouns[0] if nouns else conjunct.head() if conjunct else None


def read_trees(text: str) -> Iterator[Node]:
    open_nodes: list[Node] = []
    for opened, closed, word in re.findall(r"(\([^\s()]*)|(\))|([^\s()]+)", re.sub(r"/\*.*?\*/", "", text, flags=re.DOTALL)):
        if opened:
            open_nodes.append(Node(opened[1:].split("^")[0]))
        elif word and open_nodes:
            open_nodes[-1].text = word
        elif closed and len(open_nodes) > 1:
            node = open_nodes.pop()
            if node.label not in ("CODE", "ID", "META"):
                open_nodes[-1].children.append(node)
        elif closed and open_nodes:
            yield open_nodes.pop()


def number_words(tree: Node) -> list[str]:
    """Returns the words as printed: "i@" and "@m" are one."""
    words: list[str] = []
    for node in tree.below():
        form = node.text.split("=")[0].replace("PARENL", "(").replace("PARENR", ")")
        if not form or form == "0" or form.startswith("*") or (form == "." and not words):
            continue
        if form.startswith("@") and words:
            words[-1] += form.strip("@")
        else:
            node.position = len(words)
            words.append(form.rstrip("@"))
    return words


def add_noun_arcs(sentence: Sentence, phrase: Node, host: int | None, displaced: dict[str, Node]) -> None:
    has_noun = bool(phrase.words(re.compile(r"(.*\+)?N$")))
    for child in phrase.children:
        modifier = displaced.get(child.text.removeprefix("*ICH*"), child)
        head = modifier.head()
        if modifier.label.startswith("CP-REL"):
            first = min((node.position for node in modifier.below() if node.position is not None), default=0)
            sentence.add_relative(first if modifier is not child else 0, head, host)
        elif has_noun and modifier.label.startswith(("PP", "NP-POS", "CP-THT")) and (head or 0) > (phrase.head() or 0):
            sentence.add(head, host)


def add_clause_arcs(sentence: Sentence, clause: Node) -> None:
    finite, others, lexical = clause.words(FINITE), clause.words(INFINITE), clause.words(LEXICAL)
    if len(finite) != 1 or clause.first("CONJP", "ADJP"):
        return
    verb = finite[0] if not others else lexical[0] if len(lexical) == 1 else None
    for child in clause.children:
        if re.fullmatch(r"NP-SBJ", child.label):
            sentence.add(child.head(), finite[0])
        elif re.fullmatch(r"NP-OB[12]", child.label) or (child.label == "PP" and (not others or child is not clause.children[0])):
            sentence.add(child.head(), verb)


def read_ipchg(text: str, year: int) -> Iterator[Sentence]:
    for tree in read_trees(text):
        words = number_words(tree)
        sentence = Sentence(words, ["_"] * len(words))
        displaced = {found[0]: node for node in tree.below() if node.children and (found := re.search(r"-\d+$", node.label))}
        for parent in tree.below():
            for node in parent.children:
                if node.label.startswith("NP"):
                    add_noun_arcs(sentence, node, parent.head() if parent.label.startswith("PP") else node.head(), displaced)
                elif node.label.startswith("IP-"):
                    add_clause_arcs(sentence, node)
        is_rare = any(node.label.startswith("CP-REL") or node.text.startswith("*ICH*") for node in tree.below())
        if sentence.arcs and (is_rare or year >= NEARLY_MODERN):
            yield sentence


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--far-copies", type=int, default=1, metavar="N", help="print a sentence with a far relative clause N times")
    args = parser.parse_args()
    number = 0
    for path in args.files:
        if path.name.startswith(ALSO_IN_C6):
            continue
        text = lzma.decompress(path.read_bytes()).decode()
        for sentence in read_c6(text) if ".conllup" in path.suffixes else read_ipchg(text, int(path.name[:4])):
            if len(sentence.words) > LONGEST:
                continue
            for _ in range(args.far_copies if sentence.is_far else 1):
                number += 1
                sys.stdout.writelines(sentence.conllu(number))


if __name__ == "__main__":
    main()
