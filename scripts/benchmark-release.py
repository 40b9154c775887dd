#!/usr/bin/env python3
"""Times today's crossbranch against a release, each with its own built-in models.

    python scripts/benchmark-release.py DATA [--release 3965989] [--rounds N]

DATA holds text/dutch.tok.gz. Both are built here, and timed in turn as whole commands, with
AVX2 and with the processor's best kernels. Run it on Linux, with nothing else running.
"""

import argparse
import gzip
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent


@dataclass
class Work:
    name: str
    every: int  # it takes one sentence in so many
    flags: list[str]


WORKS = [
    Work("nl, raw text to Parquet", 1, ["-m", "nl", "--from", "text"]),
    Work("nl-accurate", 20, ["-m", "nl-accurate", "--from", "tokens"]),
    Work("nl with the 32 best", 10, ["-m", "nl", "--from", "tokens", "--kbest", "32"]),
]


def kernel_sets() -> dict[str, str]:
    """Returns the GODEBUG that chooses each set."""
    sets = {
        "avx2": ("AVX2", "cpu.avx512f=off,cpu.avxvnni=off"),
        "avx_vnni": ("AVX-VNNI", "cpu.avx512f=off"),
        "avx512_vnni": ("AVX-512", ""),
    }
    features = Path("/proc/cpuinfo").read_text().split()
    return dict(choice for feature, choice in sets.items() if feature in features)


def cpu_seconds(command: list[str], godebug: str) -> float:
    core = sorted(os.sched_getaffinity(0))[:1]
    process = subprocess.Popen(["taskset", "-c", str(core[0]), *command], env={**os.environ, "GODEBUG": godebug})
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--release", default="3965989", metavar="COMMIT")
    parser.add_argument("--rounds", type=int, default=1, help="report the median of so many")
    args = parser.parse_args()
    sentences = gzip.decompress((args.data / "text/dutch.tok.gz").read_bytes()).splitlines(keepends=True)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run([REPOSITORY / "scripts/released-source.sh", args.release, folder / "source"], check=True)
        binaries = {folder / "release": folder / "source", folder / "today": REPOSITORY}
        for binary, source in binaries.items():
            subprocess.run(["go", "build", "-C", source, "-o", binary, "./cmd/crossbranch"], check=True)
        # The encoder is downloaded before anything is timed.
        subprocess.run([folder / "today", "parse", "-", "-m", "nl-accurate", "-q"], input=b"Ja.", stdout=subprocess.DEVNULL, check=True)
        print(f"{'words a CPU second':36}{args.release:>10}{'today':>10}{'ratio':>8}")
        for work in WORKS:
            text = folder / "text.tok"
            text.write_bytes(b"".join(sentences[:: work.every]))
            words = len(text.read_bytes().split())
            arguments = ["parse", str(text), *work.flags, "-o", str(folder / "out.parquet"), "-j", "1", "--quiet"]
            for kernels, godebug in kernel_sets().items():
                rounds = [[cpu_seconds([str(binary), *arguments], godebug) for binary in binaries] for _ in range(args.rounds)]
                before, now = (words / statistics.median(seconds) for seconds in zip(*rounds, strict=True))
                print(f"{f'{work.name}, {kernels}':36}{before:10,.0f}{now:10,.0f}{now / before:8.2f}", flush=True)


if __name__ == "__main__":
    main()
