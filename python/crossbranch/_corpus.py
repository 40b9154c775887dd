"""Reading, searching, measuring and scoring trees.

Each function takes a path, several paths, Parses, or a frame that holds a
sentence table. Its options are its command's flags.
"""

from __future__ import annotations

import contextlib
import os
import tempfile
from collections.abc import Generator, Iterable
from typing import Any

import pyarrow as pa

from . import _frames, _process
from ._command import Command, FilePath, Option, Stream
from ._ids import Ids
from ._tables import Parses, Table, query_arguments, searched

Corpus = FilePath | Iterable[Any]


def read(corpus: Corpus, **options: Option) -> Parses:
    """Return the sentences of files in any format, of folders and data sets, or of a frame."""
    command, ids = _command("convert", corpus, options)
    return Parses(command.table(), ids)


def read_batches(corpus: Corpus, **options: Option) -> Generator[Parses]:
    """Like read, some sentences at a time."""
    command, ids = _command("convert", corpus, options)
    with contextlib.closing(command.tables()) as tables:
        yield from (Parses(table, ids) for table in tables if len(table))


def search(query: str | None = None, corpus: Corpus = (), **options: Option) -> Table:
    """Like Parses.search, for a corpus that need not fit in memory. It uses the corpus's index, if there is one."""
    command, ids = _command("search", corpus, options)
    command.arguments = [*query_arguments(query, options), *command.arguments]
    return searched(command, ids)


def oracle(corpus: Corpus, **options: Option) -> Table:
    """Return a row of transitions and swaps for each sentence and oracle."""
    command, ids = _command("oracle", corpus, options)
    return Table(command.table(), ids)


def stats(*corpora: Corpus, **options: Option) -> dict[str, Any]:
    """Return what "crossbranch stats --json" prints. names=[...] keeps the corpora apart."""
    if len(corpora) == 1:
        return _command("stats", corpora[0], options)[0].json()
    with tempfile.TemporaryDirectory() as folder:
        paths = [path for i, corpus in enumerate(corpora, 1) for path in _files(corpus, folder, f"corpus-{i}")]
        return Command("stats", paths, options).json()


def evaluate(
    gold: Corpus, parses: Corpus, params: FilePath | None = None, *, against: Corpus | None = None, **options: Option
) -> dict[str, Any]:
    """Return what "crossbranch eval --json" prints.

    params is an EVALB parameter file, "proper" or "spmrl". against is other parses
    of the same sentences, to test the difference.
    """
    with tempfile.TemporaryDirectory() as folder:
        paths = [_file(gold, folder, "gold"), _file(parses, folder, "parses")]
        paths += [] if params is None else [os.fspath(params)]
        options["against"] = None if against is None else _file(against, folder, "against")
        return Command("eval", paths, options).json()


def index(corpus: FilePath | Iterable[FilePath], **options: Option) -> None:
    """Build or update the index of a corpus on disk. search() then finds it by itself."""
    given = _resolve(corpus)
    if isinstance(given, Parses):
        raise TypeError("an index lies beside its files: write the parses, and give their path")
    Command("index", given, options).output()


def models() -> list[dict[str, Any]]:
    """Return what "crossbranch models --json" says of each built-in model."""
    return list(Command("models", [], {}).json()["models"])


def close() -> None:
    """End the process that the package's functions share, and free its models. Python's exit does so too."""
    _process.shared.close()


def _command(name: str, corpus: Corpus, options: dict[str, Option]) -> tuple[Command, Ids]:
    given = _resolve(corpus)
    if isinstance(given, Parses):
        return Command(name, ["-"], options, Stream.of(given._table)), Ids() if "id_column" in options else given._ids
    return Command(name, given, options), Ids()


def _files(corpus: Corpus, folder: str, name: str) -> list[str]:
    """Return a corpus's paths, for a command that has more inputs than the one standard input."""
    given = _resolve(corpus)
    if not isinstance(given, Parses):
        return given
    path = os.path.join(folder, name)
    Stream.of(given._table).save(path)
    return [path]


def _file(corpus: Corpus, folder: str, name: str) -> str:
    """Like _files, for an argument that is one path."""
    paths = _files(corpus, folder, name)
    return paths[0] if len(paths) == 1 else _files(read(paths), folder, name)[0]


def _resolve(corpus: Any) -> Parses | list[str]:
    if isinstance(corpus, Parses):
        return corpus
    if _frames.is_frame(corpus):
        return _from_frame(corpus)
    return [_frames.argument_for(path) for path in ([corpus] if isinstance(corpus, str | os.PathLike) else corpus)]


def _from_frame(frame: Any) -> Parses:
    names = _frames.names_of(frame)
    table = _frames.to_arrow(frame, [name for name in names if name != "doc_id"])
    if "doc_id" not in names:
        return Parses(table)
    ids = _frames.labels_of(frame["doc_id"])
    return Parses(table.append_column("doc_id", pa.array(ids.texts(0, len(frame)), pa.string())), ids)
