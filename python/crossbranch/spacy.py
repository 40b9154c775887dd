"""A spaCy component: `nlp.add_pipe("crossbranch")` gives each sentence a tree over its own tokens.

`sentence._.tree` is then a Tree, `token._.word` the token's Word in it, and
`word.start` a character offset in the Doc.
"""

from __future__ import annotations

import atexit
import contextlib
import itertools
import os
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch, raise_error

from ._command import FilePath
from ._errors import MissingFileError
from ._parser import Parser
from ._tree import Tree, Word

_SCHEMA = pa.schema(
    {"words": pa.list_(pa.string()), "starts": pa.list_(pa.int64()), "ends": pa.list_(pa.int64())},
)

ErrorHandler = Callable[[str, Any, list[Doc], Exception], Any]

_MODEL_FILE = "parser.model"


class Component:
    """Parses sentences that an earlier component has marked. Tokens of white space are in no tree."""

    def __init__(self, parser: Parser | dict[str, Any], name: str = "crossbranch") -> None:
        """Take a parser, or the keywords with which to start one when it is needed."""
        self.name = name
        self._parser = parser if isinstance(parser, Parser) else None
        self._options: dict[str, Any] = dict(parser._options if isinstance(parser, Parser) else parser)
        self._on_error: ErrorHandler = raise_error

    @property
    def parser(self) -> Parser:
        self._parser = self._parser or Parser(**self._options)
        return self._parser

    @parser.setter
    def parser(self, parser: Parser) -> None:
        self._parser, self._options = parser, dict(parser._options)

    def __call__(self, doc: Doc) -> Doc:
        self._parse([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, batch_size):
            try:
                self._parse(batch)
            except Exception:
                yield from self._one_by_one(batch)
            else:
                yield from batch

    def _one_by_one(self, docs: list[Doc]) -> Iterator[Doc]:
        """Yield the documents that can be parsed, and give the error handler each of the others."""
        for doc in docs:
            try:
                self._parse([doc])
            except Exception as error:
                self._on_error(self.name, self, [doc], error)
            else:
                yield doc

    def _parse(self, docs: list[Doc]) -> None:
        sentences = [sentence for doc in docs for sentence in doc.sents if _tokens(sentence)]
        if not sentences:
            return
        batch = pa.RecordBatch.from_pylist([_row(sentence) for sentence in sentences], schema=_SCHEMA)
        rows = self.parser.parse([batch]).to_arrow().to_pylist()
        for place, row in enumerate(rows):
            # An option such as max_length leaves sentences out.
            sentence = sentences[place if len(rows) == len(sentences) else row["sentence"]]
            sentence.doc.user_data[_key(sentence)] = row | {"text": sentence.text.strip()}

    def set_error_handler(self, error_handler: ErrorHandler) -> None:
        self._on_error = error_handler

    def get_error_handler(self) -> ErrorHandler:
        return self._on_error

    def to_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> None:
        """Save the model, unless it is built in."""
        Path(path).mkdir(parents=True, exist_ok=True)
        saved, model = Path(path, _MODEL_FILE), self._model_file()
        if model is None:
            saved.unlink(missing_ok=True)
        elif "model" not in exclude and not (saved.exists() and saved.samefile(model)):
            shutil.copyfile(model, saved)

    def from_disk(self, path: FilePath, *, exclude: Iterable[str] = ()) -> Component:
        saved = Path(path, _MODEL_FILE)
        if saved.is_file() and "model" not in exclude:
            if self._parser:
                self._parser.close()
            self.parser = Parser(**(self._options | {"model": saved.resolve()}))
        return self

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        model = self._model_file()
        return model.read_bytes() if model and "model" not in exclude else b""

    def from_bytes(self, data: bytes, *, exclude: Iterable[str] = ()) -> Component:
        if not data:
            return self
        folder = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        Path(folder, _MODEL_FILE).write_bytes(data)
        return self.from_disk(folder, exclude=exclude)

    def _model_file(self) -> Path | None:
        model = self.parser._options["model"]
        return Path(model) if isinstance(model, str | os.PathLike) and os.path.isfile(model) else None


@Language.factory("crossbranch", default_config={"model": None, "options": {}}, requires=["token.is_sent_start"])
def make(nlp: Language, name: str, model: str | None, options: dict[str, Any]) -> Component:
    """With no model, take the one for the pipeline's language. The options are a Parser's."""
    language = {} if nlp.lang in (None, "xx") else {"lang": nlp.lang}
    keywords = {"model": model} | language | options
    with contextlib.suppress(MissingFileError):  # a saved pipeline brings its own copy, after this
        return Component(Parser(**keywords), name)
    return Component(keywords, name)


def _key(sentence: Span) -> Any:
    """Where a Doc's user_data has the sentence's row. spaCy moves keys of this shape along with their spans."""
    return "._.", "tree", sentence.start_char, sentence.end_char


def _tokens(span: Span) -> list[Token]:
    return [token for token in span if not token.is_space]


def _row(sentence: Span) -> dict[str, list[str] | list[int]]:
    tokens = _tokens(sentence)
    return {
        "words": [token.text for token in tokens],
        "starts": [token.idx for token in tokens],
        "ends": [token.idx + len(token) for token in tokens],
    }


def _solid(text: str) -> str:
    """Return what stays the same however a text is cut into tokens."""
    return "".join(text.split())


def _tree(span: Span) -> Tree | None:
    """None unless the span is a sentence that was parsed. Its words are the tokens as they were then."""
    stored, tokens = span.doc.user_data, _tokens(span)
    row = stored.get(_key(span)) or stored.get(f"crossbranch.{span.start}")  # as earlier releases had it
    if row is None or _solid("".join(row["words"])) != _solid(span.text):
        return None
    if row.get("starts") and row.get("ends") and (shift := tokens[0].idx - row["starts"][0]):  # it is in another Doc now
        row = row | {column: [offset + shift for offset in row[column]] for column in ("starts", "ends")}
    return Tree(row)


def _word(token: Token) -> Word | None:
    """Return the word in which the token starts."""
    if token.is_space or not token.doc.has_annotation("SENT_START"):
        return None
    tree = _tree(token.sent)
    if tree is None:
        return None
    before = len(_solid(token.doc[token.sent.start : token.i].text))
    ends = itertools.accumulate(len(_solid(word.form)) for word in tree.words)
    return next(word for word, end in zip(tree.words, ends, strict=True) if end > before)


if not Span.has_extension("tree"):
    Span.set_extension("tree", getter=_tree)
if not Token.has_extension("word"):
    Token.set_extension("word", getter=_word)
