#!/usr/bin/env python3
"""Writes the trees of MASC and CRAFT with the words, tags and labels of ordinary Penn trees.

    python scripts/clean-english.py FILE... > trees.mrg
    crossbranch convert trees.mrg --traces attach --skip-bad -o trees.export.gz

The files may be compressed with xz. Traces stay, and so does any broken tree, for
crossbranch to name. These are the changes:

- Brackets tagged CODE, and <bracket> and <curly>, become brackets tagged -LRB- and -RRB-.
- Other CODE and SU words, such as <TURN>, go, unless --keep-markup is given.
- RSQUOs, n?t, $$ and XTILDE become 's, n't, / and ~, unless --keep-spelling is given.
- A double quote as a tag becomes that of an opening or a closing mark, guessed from its place.
- An asterisk that was taken for an empty element under a tag becomes a word.
- A tag that is misspelt, has a function or is a phrase's label becomes the Penn tag, or XX.
- CRAFT's CAPTION, HEADING and TITLE above a tree go, and its CIT becomes PRN.
"""

import argparse
import html
import lzma
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LEAF = re.compile(r"\(([^\s()]+)\s+([^\s()]+)\s*\)")
TREE_START = re.compile(r"\n(?=\()")

# An asterisk of the text, which MASC took for an empty element under its own tag.
ASTERISKS = re.compile(r"\((SYM|LS|NFP|NNS?|CD|UH|XX|JJ|CODE)\s+\(-NONE-\s+(\*+)\)\s*\)")

# CRAFT's node above a whole tree says where in the article it stands, which its words do not tell.
PLACE_IN_ARTICLE = re.compile(r"^\(\s*\((?:CAPTION|HEADING|TITLE)\s(.*)\)\s*\)\s*$", re.DOTALL)

SPELLINGS = {
    "RSQUO": "'",
    "XTILDE": "~",
    "<bracket>": "[",
    "<$$bracket>": "]",
    "<curly>": "{",
    "<$$curly>": "}",
}
BRACKET_TAGS = {**dict.fromkeys(["-LRB-", "-LSB-", "[", "{"], "-LRB-"), **dict.fromkeys(["-RRB-", "-RSB-", "]", "}"], "-RRB-")}
TAGS = {"PRO$": "PRP$", "BES": "VBZ", "HVS": "VBZ", "-LSB-": "-LRB-", "-RSB-": "-RRB-", "'": "''"}
NO_TAGS = {"ADJP", "ADVP", "D", "FRAG", "INTJ", "NML", "NP", "PP", "PRT", "QP", "SBAR", "WHNP", "WHPP"}
MARKUP_TAGS = "CODE", "SU"
NOTHING = "(-NONE- *)"


def respell(word: str, tag: str) -> str:
    for written, meant in SPELLINGS.items():
        word = word.replace(written, meant)
    if tag == '"' and "?" in word:  # a curly quotation mark that was lost in recoding
        return '"'
    if tag != "ADD":  # and so was this apostrophe
        word = re.sub(r"(?<=[A-Za-z])\?(?=[a-z]|[A-Z][a-z])", "'", word)
    word = re.sub(r"&#\d+;", lambda entity: html.unescape(entity[0]), word)
    return word if tag == "$" else word.replace("$$", "/")


def quote_tags(words: list[str], tags: list[str]) -> Iterator[str]:
    """Yields an opening or a closing tag for each word that MASC tags with a straight quotation mark."""
    opened: set[str] = set()
    for i, (word, tag) in enumerate(zip(words, tags, strict=True)):
        if tag != '"':
            continue
        last = all(later in (".", '"', *MARKUP_TAGS) for later in tags[i:])
        # A quotation may have begun in an earlier sentence.
        ends_speech = i > 0 and tags[i - 1] in (".", ",") and tags[:i].count('"') == 0 and tags.count('"') == 1
        closes = word in opened or word == "''" or last or (ends_speech and not words[i + 1][0].isupper())
        if closes and word not in ("`", "``"):
            opened.discard(word)
            yield "''"
        else:
            opened.add(word.replace("`", "'"))
            yield "``"


def clean(tree: str, keep_markup: bool, keep_spelling: bool) -> str:
    tree = PLACE_IN_ARTICLE.sub(r"(\1)", tree).replace("(CAPTION", "(FRAG").replace("(CIT", "(PRN")
    tree = ASTERISKS.sub(r"(\1 \2)", tree)
    leaves = [(respell(word, tag), tag) for tag, word in LEAF.findall(tree) if tag != "-NONE-"]
    quotes = quote_tags([word for word, _ in leaves], [tag for _, tag in leaves])

    def clean_leaf(leaf: re.Match[str]) -> str:
        tag, word = leaf[1], respell(leaf[2], leaf[1])
        if tag == "-NONE-":
            return leaf[0]
        if tag == '"':
            tag = next(quotes)
        elif tag == "CODE" and word in BRACKET_TAGS:
            tag = BRACKET_TAGS[word]
        elif tag in MARKUP_TAGS and not keep_markup:
            return NOTHING
        # A function goes; an index stays, as a trace may point to it.
        tag = re.sub(r"(?<=[A-Z])(-[A-Z]+|=\d+)+$", "", TAGS.get(tag, tag))
        return f"({'XX' if tag in NO_TAGS else tag} {leaf[2] if keep_spelling else word})"

    return LEAF.sub(clean_leaf, tree)


def has_words(tree: str) -> bool:
    return any(tag != "-NONE-" for tag, _ in LEAF.findall(tree))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--keep-markup", action="store_true", help="keep markup such as <TURN> as words tagged CODE or SU")
    parser.add_argument("--keep-spelling", action="store_true", help="keep spellings such as RSQUOs")
    args = parser.parse_args()
    for path in args.files:
        try:
            data = path.read_bytes()
            text = (lzma.decompress(data) if path.suffix == ".xz" else data).decode("utf-8-sig")
        except (OSError, lzma.LZMAError, UnicodeDecodeError) as error:
            sys.exit(f"{path}: {error}")
        trees = (clean(tree, args.keep_markup, args.keep_spelling) for tree in TREE_START.split(text))
        sys.stdout.buffer.writelines(f"{tree.strip()}\n".encode() for tree in trees if has_words(tree))


if __name__ == "__main__":
    main()
