"""Reads the files of the C6 corpus, which are CoNLL-U Plus with nested spans."""

from collections.abc import Iterator


def sentences(text: str, *names: str) -> Iterator[list[list[str]]]:
    """Yields the named columns of each sentence."""
    columns = text.split("\n", 1)[0].split("=")[1].split()
    for block in text.split("\n\n"):
        if rows := [line.split("\t") for line in block.split("\n") if line and not line.startswith("#")]:
            yield [[row[columns.index(name)] for row in rows] for name in names]


def spans(marks: list[str]) -> Iterator[tuple[str, list[int], list[int]]]:
    """Yields each span's first mark, its words, and those of them that are marked as its head."""
    stacks = [[] if mark == "_" else mark.split("|") for mark in marks]
    for start, stack in enumerate(stacks):
        for depth, mark in enumerate(stack):
            if mark.startswith("B-"):
                end = start + 1
                while end < len(stacks) and len(stacks[end]) > depth and stacks[end][depth].startswith("I-"):
                    end += 1
                yield mark, list(range(start, end)), [i for i in range(start, end) if "Head" in stacks[i][depth]]
