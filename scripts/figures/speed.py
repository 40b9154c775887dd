"""Speed and memory, by the benchmarks."""

import tempfile
from pathlib import Path

from bench import Argument, Bench, Figure, timed


def releases(bench: Bench) -> str:
    """`scripts/benchmark-release.py` times whole commands on one core, start-up included, on 820,176 words of Dutch or a share of
    them. It builds the release 3965989 in the same run, and each program parses with its own models.
    """
    return timed(bench.script("benchmark-release.py", bench.data, "--rounds", "3"))


def spacy(bench: Bench) -> str:
    """spaCy is a dependency parser, but it is what people pick to parse a large corpus on CPUs. `scripts/benchmark.py` times the
    tok2vec, tagger and parser of its `nl_core_news_md`, without its start-up and its tokeniser. Our rates are for whole commands,
    with AVX2 unless a row says otherwise.
    """
    return timed(bench.script("benchmark.py", bench.data))


def encoder(bench: Bench) -> str:
    """`scripts/benchmark-encoder.py` times our whole command against ONNX Runtime running nothing but the same eight layers of
    XLM-R, in int8. ONNX Runtime runs all their feed-forward units, of which `nl-accurate` has learnt to do with a part.
    """
    return timed(bench.script("benchmark-encoder.py", bench.data))


def peak(bench: Bench) -> str:
    """This is the rate at which a whole parse gets through its layers' multiplications, as a share of that of a bare int8 product
    which stays in the cache. Work that a model saves by remembering a word's vector is not counted.
    """
    return timed(bench.benchmark("./parser", "ShareOfPeak"))


def serial(bench: Bench) -> str:
    """These stages of `parse` run on one core, and so cap the workers that one process can use. Parquet's row groups are encoded
    side by side, one for every eight workers.
    """
    return timed(bench.benchmark("./stages/internal/parse", "SerialStages"))


def search(bench: Bench) -> str:
    """`scripts/benchmark-index.py` counts in five copies of the parsed Dutch text, 4.1 million words, and then in 25 times that.
    Our times are CPU time for a whole command on one core: indexed, `plain` without an index, and in the release 3965989. BaseX
    has its database open already, and its times are its busiest thread's: for a first answer, and `again`. Install Debian's `basex`
    with `--no-install-recommends`, since with JLine it does not read from a pipe.

    `scripts/compare-queries.py` and `scripts/benchmark_search.py` hold our matches to those of NLTK, elementpath and lxml.
    """
    with tempfile.TemporaryDirectory(dir=bench.work) as name:
        folder = Path(name)
        bench.run("scripts/released-source.sh", "3965989", folder / "source")
        bench.run("go", "build", "-C", folder / "source", "-o", folder / "release", "./cmd/crossbranch")
        programs: list[Argument] = ["--binary", bench.program, "--release", folder / "release"]
        return timed(bench.script("benchmark-index.py", bench.data, folder, *programs, "--copies", "25"))


def check(bench: Bench) -> str:
    """`scripts/benchmark_counts.py` times `search --check 200` on copies of a parsed Dutch text, against parsing as many words."""
    return timed(bench.script("benchmark_counts.py", bench.data, "--binary", bench.program))


def workbench(bench: Bench) -> str:
    """`BenchmarkAsk` opens the workbench on ten million indexed words: Alpino's training trees, over and over. It compares the CPU time
    of the first page of 50 hits with that of the full count. A wait is for that page, alone or beside another tab's slow query.
    The peak of memory includes mapped files.
    """
    return timed(bench.benchmark("./workbench", "Ask", "3x"))


def python(bench: Bench) -> str:
    """`scripts/benchmark-python.py` counts the CPU time of Python and the program together, with `nl`."""
    return timed(bench.script("benchmark-python.py", bench.data / "text/dutch.tok.gz", "--rounds", "1"))


def formats(bench: Bench) -> str:
    """These are for Alpino's 4,992 training trees on one core, with every column of a table."""
    return timed(bench.benchmark("./formats/all", "Read$|Write$", "3x"))


SECTIONS: dict[str, Figure] = {
    "Speed": releases,
    "Against spaCy": spacy,
    "Against ONNX Runtime": encoder,
    "Share of the core's peak": peak,
    "Serial stages": serial,
    "Search": search,
    "Drawing a sheet": check,
    "The workbench": workbench,
    "Python": python,
    "Reading and writing": formats,
}
