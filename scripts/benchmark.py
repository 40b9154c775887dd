#!/usr/bin/env python3
"""Times crossbranch and spaCy on the same text, and prints the ratios.

    python scripts/benchmark.py DATA [--rounds N]

DATA holds alpino/{train,dev}.export and text/dutch.{tok,tagged,vectors.txt}.gz. If it has the
texts of OTHER_TEXTS too, the German and English models are timed on them.
The Python needs spaCy and its nl_core_news_md; conda-forge has them as spacy,
spacy-model-nl_core_news_md and click. Run it on Linux, with nothing else running.
crossbranch uses its AVX2 kernels, and a processor with AVX-512 gets a further row.
"""

import argparse
import gzip
import lzma
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

for variable in "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS":
    os.environ[variable] = "1"

REPOSITORY = Path(__file__).resolve().parent.parent
PAPER_EPOCHS = 10
OTHER_TEXTS = {"de": "text/de/bundestag.txt.xz", "en": "text/en/oanc.txt.xz"}


@dataclass
class Cost:
    cpu: float
    wall: float
    megabytes: float


def has_avx512():
    return "avx512_vnni" in Path("/proc/cpuinfo").read_text()


def run(*command, cpus=None, avx512=False):
    """Runs a whole command, start-up included."""
    start = time.monotonic()
    pin = cpus and (lambda: os.sched_setaffinity(0, cpus))
    environment = os.environ if avx512 else {**os.environ, "GODEBUG": "cpu.avx512f=off,cpu.avxvnni=off"}
    process = subprocess.Popen([str(word) for word in command], preexec_fn=pin, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {command}")
    return Cost(usage.ru_utime + usage.ru_stime, time.monotonic() - start, usage.ru_maxrss * 1024 / 1e6)


def read_tokens(path):
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.split() for line in lines]


def spacy_seconds(path):
    """Prints spaCy's CPU seconds, without its start-up and its tokeniser."""
    import spacy
    from spacy.tokens import Doc

    nlp = spacy.load("nl_core_news_md", enable=["tok2vec", "tagger", "parser"])
    documents = (Doc(nlp.vocab, words=words) for words in read_tokens(path))
    start = time.process_time()
    for _ in nlp.pipe(documents, batch_size=256):
        pass
    print(time.process_time() - start)


class Benchmark:
    def __init__(self, data, work):
        self.data, self.work = data, work
        self.tokens, self.tagged = data / "text/dutch.tok.gz", data / "text/dutch.tagged.gz"
        self.binary, self.paper = work / "crossbranch", work / "paper.model"
        run("go", "build", "-C", REPOSITORY, "-o", self.binary, "./cmd/crossbranch")
        with gzip.open(self.tokens, "rb") as lines:
            self.words = sum(len(line.split()) for line in lines)
        treebank = self.output("convert", data / "alpino/train.export", "--to", "tokens")
        self.training_words = PAPER_EPOCHS * len(treebank.split())

    def output(self, *arguments):
        return subprocess.run([self.binary, "--quiet", *arguments], check=True, stdout=subprocess.PIPE).stdout

    def spacy(self):
        # In a process of its own, or our children's peak memory would start at spaCy's.
        seconds = subprocess.run([sys.executable, __file__, "--spacy", self.tokens], check=True, stdout=subprocess.PIPE).stdout
        return self.words / float(seconds)

    def train(self):
        alpino = self.data / "alpino"
        cost = run(self.binary, "train", alpino / "train.export", "--dev", alpino / "dev.export", "-c", "paper",
                   "--vectors", self.data / "text/dutch.vectors.txt.gz", "-o", self.paper, "-j", 1, "--quiet")
        return self.training_words / cost.cpu

    def parse(self, name, *flags, cpus, avx512=False):
        return run(self.binary, "parse", *flags, "-o", self.work / f"{name}.parquet", "-j", len(cpus), "--quiet",
                   cpus=cpus, avx512=avx512)

    def language_rate(self, language: str, text: str, cpus: list[int]) -> float:
        """Has another fast model parse about as much raw text as the Dutch one."""
        sample, words = self.work / f"{language}.txt", 0
        with lzma.open(self.data / text, "rb") as paragraphs, sample.open("wb") as out:
            while words < self.words and (paragraph := paragraphs.readline()):
                out.write(paragraph + b"\n")
                words += len(paragraph.split())
        tokens = len(self.output("convert", sample, "--lang", language, "--to", "tokens").split())
        return tokens / self.parse(language, sample, "-m", language, cpus=cpus).cpu

    def same_output(self, first, second):
        return (self.work / f"{first}.parquet").read_bytes() == (self.work / f"{second}.parquet").read_bytes()

    def round(self):
        """Returns the rates with their targets, spaCy's first, and the other figures."""
        two = sorted(os.sched_getaffinity(0))[:2]
        one = two[:1]
        paper, raw = (self.tagged, "-m", self.paper), (self.tokens, "--from", "text")
        spacy, training = self.spacy(), self.train()
        beam, greedy = self.parse("beam", *paper, cpus=one), self.parse("greedy", *paper, "--beam", 1, cpus=one)
        built_in = self.parse("built-in", *raw, cpus=one)
        dutch = self.words / built_in.cpu
        languages = [(f"{language} against the Dutch fast model", self.language_rate(language, text, one) / dutch)
                     for language, text in OTHER_TEXTS.items() if (self.data / text).exists()]
        beam_2, built_in_2 = self.parse("beam-2", *paper, cpus=two), self.parse("built-in-2", *raw, cpus=two)
        if not (self.same_output("beam", "beam-2") and self.same_output("built-in", "built-in-2")):
            sys.exit("the output differs between -j 1 and -j 2")
        rates = [
            ("spaCy", spacy, None),
            ("the paper's model, beam 16", self.words / beam.cpu, 1.6),
            ("the paper's model, greedy", self.words / greedy.cpu, 3.0),
            ("the fast model, raw text to Parquet", dutch, 1.6),
            ("training the paper's model", training, 0.6),
        ]
        if has_avx512():
            wide = self.parse("wide", *raw, cpus=one, avx512=True)
            if not self.same_output("built-in", "wide"):
                sys.exit("the output differs between AVX2 and AVX-512")
            rates.append(("the fast model, with AVX-512", self.words / wide.cpu, 3.0))
        others = [
            *languages,
            ("two cores against one, the paper's model", beam.wall / beam_2.wall),
            ("two cores against one, the fast model", built_in.wall / built_in_2.wall),
            ("peak MB at -j 2, the paper's model", beam_2.megabytes),
            ("peak MB at -j 2, the fast model", built_in_2.megabytes),
        ]
        return rates, others


def report(rounds):
    def median(table, row):
        return statistics.median(figures[table][row][1] for figures in rounds)

    rates, others = rounds[0]
    print(f"{'':44}{'words/CPU s':>12}{'× spaCy':>9}{'target':>8}")
    for row, (work, _, target) in enumerate(rates):
        print(f"{work:44}{median(0, row):12,.0f}{median(0, row) / median(0, 0):9.2f}{target or '':>8}")
    for row, (what, _) in enumerate(others):
        print(f"{what:44}{median(1, row):12.2f}")
    print("the output is identical at -j 1 and -j 2")


def main():
    if sys.argv[1:2] == ["--spacy"]:
        return spacy_seconds(sys.argv[2])
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--rounds", type=int, default=1, help="report the median of so many")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        benchmark = Benchmark(options.data.resolve(), Path(work))
        report([benchmark.round() for _ in range(options.rounds)])


if __name__ == "__main__":
    main()
