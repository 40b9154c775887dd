"""Whatever a caller gives to parse, as the program's input."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set, Sized
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa

from . import _frames
from ._command import Option, Stream
from ._errors import InputError, UsageError, warn
from ._ids import Ids, Labels, RowNumbers
from ._tables import Parses

# A batch ends at whichever comes first. The clock plays no part, so that the
# same rows give the same bytes, which a resume compares.
_BATCH_ROWS = 256
_BATCH_SIZE = 1 << 20  # characters or words


@dataclass
class Input:
    """Files, or a stream with the options that say how to read it."""

    paths: list[str]
    stream: Stream | None = None
    options: dict[str, Option] = field(default_factory=dict)
    ids: Ids = field(default_factory=Ids)
    omitted: list[int] = field(default_factory=list)  # the rows that have been left out of the stream so far

    def options_with(self, chosen: dict[str, Option]) -> dict[str, Option]:
        """Return the caller's options with those that the stream needs."""
        options, wanted = chosen | self.options, chosen.get("format")
        if wanted == "lines" and options.get("text_column"):
            return options | {"format": wanted}
        if wanted not in (None, "text", options.get("format")):
            warn(f"format={wanted!r} is for files; text in memory is running text, or has format='lines'")
        return options


def input_of(source: Any, text_column: str | None, id_column: str | None, keep_columns: Sequence[str] | None) -> Input:
    keep = [keep_columns] if isinstance(keep_columns, str) else list(() if keep_columns is None else keep_columns)
    columns: dict[str, Option] = {"text_column": text_column, "id_column": id_column, "keep_columns": keep}
    if isinstance(source, Parses):
        return Input(["-"], Stream.of(source._table), columns, Ids() if id_column else source._ids)
    if _frames.is_frame(source):
        name = text_column or "text"
        column = _frames.column_of(source, name)
        ids = _frames.labels_of(_frames.column_of(source, id_column)) if id_column else _frames.index_of(column)
        return _rows(column, values_of(column), ids, name, _frames.to_arrow(source, keep))

    if isinstance(source, str):
        _warn_of_path(source)
    if isinstance(source, str | os.PathLike):
        source = [source]
    first, values = _peek(values_of(source))
    if isinstance(first, os.PathLike):
        return Input([_frames.argument_for(path) for path in values], options=columns)
    if isinstance(first, pa.RecordBatch):
        return Input(["-"], Stream(values), columns)
    if first is None and any(columns.values()) and not isinstance(source, Sized):
        return Input(["-"], Stream([]))  # record batches, of which there are none
    if any(columns.values()):
        raise UsageError("text_column, id_column and keep_columns are for a frame or a file")
    called = getattr(source, "name", None)  # a column has a name, for warnings to use
    return _rows(source, values, _frames.index_of(source), called if isinstance(called, str) and called else "text", pa.table({}))


def _warn_of_path(text: str) -> None:
    if len(text) < 256 and os.path.splitext(text)[1][1:].isalnum() and os.path.isfile(text):
        warn(f"{text!r} is parsed as text; pass a pathlib.Path to parse the file of that name")


def values_of(source: Any) -> Iterator[Any]:
    """Return the elements as Python's own values, with None for what is missing."""
    if isinstance(source, bytes | bytearray | Mapping | Set) or not isinstance(source, Iterable):
        raise TypeError(f"cannot parse a {type(source).__name__}: give text, a sequence, a column, a frame or a Path")
    if isinstance(source, pa.Array | pa.ChunkedArray):
        return (value.as_py() for value in source)
    missing = getattr(sys.modules.get("pandas"), "NA", None)
    return (None if value is missing or (isinstance(value, float) and value != value) else value for value in source)


def _peek(values: Iterator[Any]) -> tuple[Any, Iterator[Any]]:
    """Return the first value that shows what they all are, and then all of them."""
    seen = []
    for value in values:
        seen.append(value)
        if value is not None and not _is_empty_list(value):
            return value, itertools.chain(seen, values)
    return next((value for value in seen if value is not None), None), iter(seen)


def _is_empty_list(value: Any) -> bool:
    return not isinstance(value, str | pa.RecordBatch) and isinstance(value, Sized) and len(value) == 0


def _rows(source: Any, values: Iterator[Any], ids: Labels | RowNumbers, name: str, kept: pa.Table) -> Input:
    first, values = _peek(values)
    is_text = first is None or isinstance(first, str)
    id_column = "doc_id"
    while id_column in (name, *kept.column_names):
        id_column = "_" + id_column

    omitted: list[int] = []

    def batches() -> Iterator[pa.RecordBatch]:
        start = 0
        for group in _groups(values):
            own = {name: _text_array(group, start)} if is_text else _word_arrays(group, start)
            others = {name: kept[name].slice(start, len(group)).combine_chunks() for name in kept.column_names}
            batch = pa.record_batch({**others, **own, id_column: pa.array(ids.texts(start, start + len(group)), "str")})
            if not is_text:  # the program passes over a row with no text, but refuses a sentence with no words
                has_words = batch["words"].is_valid()
                omitted.extend(row for row, has in enumerate(has_words.to_pylist(), start) if not has)
                batch = batch.filter(has_words)
            start += len(group)
            yield batch
        if omitted:
            warn(f"rows with no words: {len(omitted)}")

    if not is_text and (taken := {"words", "tags"}.intersection(kept.column_names)):
        raise UsageError(f"rename the column {taken.pop()!r} to keep it beside tokenised sentences")
    options: dict[str, Option] = {
        "format": "arrow-stream",
        "text_column": name if is_text else None,
        "id_column": id_column,
        "keep_columns": kept.column_names,
    }
    return Input(["-"], Stream(batches(), len(source) if isinstance(source, Sized) else None), options, ids, omitted)


def _groups(values: Iterator[Any]) -> Iterator[list[Any]]:
    """Yield a batch's worth at a time. The last may be empty, so there is always one."""
    group: list[Any] = []
    size = 0
    for value in values:
        if len(group) == _BATCH_ROWS or size >= _BATCH_SIZE:
            yield group
            group, size = [], 0
        group.append(value)
        size += len(value) if isinstance(value, Sized) else 0
    yield group


def _text_array(texts: list[Any], start: int) -> pa.Array:
    for row, text in enumerate(texts, start):
        if text is not None:
            _check_text(text, row)
    return pa.array(texts, pa.large_string())


def _word_arrays(sentences: list[Any], start: int) -> dict[str, pa.Array]:
    split = [_words_and_tags(sentence, row) for row, sentence in enumerate(sentences, start)]
    return {
        "words": pa.array([words or None for words, _ in split], pa.list_(pa.string())),
        "tags": pa.array([tags if any(tags) else None for _, tags in split], pa.list_(pa.string())),
    }


def _words_and_tags(sentence: Any, row: int) -> tuple[list[str], list[str | None]]:
    if sentence is None:
        return [], []
    if isinstance(sentence, str | bytes | Mapping) or not isinstance(sentence, Iterable):
        raise TypeError(f"row {row} is a {type(sentence).__name__}, where all must be text, or all lists of words")
    words, tags = [], []
    for token in sentence:
        word, tag = token if isinstance(token, tuple | list) and len(token) == 2 else (token, None)
        words.append(_check_text(word, row))
        tags.append(None if tag is None else _check_text(tag, row))
    return words, tags


def _check_text(text: Any, row: int) -> str:
    if not isinstance(text, str):
        raise TypeError(f"row {row} has a {type(text).__name__} where text is needed")
    try:
        text.encode()
    except UnicodeEncodeError as cause:
        raise InputError(f"row {row} is not Unicode: it has a lone surrogate at offset {cause.start}") from None
    return text
