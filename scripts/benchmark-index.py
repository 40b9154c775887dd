#!/usr/bin/env python3
"""Compares counts, with and without the index, with BaseX and with a release of crossbranch.

    python scripts/benchmark-index.py DATA WORK --binary PATH [--release PATH] [--words N] [--copies N]

DATA holds text/dutch.tok.gz, whose parses are repeated up to so many words. WORK is a folder for what is made of them,
which a second run finds there. docs/figures.md has the method. It needs Linux, and `basex` from Debian.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

QUERIES = {
    "rare lemma": '//node[@lemma="olifant"]',
    "relative in NP": '//node[@cat="np"]/node[@cat="rel"]',
    "passive": '//node[@rel="vc" and node[@rel="hd" and @wvorm="vd"] and ../node[@rel="hd" and @lemma="worden"]]',
    "NP with PP": '//node[@cat="np" and node[@rel="det"] and node[@rel="mod" and @cat="pp"]]',
    "late subject": '//node[@cat="smain" and node[@rel="su"]/number(@begin) > node[@rel="hd"]/number(@begin)]',
    "every NP": '//node[@cat="np"]',
}
ONE_CORE = {**os.environ, "GOMAXPROCS": "1"}


@dataclass
class Result:
    output: bytes
    cpu: float
    megabytes: float


def run(*command: str | Path, lines: int | None = None) -> Result:
    """Runs a whole command, or stops it after so many lines."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=ONE_CORE) as process:
        assert process.stdout
        if lines is None:
            output = process.stdout.read()
        else:
            output = b"".join(process.stdout.readline() for _ in range(lines))
            process.kill()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0 and lines is None:
        sys.exit(f"failed: {command}")
    return Result(output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def count(binary: Path, query: str, corpus: Path, rounds: int) -> tuple[int, Result]:
    results = [run(binary, "search", query, corpus, "--count", "--to", "jsonl", "-j", "1", "-q") for _ in range(rounds)]
    return json.loads(results[0].output)["matches"], min(results, key=lambda result: result.cpu)


class BaseX:
    """A console of BaseX that has the XML open as a database, with its default indexes."""

    def __init__(self, work: Path, xml: Path) -> None:
        settings = {**os.environ, "JAVA_ARGS": f"-Xmx6g -Dorg.basex.path={work}/basex/"}
        self.process = subprocess.Popen(
            "basex", stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=settings
        )
        self.ask(f"CHECK {xml}", "Database")

    def ask(self, command: str, mark: str) -> str:
        assert self.process.stdin and self.process.stdout
        print(command, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if mark in line:
                return str(line.partition(mark)[2])
            if "Stopped at" in line or "Error" in line:
                break
        sys.exit(f"BaseX failed: {command}")

    def seconds(self) -> dict[str, float]:
        threads = Path(f"/proc/{self.process.pid}/task").iterdir()
        return {thread.name: int((thread / "schedstat").read_text().split()[0]) / 1e9 for thread in threads}

    def count(self, query: str) -> tuple[int, float]:
        before = self.seconds()
        matches = int(self.ask(f"XQUERY 'count=' || count({query})", "count="))
        return matches, max(seconds - before.get(name, 0) for name, seconds in self.seconds().items())


def repeat(binary: Path, parses: Path, words: int, folder: Path) -> tuple[Path, Path]:
    """Returns a table of at least so many words, and the same with an index."""
    plain, indexed = folder / "plain/trees.parquet", folder / "indexed/trees.parquet"
    if not indexed.exists():
        each = json.loads(run(binary, "search", "/*", parses, "--count", "--to", "jsonl", "-q").output)["words"]
        for table in plain, indexed:
            table.parent.mkdir(parents=True, exist_ok=True)
        run(binary, "convert", *[parses] * math.ceil(words / each), "-o", plain, "-q")
        os.link(plain, indexed)
    shutil.rmtree(indexed.parent / ".crossbranch-index", ignore_errors=True)
    built = run(binary, "index", indexed, "-j", "1", "-q")
    size = sum(segment.stat().st_size for segment in (indexed.parent / ".crossbranch-index").iterdir())
    print(f"Indexing took {built.cpu:.1f} s and {built.megabytes:.0f} MB", end="; ")
    print(f"the index is {size / 1e6:.0f} MB, {size / plain.stat().st_size:.2f} times the table")
    return plain, indexed


def compare(binary: Path, release: Path | None, parses: Path, work: Path, words: int, rounds: int) -> Path:
    plain, indexed = repeat(binary, parses, words, work / "small")
    xml = work / "small/trees.xml"
    if not xml.exists():
        run(binary, "convert", plain, "--to", "alpino", "-o", xml, "-q")
    print(f"{'ms':16}{'matches':>9}{'indexed':>9}{'BaseX':>8}{'ratio':>7}{'again':>8}{'ratio':>7}", end="")
    print(f"{'plain':>8}{'release':>9}{'ratio':>7}")
    for name, query in QUERIES.items():
        basex = BaseX(work, xml)
        (expected, first), *later = (basex.count(query) for _ in range(rounds + 1))
        basex.process.communicate("EXIT\n")
        (matches, fast), (again, slow) = count(binary, query, indexed, rounds), count(binary, query, plain, rounds)
        if not matches == again == expected:
            sys.exit(f"{matches} matches with the index, {again} without, and {expected} in BaseX: {query}")
        line = f"{name:16}{matches:9}{fast.cpu * 1e3:9.0f}"
        for theirs in first, min(later)[1]:
            line += f"{theirs * 1e3:8.0f}{theirs / fast.cpu:7.1f}"
        line += f"{slow.cpu * 1e3:8.0f}"
        if release and "/number(" not in query:  # which the releases refuse
            before = count(release, query, plain, rounds)[1].cpu
            line += f"{before * 1e3:9.0f}{before / slow.cpu:7.1f}"
        print(line, flush=True)
    return indexed


def copy(binary: Path, table: Path, copies: int, folder: Path) -> Path:
    """Returns a corpus of so many copies of a table and its index."""
    if not folder.exists():
        for number in range(copies):
            shutil.copytree(table.parent, folder / str(number))
    run(binary, "index", folder, "-q")  # which notes the copies' times
    return folder


def grow(binary: Path, small: Path, large: Path, rounds: int) -> None:
    print(f"{'':16}{'ms':>8}{'growth':>8}{'MB':>6}{'growth':>8}{'ms to 20 lines':>16}")
    for name, query in QUERIES.items():
        before, after = (count(binary, query, table, rounds)[1] for table in (small, large))
        page = run(binary, "search", query, large, "-j", "1", "-q", lines=20)
        print(f"{name:16}{after.cpu * 1e3:8.0f}{after.cpu / before.cpu:8.1f}", end="")
        print(f"{after.megabytes:6.0f}{after.megabytes / before.megabytes:8.1f}{page.cpu * 1e3:16.0f}", flush=True)


def absolute(path: str) -> Path:
    return Path(path).resolve()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=absolute)
    parser.add_argument("--binary", type=absolute, required=True)
    parser.add_argument("--release", type=absolute, help="an earlier crossbranch, to compare counts without an index")
    parser.add_argument("--words", type=int, default=4_000_000)
    parser.add_argument("--copies", type=int, metavar="N", help="also see how time and memory grow in so many copies")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    if not shutil.which("basex"):
        sys.exit("basex is not installed")
    parses = options.work / "parses.parquet"
    if not parses.exists():
        options.work.mkdir(parents=True, exist_ok=True)
        run(options.binary, "parse", options.data / "text/dutch.tok.gz", "-m", "nl", "-o", parses, "-q")
    small = compare(options.binary, options.release, parses, options.work, options.words, options.rounds)
    if options.copies:
        large = copy(options.binary, small, options.copies, options.work / "large")
        print(f"In {options.copies} copies:")
        grow(options.binary, small, large, options.rounds)


if __name__ == "__main__":
    main()
