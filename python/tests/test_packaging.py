"""The build hook, and the Spark job's arguments, which need no Spark."""

import importlib.util
import sys
from pathlib import Path
from unittest import mock

import pytest

from crossbranch import _binary

ROOT = Path(__file__).parents[2]


def load(path):
    spec = importlib.util.spec_from_file_location("loaded", ROOT / path)
    module = importlib.util.module_from_spec(spec)
    spark = dict.fromkeys(["pyspark", "pyspark.sql", "pyspark.sql.pandas.types"], mock.MagicMock())
    with mock.patch.dict(sys.modules, spark | {"loaded": module}):
        spec.loader.exec_module(module)
    return module


@pytest.mark.parametrize("version", ["1.2.0", "1.2.0+3.gabc", "0+abc1234"])
def test_a_build_from_the_sdist_has_its_version(tmp_path, monkeypatch, version):
    monkeypatch.delenv("CROSSBRANCH_VERSION", raising=False)
    (tmp_path / "PKG-INFO").write_text(f"Name: crossbranch\nVersion: {version}\n\nVersion: 9")
    hook = load("python/hatch_build.py")
    assert hook.release_name(str(tmp_path)) == "v" + version
    assert hook.python_version("v" + version) == version


@pytest.mark.parametrize("line", ["--kbest 3 --retag in/ out/", "in/ --kbest 3 --retag out/", "in/ out/ --kbest=3 --retag"])
def test_the_spark_job_takes_flags_anywhere(line):
    given, flags = load("scripts/spark/crossbranch_spark.py")._arguments(["--binary", _binary.find(), *line.split()])
    assert (given.input, given.output, flags) == ("in/", "out/", ["--kbest=3", "--retag"])
