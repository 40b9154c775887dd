"""Results: tables that turn into frames, and the sentence table, which is also a sequence of trees."""

from __future__ import annotations

import base64
import html
import operator
import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, overload

import pyarrow as pa

from ._command import Command, FilePath, Option, Stream
from ._errors import Error
from ._ids import Ids
from ._tree import Tree, visible

if TYPE_CHECKING:
    import pandas as pd
    import polars as pl

_SHOWN_ROWS = 10
_SHOWN_TREES = 5
_SHOWN_CHARACTERS = 100


class _Rows:
    """What all tables have. It holds doc_id as the program's text, and gives it out in its own type."""

    def __init__(self, table: pa.Table, ids: Ids | None = None) -> None:
        self._table = table
        self._ids = ids or Ids()

    def __len__(self) -> int:
        return len(self._table)

    @property
    def columns(self) -> list[str]:
        return list(self._table.column_names)

    @property
    def metadata(self) -> dict[str, str]:
        """How the table was made: the settings, the model's hash and the program's version."""
        return {key.decode(): value.decode() for key, value in (self._table.schema.metadata or {}).items()}

    def to_arrow(self) -> pa.Table:
        if "doc_id" not in self.columns:
            return self._table
        return self._table.set_column(self.columns.index("doc_id"), "doc_id", self._ids.to_arrow(self._table["doc_id"]))

    def to_pandas(self) -> pd.DataFrame:
        frame: pd.DataFrame = self._table.to_pandas()
        if "doc_id" in self.columns:
            frame["doc_id"] = self._ids.to_pandas(self._table["doc_id"])
        return frame

    def to_polars(self) -> pl.DataFrame:
        import polars as pl

        return pl.DataFrame(self.to_arrow())

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Let DuckDB and others read the table as it is."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self):,} rows>"

    def _html(self, columns: Iterable[str]) -> str:
        def cells(tag: str, values: Iterable[object]) -> str:
            shown = "".join(f'<{tag} style="text-align: left">{html.escape(_short(v))}</{tag}>' for v in values)
            return f"<tr>{shown}</tr>"

        start = self._table.slice(0, _SHOWN_ROWS)
        names = [name for name in columns if name in self.columns and start[name].null_count < max(len(start), 1)]
        body = "".join(cells("td", row.values()) for row in start.select(names).to_pylist())
        count = f"{len(start)} of {len(self):,} rows" if len(start) < len(self) else f"rows: {len(self)}"
        # The classes keep Jupyter from reading what stands between two dollar signs as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><table><thead>{cells("th", names)}</thead>'
            f"<tbody>{body}</tbody></table><p>{count}</p></div>"
        )


def _short(value: object) -> str:
    text = "" if value is None else " ".join(map(str, value)) if isinstance(value, list) else str(value)
    return visible(text if len(text) <= _SHOWN_CHARACTERS else text[: _SHOWN_CHARACTERS - 1] + "…")


def query_arguments(query: str | None, options: dict[str, Option]) -> list[str]:
    if (query is None) == (options.get("example") is None):
        raise TypeError("give either a query or example=")
    return [] if query is None else [query]


class Table(_Rows):
    """Matches, counts or derivations. Iterating gives a dict for each row."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        for batch in self.to_arrow().to_batches(max_chunksize=1024):
            yield from batch.to_pylist()

    def _repr_html_(self) -> str:
        return self._html(self.columns)


class Matches(Table):
    """A row for each match. Its rows hold no trees, so to show those it searches again."""

    def __init__(self, command: Command, ids: Ids) -> None:
        self._arguments = command.arguments
        self._batches = list(command.stdin.batches) if command.stdin else None
        self._options = {name: value for name, value in command.options.items() if name not in ("columns", "progress")}
        super().__init__(command.table(), ids)

    def draw(self, to: Literal["text", "svg", "tikz"] = "text", limit: int = _SHOWN_TREES, **options: Option) -> str:
        """Return the trees of the first matches, with their nodes marked."""
        shown = max(min(limit, len(self)), 1)
        return self._again(draw=True, context=None, to=None if to == "text" else to, limit=shown, **options).decode()

    def save(self, path: FilePath, **options: Option) -> None:
        """Write what the search command's -o does: "hits.html" is a page for a colleague."""
        self._again(output=os.fspath(path), **options)

    def _again(self, **options: Option) -> bytes:
        stdin = Stream(self._batches) if self._batches else None
        return Command("search", self._arguments, self._options | options, stdin, silent=True).output()

    def _repr_html_(self) -> str:
        if not len(self):
            return super()._repr_html_()
        try:
            # An image is the one form that notebooks show even where they are not trusted.
            source = "data:image/svg+xml;base64," + base64.b64encode(self.draw("svg").encode()).decode()
            trees = f'<img src="{source}" alt="the trees of the first matches" style="max-width: none">'
        except Error as error:
            trees = html.escape(f"The trees cannot be shown: {error}")
        return f'{super()._repr_html_()}<div style="overflow: auto; max-height: 50em">{trees}</div>'


def searched(command: Command, ids: Ids) -> Table:
    """Run a search command."""
    if any(command.options.get(name) for name in ("count", "sentences", "check")):
        return Table(command.table(), ids)
    return Matches(command, ids)


class Parses(_Rows, Sequence[Tree]):
    """The sentence table (docs/tables.md), and a sequence of its trees."""

    @overload
    def __getitem__(self, index: SupportsIndex) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> Parses: ...
    def __getitem__(self, index: SupportsIndex | slice) -> Tree | Parses:
        if isinstance(index, slice):
            rows = range(len(self))[index]
            return Parses(self._table.slice(rows.start, len(rows)), self._ids) if rows.step == 1 else self.take(rows)
        row = operator.index(index)
        if not -len(self) <= row < len(self):
            raise IndexError(f"there is no sentence {row} among {len(self)}")
        return self._tree(self._table.slice(row % len(self), 1).to_pylist()[0])

    def __iter__(self) -> Iterator[Tree]:
        for batch in self._table.to_batches(max_chunksize=256):
            yield from map(self._tree, batch.to_pylist())

    def _tree(self, row: dict[str, Any]) -> Tree:
        return Tree(row, self._ids.one(row["doc_id"]) if "doc_id" in row else None)

    def take(self, rows: Iterable[int]) -> Parses:
        """Return the sentences at these places, from 0."""
        return Parses(self._table.take(pa.array(list(rows), pa.int64())), self._ids)

    def filter(self, mask: Iterable[bool]) -> Parses:
        """Return the sentences for which mask, such as `frame.gap_degree > 0`, is true."""
        return Parses(self._table.filter(pa.array(list(mask), pa.bool_(), from_pandas=True)), self._ids)

    def search(self, query: str | None = None, **options: Option) -> Table:
        """Return a row for each match of a query; with count=True, and perhaps by=, their numbers.

        With example= in place of a query, the result's metadata["query"] is the one that was made.
        """
        arguments = [*query_arguments(query, options), "-"]
        return searched(Command("search", arguments, options, Stream.of(self._table)), self._ids)

    def matching(self, query: str | None = None, **options: Option) -> Parses:
        """Return the sentences in which a query has a match."""
        return Parses(self.search(query, sentences=True, **options)._table, self._ids)

    def write(self, path: FilePath, **options: Option) -> None:
        """Write a file in the format of its extension. The options are the convert command's."""
        Command("convert", ["-"], {**options, "output": os.fspath(path)}, Stream.of(self._table)).output()

    def _repr_html_(self) -> str:
        return self._html(["doc_id", "id", "words", "gap_degree", "status"])
