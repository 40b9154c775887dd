"""A row of the sentence table, as objects."""

from __future__ import annotations

import itertools
import json
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import pyarrow as pa

from ._command import Command, FilePath, Option, Stream
from ._errors import UsageError

if TYPE_CHECKING:
    import nltk


def visible(text: str) -> str:
    """Spell control characters as the program does, so that they steer no terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", lambda control: f"#U+{ord(control[0]):04X}#", text)


class SecondaryEdge(NamedTuple):
    """A second role, such as that of a subject that two verbs share."""

    function: str | None
    parent: Phrase


_FROM_ROW = frozenset(
    {"label", "function", "parent", "children", "words", "head", "secondary_edges", "confidence"}
    | {"position", "form", "tag", "lemma", "morph", "normal_form", "start", "end"}
)


class Node:
    """A word or a phrase. It shows a row, from which all is written, so its attributes cannot be changed."""

    label: str | None  # a phrase's category, or a word's tag
    function: str | None  # the label of the edge to the parent
    parent: Phrase | None
    children: list[Phrase | Word]  # in the order of their first words
    words: list[Word]  # in the order of the sentence
    head: Word | None  # None if heads are not marked
    secondary_edges: list[SecondaryEdge]

    def __setattr__(self, name: str, value: object) -> None:
        if name in _FROM_ROW and name in vars(self):
            raise AttributeError(f"a node's {name} cannot be set: change a copy of tree.row, and make a Tree of that")
        vars(self)[name] = value

    @property
    def positions(self) -> list[int]:
        return [word.position for word in self.words]

    def ancestors(self) -> Iterator[Phrase]:
        """Yield the parent, then its parent, up to the root."""
        node = self
        while node.parent is not None:
            node = node.parent
            yield node


class Word(Node):
    """A word. It is its own head, and has no children."""

    position: int
    form: str
    normal_form: str | None
    tag: str | None
    lemma: str | None
    morph: str | None
    start: int | None  # document[start:end] is the word
    end: int | None

    def __init__(self, row: dict[str, Any], position: int) -> None:
        def value(column: str) -> Any:
            return row[column][position] if row.get(column) else None

        own = vars(self)
        own.update(position=position, form=value("words"), normal_form=value("normal_forms"), lemma=value("lemmas"))
        own.update(tag=value("tags"), label=value("tags"), morph=value("morphs"), function=value("functions"))
        own.update(start=value("starts"), end=value("ends"))
        own.update(parent=None, children=[], words=[self], head=self, secondary_edges=[])

    def __str__(self) -> str:
        return visible(self.form)

    def __repr__(self) -> str:
        return f"<Word {self.position} {self.form!r} {visible(str(self.tag))}>"


class Phrase(Node):
    """A constituent, whose words need not be adjacent."""

    label: str

    def __init__(self, fields: dict[str, Any], sentence: list[Word]) -> None:
        self.label, self.function = fields["label"], fields["function"]
        self.confidence: float | None = fields["confidence"]
        self.words = [sentence[position] for position in fields["positions"]]
        self.head = None if fields["head"] is None else sentence[fields["head"]]
        self.parent, self.children, self.secondary_edges = None, [], []
        self._sentence = sentence

    @property
    def gaps(self) -> list[list[Word]]:
        """The words of each stretch that interrupts the phrase."""
        return [self._sentence[a + 1 : b] for a, b in itertools.pairwise(self.positions) if b > a + 1]

    def phrases(self, label: str | None = None) -> Iterator[Phrase]:
        """Yield this phrase and those below it, parents first; with a label, only those that have it."""
        stack = [self]
        while stack:
            phrase = stack.pop()
            if label in (None, phrase.label):
                yield phrase
            stack += [child for child in reversed(phrase.children) if isinstance(child, Phrase)]

    def __str__(self) -> str:
        """The words, with an ellipsis for each gap."""
        parts = [self.words[0].form]
        for before, word in itertools.pairwise(self.words):
            parts += [word.form] if word.position == before.position + 1 else ["…", word.form]
        return visible(" ".join(parts))

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {visible(self.label)} {str(self)!r}>"


class Tree(Phrase):
    """A sentence's root phrase, with what its row says of the whole. A notebook shows it as a drawing."""

    def __init__(self, row: dict[str, Any], doc_id: Any = None) -> None:
        if not row.get("constituents") or not row.get("words"):
            raise UsageError("the sentence has no tree: parse it, and keep the columns words and constituents")
        words = [Word(row, position) for position in range(len(row["words"]))]
        super().__init__(row["constituents"][0], words)
        _link(row, [self, *(Phrase(fields, words) for fields in row["constituents"][1:])], words)

        self.row = row  # every column, as the program wrote it
        self.doc_id = doc_id
        self.source: str | None = row.get("source")
        self.sentence: int | None = row.get("sentence")
        self.id: str | None = row.get("id")
        self.text: str = row.get("text") or " ".join(row["words"])
        self.log_prob: float | None = row.get("log_prob")
        self.status: str | None = row.get("status")
        self.gap_degree: int | None = row.get("gap_degree")

    def __reduce__(self) -> tuple[type[Tree], tuple[dict[str, Any], Any]]:
        return Tree, (self.row, self.doc_id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and self.row == other.row

    def __hash__(self) -> int:
        return hash((self.source, self.sentence, self.text))

    def to_string(self, format: str = "discbracket", **options: Option) -> str:
        """Return the tree in one of convert's formats, such as export or conllu."""
        return _run("convert", self.row, {"heads": "given", **options, "to": format}).decode()

    def draw(self, to: Literal["text", "svg", "tikz"] = "text", **options: Option) -> str:
        """Return a drawing. The options are the draw command's."""
        return _run("draw", self.row, {"no_caption": True, **options, "to": to}).decode()

    def save(self, path: FilePath, **options: Option) -> None:
        """Write a drawing to a .svg, .pdf, .png, .tex or .txt file."""
        _run("draw", self.row, {"no_caption": True, **options, "output": os.fspath(path)})

    def _repr_svg_(self) -> str:
        return self.draw("svg")

    def to_nltk(self, gaps: Literal["raise", "split", "penn"] = "raise") -> nltk.Tree:
        """Return an NLTK tree, whose leaves are the words in the order of the sentence.

        NLTK has no crossing branches. "raise" keeps the part of a phrase that has
        its head, and moves the rest to its parent. "split" makes a phrase of each
        part, with a star after its label. "penn" puts English's moved phrases where
        the Penn Treebank has them, and has functions in the labels, as in NP-SBJ.
        """
        import nltk

        if gaps == "penn":
            restored = Tree(json.loads(_run("convert", self.row, {"to": "jsonl", "gaps": gaps, "heads": "given"})))
            made: dict[Node, nltk.Tree] = {word: nltk.Tree(word.tag or "--", [word.form]) for word in restored.words}
            for phrase in reversed(list(restored.phrases())):
                label = f"{phrase.label}-{phrase.function}" if phrase.function else phrase.label
                made[phrase] = nltk.Tree(label, [made[child] for child in phrase.children])
            return made[restored]

        # Brackets escape some labels and words, so the program gets numbers for them.
        root, *below = phrases = self.row["constituents"]
        renamed = [fields | {"label": str(i)} for i, fields in enumerate(below, 1)]
        numbered = {
            "words": [str(word.position) for word in self.words],
            "tags": ["word"] * len(self.words),
            "constituents": [fields | {"function": None} for fields in (root, *renamed)],
        }
        brackets = _run("convert", numbered, {"to": "bracket", "gaps": gaps, "heads": "given", "root_label": "0"})

        # The brackets are well formed, and read with a stack because trees may be deep.
        stack = [nltk.Tree("", [])]
        for token in brackets.decode().replace("(word ", "w").replace(")", " )").split():
            if token == ")":
                closed = stack.pop()
                stack[-1].append(closed)
            elif token.startswith("w"):
                word = self.words[int(token[1:])]
                stack.append(nltk.Tree(word.tag or "--", [word.form]))
            else:
                label = phrases[int(token.strip("(*"))]["label"]
                stack.append(nltk.Tree(label + "*" if token.endswith("*") else label, []))
        return stack[0][0]


def _link(row: dict[str, Any], phrases: list[Phrase], words: list[Word]) -> None:
    """Join the nodes. Parents come first, so a word's phrase is the last that has it."""
    for phrase, fields in zip(phrases, row["constituents"], strict=True):
        vars(phrase)["parent"] = None if fields["parent"] is None else phrases[fields["parent"]]
        for word in phrase.words:
            vars(word)["parent"] = phrase
    nodes: list[Phrase | Word] = [*phrases, *words]
    for node in sorted(nodes, key=lambda node: node.words[0].position):
        if node.parent is not None:
            node.parent.children.append(node)
    for edge in row.get("secondary_edges") or ():
        child = phrases[edge["constituent"]] if edge["word"] is None else words[edge["word"]]
        child.secondary_edges.append(SecondaryEdge(edge["function"], phrases[edge["parent"]]))


def _run(command: str, row: dict[str, Any], options: dict[str, Option]) -> bytes:
    return Command(command, ["-"], options, Stream.of(pa.Table.from_pylist([row]))).output()
