"""What every figure is measured with: the program, the data, and ways to print a result."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]

Argument = str | Path


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work, self.program = data, work, work / "crossbranch"
        self.parsed: set[Path] = set()
        work.mkdir(parents=True, exist_ok=True)
        self.run("go", "build", "-o", self.program, "./cmd/crossbranch")

    def run(self, *command: Argument) -> str:
        path = f"{self.work}{os.pathsep}{os.environ['PATH']}"
        variables = os.environ | {"PATH": path, "CROSSBRANCH": str(self.program), "CROSSBRANCH_DATA": str(self.data)}
        return subprocess.run(command, cwd=REPOSITORY, env=variables, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout

    def crossbranch(self, *arguments: Argument) -> str:
        return self.run(self.program, "--quiet", *arguments)

    def script(self, name: str, *arguments: Argument) -> str:
        return self.run(sys.executable, f"scripts/{name}", *arguments)

    def benchmark(self, package: str, name: str, times: str = "1x") -> str:
        """Returns a Go benchmark's own measures, without the time of an operation."""
        output = self.run("go", "test", package, "-run", "^$", "-bench", name, "-benchtime", times, "-cpu", "1")
        results = re.findall(r"^Benchmark(\S+)\s+\d+\s+(.*)", output, re.M)
        return "\n".join(f"{title:44}{' '.join(re.sub(r'[0-9.]+ ns/op', '', measures).split())}" for title, measures in results)

    def gold(self, language: str, part: str) -> Path:
        path = self.work / f"{language}-{part}.export"
        potsdam = sorted((self.data / "pcc/xml").iterdir())
        half = len(potsdam) // 2
        inputs: dict[str, list[Argument]] = {
            "nl": [self.data / f"alpino/full/{part}.export.gz", "--root-attach"],
            "de": [*(potsdam[:half] if part == "dev" else potsdam[half:]), "--root-attach"],
            "en": [self.data / f"english/masc/{part}", "--traces", "attach", "--skip-bad"],
        }
        if not path.exists():
            self.crossbranch("convert", *inputs[language], "-o", path)
        return path

    def parses(self, model: str, gold: Path) -> Path:
        path = self.work / f"{gold.stem}-{model}.parquet"
        if path not in self.parsed:
            self.crossbranch("parse", gold, "-m", model, "--retag", "-o", path)
            self.parsed.add(path)
        return path

    def scores(self, gold: Path, parses: Path, *flags: str) -> dict[str, Any]:
        return dict(json.loads(self.crossbranch("eval", gold, parses, "--json", *flags)))


Figure = Callable[[Bench], str]


def table(header: Sequence[str], rows: Iterable[Sequence[str]], names: int = 1) -> str:
    """Returns a Markdown table, whose first columns are names and whose others are numbers."""
    rule = ["---"] * names + ["---:"] * (len(header) - names)
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def verbatim(text: str) -> str:
    return f"```\n{text.rstrip()}\n```"


def timed(text: str) -> str:
    """Returns a benchmark's output with the machine that it ran on."""
    processor = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.M))
    machine = f"{processor['model name']} (family {processor['cpu family']}, model {processor['model']})"
    return f"{verbatim(text)}\n\nMeasured on {os.cpu_count()} cores of an {machine}."
