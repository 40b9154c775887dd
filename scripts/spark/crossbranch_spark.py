"""Parse a Spark DataFrame's text column with crossbranch.

Each partition streams through the binary as Arrow, and comes back as rows of
crossbranch's sentence table. As a library:

    from crossbranch_spark import parse
    sentences = parse(documents, "body", id_column="url")

As a job, from Parquet to Parquet:

    spark-submit crossbranch_spark.py documents/ sentences/ --text-column body --id-column url

Flags that the job does not know, such as --beam, go to "crossbranch parse".
"""

import argparse
import contextlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
from pyspark import SparkFiles, TaskContext, cloudpickle
from pyspark.sql import SparkSession
from pyspark.sql.pandas.types import from_arrow_schema, to_arrow_schema

# Executors need no copy of this file.
cloudpickle.register_pickle_by_value(sys.modules[__name__])


def parse(documents, text_column, *, id_column=None, keep_columns=(), model=None, binary="crossbranch", flags=()):
    """Return a DataFrame with a row for each sentence of the documents.

    The binary and the model are files on the driver; Spark ships them to the
    executors. A row's source names its partition, so that source and sentence
    stay a key.
    """
    path = shutil.which(binary)
    if path is None:
        raise FileNotFoundError(f"{binary} is not an executable file, nor on the PATH")
    arguments = ["parse", "-", "--to", "arrow", "--quiet", "--text-column", text_column, *flags]
    if id_column:
        arguments += ["--id-column", id_column]
    if keep_columns:
        arguments += ["--keep-columns", ",".join(keep_columns)]

    def command(locate):
        return [locate(path), *arguments, *(["--model", locate(model)] if model else [])]

    def parse_partition(batches):
        task = TaskContext.get()
        shipped = command(lambda file: SparkFiles.get(os.path.basename(file)))
        for batch in _pipe([*shipped, "--workers", str(task.cpus())], batches):
            yield _with_source(batch, f"partition-{task.partitionId()}")

    names = dict.fromkeys(name for name in (text_column, id_column, *keep_columns) if name)
    documents = documents.select(*(f"`{name}`" for name in names))
    schema = _output_schema(command(os.path.abspath), to_arrow_schema(documents.schema), text_column)
    for file in filter(None, (path, model)):
        documents.sparkSession.sparkContext.addFile(os.path.abspath(file))
    return documents.mapInArrow(parse_partition, from_arrow_schema(schema))


def _output_schema(command, input_schema, text_column):
    """Parse one word on the driver, which also finds wrong flags early."""
    nullable = pa.schema([field.with_nullable(True) for field in input_schema])
    probe = pa.RecordBatch.from_pylist([{text_column: "a"}], schema=nullable)
    done = subprocess.run(command, input=_serialise(probe), capture_output=True, check=False)
    _check(done.returncode, done.stderr)
    return pa.ipc.open_stream(done.stdout).schema


def _serialise(batch):
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return sink.getvalue().to_pybytes()


def _pipe(command, batches):
    """Yield the batches that command makes of batches."""
    with tempfile.TemporaryFile() as log, ThreadPoolExecutor(1) as thread:
        process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log)
        try:
            # Writing and reading in turn would deadlock once a pipe is full.
            feeding = thread.submit(_feed, batches, process.stdin)
            try:
                yield from pa.ipc.open_stream(process.stdout)
            except (pa.ArrowInvalid, OSError):
                process.stdout.close()
                if process.wait() == 0:
                    raise
            # A stream that stops between two batches looks whole.
            status = process.wait()
            log.seek(0)
            _check(status, log.read())
            feeding.result()
        finally:
            process.kill()
            process.wait()
            process.stdout.close()


def _feed(batches, pipe):
    try:
        writer = None
        for batch in batches:
            writer = writer or pa.ipc.new_stream(pipe, batch.schema)
            writer.write_batch(batch)
        if writer:
            writer.close()
    finally:
        with contextlib.suppress(BrokenPipeError):
            pipe.close()


def _check(status, log):
    text = log.decode(errors="replace")
    if status != 0:
        raise RuntimeError(f"crossbranch ended with status {status}: {text[-2000:]}")
    sys.stderr.write(text)  # warnings


def _with_source(batch, source):
    index = batch.schema.get_field_index("source")
    if index < 0:
        return batch
    columns = batch.columns
    columns[index] = pa.repeat(source, batch.num_rows)
    return pa.RecordBatch.from_arrays(columns, schema=batch.schema)


def main():
    options = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter, allow_abbrev=False
    )
    options.add_argument("input", help="a Parquet file or folder of documents")
    options.add_argument("output", help="a new folder for the sentence table")
    options.add_argument("--text-column", default="text")
    options.add_argument("--id-column")
    options.add_argument("--keep-columns", type=lambda names: names.split(","), default=())
    options.add_argument("--model", "-m")
    options.add_argument("--binary", default="crossbranch")
    options.add_argument("--partitions", type=int, help="spread the documents over this many tasks")
    given, flags = options.parse_known_args()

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
    ).write.parquet(given.output)


if __name__ == "__main__":
    main()
