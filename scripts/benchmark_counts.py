#!/usr/bin/env python3
"""Times search --check 200 on five million words, against parsing them.

    python scripts/benchmark_counts.py DATA [--words N] [--binary PATH]

DATA holds text/dutch.tok.gz. N of its words are parsed, and their table is repeated up to five
million. The time to parse those is that of the N, less the start-up, scaled. Run it on Linux.
"""

import argparse
import gzip
import math
import os
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
CORPUS_WORDS = 5_000_000
TARGET_RATIO, TARGET_MEGABYTES = 0.2, 500


@dataclass
class Cost:
    cpu: float
    megabytes: float


def run(*command: str | Path) -> Cost:
    _, status, usage = os.wait4(subprocess.Popen(command).pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(binary: Path, sentences: list[bytes], work: Path) -> None:
    def parse(lines: list[bytes]) -> float:
        (work / "text.tok").write_bytes(b"".join(lines))
        return run(binary, "parse", work / "text.tok", "-m", "nl", "-o", work / "parses.parquet", "-j", "2", "-q").cpu

    words = sum(len(line.split()) for line in sentences)
    copies = math.ceil(CORPUS_WORDS / words)
    start_up = parse(sentences[:1])
    parsing = (parse(sentences) - start_up) * copies
    (work / "corpus").mkdir()
    for copy in range(copies):
        os.link(work / "parses.parquet", work / "corpus" / f"{copy}.parquet")
    check = run(binary, "search", "@relative-placement", work / "corpus", "--check", "200", "-o", work / "sheet.xlsx", "-j", "2", "-q")
    print(f"{words * copies:,} words take {parsing:.1f} CPU seconds to parse, and {check.cpu:.1f} to check")
    print(f"ratio {check.cpu / parsing:.3f} (target {TARGET_RATIO}), peak {check.megabytes:.0f} MB (target {TARGET_MEGABYTES})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--words", type=int, default=200_000, help="parse about so many")
    parser.add_argument("--binary", type=Path, help="a crossbranch that is built already")
    options = parser.parse_args()
    text = gzip.decompress((options.data / "text/dutch.tok.gz").read_bytes())
    every = max(text.count(b" ") // options.words, 1)
    with tempfile.TemporaryDirectory() as folder:
        binary = options.binary or Path(folder) / "crossbranch"
        if not options.binary:
            run("go", "build", "-C", REPOSITORY, "-o", binary, "./cmd/crossbranch")
        measure(binary, text.splitlines(keepends=True)[::every], Path(folder))


if __name__ == "__main__":
    main()
