"""Parse a Spark DataFrame's text column with crossbranch, on classic Spark or through Spark Connect.

Each partition streams through the crossbranch package as Arrow, and comes back
as rows of its sentence table. As a library:

    from crossbranch_spark import parse
    sentences = parse(documents, "body", id_column="url")

As a job, from Parquet to Parquet:

    spark-submit crossbranch_spark.py documents/ sentences/ --text-column body --id-column url

Flags that the job does not know, such as --beam, go to "crossbranch parse".
"""

import argparse
import atexit
import functools
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import pyarrow as pa
from pyspark import TaskContext, cloudpickle
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

if not getattr(find_spec("crossbranch"), "origin", None):  # not installed, so take the checkout's
    sys.path.append(str(Path(__file__).resolve().parent.parent.parent / "python"))

import crossbranch

# Executors need no copy of this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


def parse(
    documents: DataFrame,
    text_column: str,
    *,
    id_column: str | None = None,
    keep_columns: Sequence[str] = (),
    model: str | None = None,
    binary: str = "crossbranch",
    flags: Sequence[str] = (),
    installed: bool = False,
) -> DataFrame:
    """Return a DataFrame with a row for each sentence of the documents.

    The model is a built-in one's name or a file on the driver. Spark ships that
    file to the executors, and the package and the binary too, unless they have the
    wheel installed. A row's source names its partition, so that source and
    sentence stay a key.
    """
    program = None if installed else _find(binary)
    model_file = os.path.abspath(model) if model and os.path.isfile(model) else None

    def start(locate: Callable[[str], str], workers: int) -> crossbranch.Parser:
        return crossbranch.Parser(
            locate(model_file) if model_file else model,
            binary=locate(program) if program else None,
            text_column=text_column,
            id_column=id_column,
            keep_columns=keep_columns,
            flags=[*flags, f"--workers={workers}"],
        )

    def parse_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        task = TaskContext.get()
        assert task
        with start(_shipped, task.cpus()) as parser:
            for parses in parser.parse_batches(iter(batches)):
                yield from _with_source(parses.to_arrow(), f"partition-{task.partitionId()}").to_batches()

    names = dict.fromkeys(name for name in (text_column, id_column, *keep_columns) if name)
    documents = documents.select(*(f"`{name}`" for name in names))
    with start(os.path.abspath, 1) as parser:
        schema = _output_schema(parser, to_arrow_schema(documents.schema), text_column)
    if model_file:
        _ship(documents.sparkSession, model_file)
    if program:
        _ship(documents.sparkSession, program)
        _ship(documents.sparkSession, _package_archive(), importable=True)
    return documents.mapInArrow(parse_partition, from_arrow_schema(schema))


def _find(binary: str) -> str:
    path = shutil.which(binary) or shutil.which(binary, path=os.path.dirname(sys.executable))
    if path is None:
        raise FileNotFoundError(f"{binary} is not an executable file, nor on the PATH")
    return os.path.abspath(path)


def _output_schema(parser: crossbranch.Parser, input_schema: pa.Schema, text_column: str) -> pa.Schema:
    """Parse one word on the driver."""
    nullable = pa.schema([field.with_nullable(True) for field in input_schema])
    probe = pa.RecordBatch.from_pylist([{text_column: "a"}], schema=nullable)
    return parser.parse([probe]).to_arrow().schema


def _ship(spark: SparkSession, path: str, *, importable: bool = False) -> None:
    """A Spark Connect session has no sparkContext, and in Spark 3 only such a session has artifacts."""
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        spark.addArtifacts(path, pyfile=importable, file=not importable)
    elif importable:
        spark.sparkContext.addPyFile(path)
    else:
        spark.sparkContext.addFile(path)


def _shipped(path: str) -> str:
    """Return where an executor has a file of the driver's."""
    from pyspark import SparkFiles  # which a client of Spark Connect may lack

    return str(SparkFiles.get(os.path.basename(path)))


@functools.cache  # Spark refuses a second file of the same name
def _package_archive() -> str:
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    path = os.path.join(folder, "crossbranch-python.zip")
    with zipfile.ZipFile(path, "w") as archive:
        for file in sorted(Path(crossbranch.__file__).parent.glob("*.py")):
            archive.write(file, f"crossbranch/{file.name}")
    return path


def _with_source(table: pa.Table, source: str) -> pa.Table:
    index = table.schema.get_field_index("source")
    return table if index < 0 else table.set_column(index, "source", pa.repeat(source, table.num_rows))


def _arguments(words: Sequence[str]) -> tuple[argparse.Namespace, list[str]]:
    """Return the job's own arguments, and the flags for the program."""
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    options.add_argument("--text-column", default="text")
    options.add_argument("--id-column")
    options.add_argument("--keep-columns", type=lambda names: names.split(","), default=())
    options.add_argument("--model", "-m")
    options.add_argument("--binary", default="crossbranch")
    options.add_argument("--installed", action="store_true", help="the executors have the crossbranch wheel")
    options.add_argument("--partitions", type=int, help="spread the documents over this many tasks")
    given, others = options.parse_known_args([word for word in words if word not in ("-h", "--help")])

    # Only the program knows whether the word after a flag is its value.
    if any(word.startswith("-") for word in others):
        usage = subprocess.run([_find(given.binary), "parse", "--help"], check=True, capture_output=True, text=True).stdout
        valued = {flag for names in re.findall(r"^ +(?:(-\w), )?(--[\w-]+) [A-Z]", usage, re.MULTILINE) for flag in names}
        words = _with_values_attached(words, valued.intersection(others))
    options.add_argument("input", help="a Parquet file or folder of documents")
    options.add_argument("output", help="a new folder for the sentence table")
    return options.parse_known_args(words)


def _with_values_attached(words: Sequence[str], flags: set[str]) -> list[str]:
    rest = iter(words)
    return [f"{word}={next(rest, '')}" if word in flags else word for word in rest]


def main() -> None:
    given, flags = _arguments(sys.argv[1:])
    spark = SparkSession.builder.appName("crossbranch").getOrCreate()
    documents = spark.read.parquet(given.input)
    if given.partitions:
        documents = documents.repartition(given.partitions)
    parse(
        documents,
        given.text_column,
        id_column=given.id_column,
        keep_columns=given.keep_columns,
        model=given.model,
        binary=given.binary,
        flags=flags,
        installed=given.installed,
    ).write.parquet(given.output)


if __name__ == "__main__":
    main()
