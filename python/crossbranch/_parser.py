"""Parsing."""

from __future__ import annotations

import contextlib
import filecmp
import hashlib
import os
from collections.abc import Generator, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from . import _process
from ._command import Command, FilePath, Option, Stream
from ._errors import UsageError
from ._ids import Ids
from ._tables import Parses
from ._texts import input_of

if TYPE_CHECKING:
    from typing_extensions import Self

Source = str | os.PathLike[str] | Iterable[Any]

_COLUMN_OPTIONS = ("text_column", "id_column", "keep_columns")


class Parser:
    """A model that stays loaded, in a process of its own, until close().

    The model is a built-in one's name or a file; with None, each input's language
    chooses. The options are the parse command's flags, such as beam, kbest,
    confidence, encoder and workers, and each call can override them. binary names
    another crossbranch program than the package's own.

    A parser can be shared between threads, and pickled.
    """

    def __init__(self, model: FilePath | None = None, *, binary: FilePath | None = None, **options: Option) -> None:
        self._options = {"model": model, **options}
        self._pool = _process.Pool(None if binary is None else os.fspath(binary))
        try:
            self._load()
        except BaseException:
            self.close()
            raise

    def _load(self) -> None:
        """Parse nothing, which loads the model and finds a wrong option. Warnings come again with real input."""
        nothing = Stream.of(pa.table({"text": pa.array([], pa.string())}))
        options = {name: value for name, value in self._options.items() if name not in _COLUMN_OPTIONS}
        Command("parse", ["-"], options | {"format": None, "given": None}, nothing, self._pool, silent=True).table()

    def parse(self, source: Source, **options: Option) -> Parses:
        """Return a tree for each sentence.

        The source is a text, an iterable or column of texts or of lists of words, a
        frame with text_column, id_column and keep_columns, earlier parses, record
        batches, or a pathlib.Path or several. A word may be a pair of word and tag.

        doc_id is each text's label in a pandas index, else its place from 0.
        """
        return _parse(self._pool, source, self._options | options)

    def parse_batches(self, source: Source, **options: Option) -> Generator[Parses]:
        """Yield the parses some at a time, and take no more of the source than that needs."""
        return _parse_batches(self._pool, source, self._options | options)

    def parse_to(self, source: Source, output: FilePath, **options: Option) -> None:
        """Write the parses to a file in the format of its extension.

        An output with no extension is a folder, for a data set: if the work stops,
        the same call resumes it. add=True gives a finished one more sentences.
        """
        _parse_to(self._pool, source, output, self._options | options)

    def close(self) -> None:
        """End the process. Another call would start a new one."""
        self._pool.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def parse(source: Source, model: FilePath | None = None, **options: Option) -> Parses:
    """Like Parser.parse, in a process that the package's functions share."""
    return _parse(_process.shared, source, {"model": model, **options})


def parse_batches(source: Source, model: FilePath | None = None, **options: Option) -> Generator[Parses]:
    """Like Parser.parse_batches, in a process that the package's functions share."""
    return _parse_batches(_process.shared, source, {"model": model, **options})


def parse_to(source: Source, output: FilePath, model: FilePath | None = None, **options: Option) -> None:
    """Like Parser.parse_to, in a process that the package's functions share."""
    _parse_to(_process.shared, source, output, {"model": model, **options})


def _command(pool: _process.Pool, source: Source, options: dict[str, Any]) -> tuple[Command, Ids]:
    options = dict(options)
    given = input_of(source, *(options.pop(name, None) for name in _COLUMN_OPTIONS))
    command = Command("parse", given.paths, given.options_with(options), given.stream, pool, omitted=given.omitted)
    return command, given.ids


def _parse(pool: _process.Pool, source: Source, options: dict[str, Option]) -> Parses:
    command, ids = _command(pool, source, options)
    return Parses(command.table(), ids)


def _parse_batches(pool: _process.Pool, source: Source, options: dict[str, Option]) -> Generator[Parses]:
    command, ids = _command(pool, source, options)
    with contextlib.closing(command.tables()) as tables:
        yield from (Parses(table, ids) for table in tables if len(table))


def _parse_to(pool: _process.Pool, source: Source, output: FilePath, options: dict[str, Option]) -> None:
    path = Path(output)
    is_folder = path.is_dir() or os.fspath(output).endswith(("/", os.sep)) or not (path.suffix or options.get("to"))
    command, _ = _command(pool, source, options | {"output": os.path.join(path, "") if is_folder else path})
    if command.stdin is None or not is_folder:
        command.output()
        return
    if options.get("shard"):
        raise UsageError("shards need an input that is in files: write it to Parquet, and pass its Path")

    # Only a file can resume. It stays if the work stops, since a resume knows a large input by its time.
    folder = path.resolve()
    copy = folder.with_name(folder.name + ".crossbranch-input.arrows")
    copy = _save_if_changed(command.stdin, copy, name_by_content=bool(options.get("add")))
    command.arguments, command.stdin = [str(copy)], None
    command.output()
    copy.unlink()


def _save_if_changed(stream: Stream, path: Path, name_by_content: bool) -> Path:
    """A data set knows its inputs by their names, so each addition needs one of its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".tmp")
    try:
        stream.save(draft)
        if name_by_content:
            path = path.with_suffix(f".{_digest(draft)}{path.suffix}")
        if not (path.exists() and filecmp.cmp(draft, path, shallow=False)):
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    return path


def _digest(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            digest.update(chunk)
    return digest.hexdigest()[:16]
