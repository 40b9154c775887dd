"""Training."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ._command import Command, FilePath, Option
from ._corpus import Corpus, _file, _files


def train(
    treebank: Corpus,
    output: FilePath,
    *,
    dev: Corpus | None = None,
    extra: Corpus = (),
    partial: Corpus = (),
    settings: Mapping[str, str | float | bool] | None = None,
    **options: Option,
) -> Path:
    """Train a model, keep the best so far at output, and return that path. If it stops, the same call resumes.

    dev has the trees that choose the best model, unless dev_fraction= cuts them from the
    treebank. init= names a model to start from. partial has sentences with only some
    heads or phrases. settings change those of the config, as {"learning_rate": 0.001}.
    """
    with tempfile.TemporaryDirectory() as folder:
        options |= {
            "output": output,
            "dev": None if dev is None else _file(dev, folder, "dev"),
            "extra": _files(extra, folder, "extra"),
            "partial": _files(partial, folder, "partial"),
        }
        if settings:
            options["set"] = [f"{name}={value if isinstance(value, str) else json.dumps(value)}" for name, value in settings.items()]
        Command("train", _files(treebank, folder, "treebank"), options).output()
    return Path(output)
