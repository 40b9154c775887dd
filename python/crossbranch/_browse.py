"""The workbench, beside a notebook."""

from __future__ import annotations

import contextlib
import html
import json
import os
import tempfile
import weakref

from . import _binary, _errors, _process
from ._command import Option, _flags
from ._corpus import Corpus, _files


class Workbench:
    """A running "crossbranch browse". It ends with close(), a with block, or Python."""

    def __init__(self, url: str, resources: contextlib.ExitStack) -> None:
        self.url = url
        # It does not end with this object, which a notebook seldom keeps.
        self._end = weakref.finalize(Workbench, resources.close)

    def close(self) -> None:
        self._end()

    def __enter__(self) -> Workbench:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Workbench at {self.url}>"

    def _repr_html_(self) -> str:
        return f'<a href="{html.escape(self.url)}" target="_blank">Open the workbench</a>'


def browse(corpus: Corpus = (), **options: Option) -> Workbench:
    """Open the workbench on a corpus, or on none, and return at once. no_open=True opens no browser."""
    with contextlib.ExitStack() as resources:
        scratch = resources.enter_context(tempfile.TemporaryDirectory())
        paths = _files(corpus, scratch, "notebook")
        if paths and paths[0].startswith(scratch):
            options.setdefault("folder", "crossbranch.workbench")  # the work must outlast the copy
        log = resources.enter_context(tempfile.TemporaryFile())
        process = _process._start([_binary.find(), "browse", "--log-format=json", *_flags(options), "--", *paths], log)
        resources.callback(_process._stop, process, log, os.getpid())
        assert process.stdout
        if url := process.stdout.readline().decode().strip():
            return Workbench(url, resources.pop_all())
        kind = "usage" if process.wait() == 2 else "failed"
        log.seek(0)
        last = (log.readlines() or [b"crossbranch browse ended at once"])[-1].decode().strip()
        with contextlib.suppress(ValueError):  # it may have failed before it read --log-format
            last = json.loads(last)["message"]
        raise _errors.error_of({"error": kind, "message": last})
