"""Counts, and the sheets of verdicts that correct them. docs/counts.md has the method."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Sequence
from typing import Any

import pyarrow as pa

from . import _frames
from ._command import FilePath, Option, Stream
from ._corpus import Corpus, _command, search
from ._tables import Table, query_arguments
from ._texts import values_of


def count(
    query: str | None = None,
    corpus: Corpus = (),
    by: str | Sequence[str] | None = None,
    *,
    checked: FilePath | Any = None,
    **options: Option,
) -> Table:
    """Return how often a query matches, by some columns, with the share of each variant.

    checked is a sheet from check() with verdicts, as a file or a frame. It adds the
    corrected counts and their 95% intervals.
    """
    with tempfile.TemporaryDirectory() as folder:
        sheet = checked.to_arrow() if isinstance(checked, Table) else checked
        if _frames.is_frame(sheet):
            checked = os.path.join(folder, "sheet")
            Stream.of(_verdicts(sheet)).save(checked)
        return search(query, corpus, count=True, by=by, checked=checked, **options)


def _verdicts(sheet: Any) -> pa.Table:
    """Return as text all that an estimate needs, since people mix True, 1 and "yes" in one column."""
    names = ["key", "verdict", *(["row"] if "row" in _frames.names_of(sheet) else [])]
    columns = {name: values_of(_frames.column_of(sheet, name)) for name in names}
    return pa.table({name: ["" if v is None else str(v) for v in values] for name, values in columns.items()})


def check(query: str | None = None, corpus: Corpus = (), size: int = 200, **options: Option) -> Table:
    """Return a sheet of candidates, drawn with seed=. Fill in its column verdict from the top, for count()."""
    return search(query, corpus, check=size, **options)


def check_to(query: str | None, corpus: Corpus, output: FilePath, size: int = 200, **options: Option) -> None:
    """Like check, into a file such as sheet.xlsx. It never replaces one that has verdicts."""
    command, _ = _command("search", corpus, options | {"check": size, "output": output})
    command.arguments = [*query_arguments(query, options), *command.arguments]
    command.output()
