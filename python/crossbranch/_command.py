"""A command of the program: keywords in, and bytes, JSON or Arrow out."""

from __future__ import annotations

import contextlib
import io
import json
import logging
import os
import re
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from . import _errors, _process
from ._progress import Meter, Progress, Watcher

FilePath = str | os.PathLike[str]
Option = FilePath | int | float | bool | Sequence[str] | Sequence[int] | Callable[[Progress], None] | None

# These flags take one item each time, as it is. Other lists' flags read CSV.
_REPEATED = ("query", "set", "extra", "partial")

_log = logging.getLogger("crossbranch")


@dataclass
class Stream:
    """Record batches for a command's standard input."""

    batches: Iterable[pa.RecordBatch]  # at least one
    rows: int | None = None  # of all, if known
    sent: int = 0

    def __iter__(self) -> Iterator[bytes]:
        sink, writer = io.BytesIO(), None
        for batch in self.batches:
            writer = writer or pa.ipc.new_stream(sink, batch.schema)
            writer.write_batch(batch)
            yield sink.getvalue()
            self.sent += batch.num_rows
            sink.seek(0)
            sink.truncate()
        if writer:
            writer.close()
            yield sink.getvalue()

    @classmethod
    def of(cls, table: pa.Table) -> Stream:
        batches = table.to_batches(max_chunksize=1024) or [pa.RecordBatch.from_pylist([], schema=table.schema)]
        return cls(batches, table.num_rows)

    def save(self, path: FilePath) -> None:
        with open(path, "wb") as file:
            file.writelines(self)


@dataclass
class Command:
    name: str
    arguments: Sequence[str]
    options: Mapping[str, Option]
    stdin: Stream | None = None
    pool: _process.Pool = _process.shared
    silent: bool = False
    omitted: Sequence[int] = ()  # the caller's rows that the program has not been given, in order

    def output(self) -> bytes:
        return b"".join(self._chunks())

    def json(self) -> dict[str, Any]:
        return dict(json.loads(b"".join(self._chunks("--json"))))

    def table(self) -> pa.Table:
        return pa.concat_tables(self.tables())

    def tables(self) -> Generator[pa.Table]:
        """Yield each batch as it comes, or one empty table if there is none."""
        if "output" in self.options or "to" in self.options:
            raise TypeError("this returns a table; parse_to() and Parses.write() write files")
        with contextlib.closing(self._chunks("--to=arrow-stream")) as chunks:
            reader, empty = pa.ipc.open_stream(_Reader(chunks)), True
            for batch in reader:
                empty = False
                yield pa.Table.from_batches([batch])
            for _ in chunks:
                pass  # the outcome follows the data
        if empty:
            yield reader.schema.empty_table()

    def _chunks(self, *flags: str) -> Generator[bytes]:
        """Yield the standard output, and act on all else that the command sends."""
        options = dict(self.options)
        meter = Meter(_watcher(options.pop("progress", None)))
        arguments = [self.name, *_flags(options), *flags, "--", *self.arguments]
        with self.pool.process() as process, contextlib.ExitStack() as stack:
            stack.callback(meter.clear)
            for kind, body in process.run(arguments, self.stdin or ()):
                if kind == "data":
                    yield body
                elif kind == "progress":
                    meter.show(self._progress(json.loads(body)))
                elif kind == "log" and not self.silent:
                    _relay(self._with_own_rows(json.loads(body)))
                elif kind == "done" and (outcome := json.loads(body)):
                    if outcome["error"] == "stopped":
                        process.stop()  # it is about to end, and must not be lent again
                    raise _errors.error_of(self._with_own_rows(outcome))

    def _with_own_rows(self, entry: dict[str, Any]) -> dict[str, Any]:
        """Make a message count rows as the caller does."""

        def own(match: re.Match[str]) -> str:
            row = int(match[0])
            for omitted in self.omitted:
                row += omitted <= row
            return str(row)

        return entry | {"message": re.sub(r"(?<=: row )\d+(?=:)", own, entry.get("message", ""), count=1)}

    def _progress(self, fields: dict[str, Any]) -> Progress:
        if self.stdin and self.stdin.rows and "download" not in fields:
            fields["share"] = self.stdin.sent / self.stdin.rows
        return Progress(**{name: fields[name] for name in Progress.__dataclass_fields__ if name in fields})


def _watcher(option: Option) -> Watcher:
    return option if option is None or callable(option) else bool(option)


def _flags(options: Mapping[str, Option]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--from" if name == "format" else "--" + name.replace("_", "-")
        if value is None:
            continue
        if isinstance(value, bool):
            yield f"{flag}={str(value).lower()}"
        elif isinstance(value, str | os.PathLike):
            yield f"{flag}={os.fspath(value)}"
        elif not isinstance(value, Iterable):
            yield f"{flag}={value}"
        elif name == "flags":
            yield from map(str, value)
        elif name in _REPEATED:
            yield from (f"{flag}={item}" for item in value)
        else:
            yield from (f"{flag}={_quoted(str(item))}" for item in value)


def _quoted(item: str) -> str:
    return '"' + item.replace('"', '""') + '"' if set(item) & set(',"\n') else item


def _relay(entry: dict[str, Any]) -> None:
    level, message = entry.pop("level"), entry.pop("message", "")
    if entry:
        message += " (" + ", ".join(f"{name}: {value}" for name, value in entry.items()) + ")"
    if level == "info":
        _log.info("%s", message)
    else:
        _errors.warn(message)


class _Reader:
    """Chunks of bytes as the file that pyarrow wants."""

    closed = False

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self._buffer = bytearray()

    def read(self, size: int) -> bytes:
        while len(self._buffer) < size and (chunk := next(self._chunks, b"")):
            self._buffer += chunk
        data = bytes(memoryview(self._buffer)[:size])
        del self._buffer[:size]
        return data
