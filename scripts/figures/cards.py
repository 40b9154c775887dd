"""The accuracy of the built-in models."""

from collections import Counter
from functools import partial
from typing import Any

from bench import Bench, Figure, table, verbatim

LANGUAGES = {"nl": ("Dutch", "model.md"), "de": ("German", "model-german.md"), "en": ("English", "model-english.md")}
FURTHER_SCORES = {
    "nl": {"tags": "pos", "lemmas": "lemma", "secondary edges": "secondary_f1"},
    "de": {"tags": "pos", "functions": "function_f1"},
    "en": {"tags": "pos", "functions": "function_f1"},
}
NOMINAL = {"nl": "NP,AP,ADVP", "de": "NP,AP,AVP", "en": "NP,ADJP,ADVP"}
QUERIES = {
    "nl": ["verb-cluster", "vp-fronting", "split-pronominal-adverb", "extraposed-complement", "extraposed-relative", "extraposed-pp"],
    "de": ["verb-cluster", "vp-fronting", "extraposed-complement", "extraposed-relative", "extraposed-pp"],
    "en": ["extraposed-complement", "long-wh", "extraposed-relative", "vp-fronting", "extraposed-pp"],
}
GAP_BANDS = {"1": 1, "2": 2, "3 to 4": 4, "5 to 8": 8, "9 or more": 1000}  # each one's most words
PARTS = ("dev", "test")


def models(language: str) -> list[str]:
    return [f"{language}-accurate", language]


def evaluate(bench: Bench, model: str, part: str, *flags: str) -> dict[str, Any]:
    gold = bench.gold(model[:2], part)
    return bench.scores(gold, bench.parses(model, gold), *flags)


def percent(part: int, whole: int) -> str:
    return f"{100 * part / whole:.0f}" if whole else ""


def headline(bench: Bench) -> str:
    def cell(model: str) -> str:
        found = evaluate(bench, model, "test")
        return f"{found['all']['f1']:.1f} / {found['disc']['f1']:.1f}"

    rows = [[f"[{name}](docs/{card}), `{code}`", cell(code), cell(f"{code}-accurate")] for code, (name, card) in LANGUAGES.items()]
    return table(["F1 / F1 on phrases with a gap", "fast", "accurate"], rows)


def scores(language: str, bench: Bench) -> str:
    further, rows = FURTHER_SCORES[language], []
    for model in models(language):
        for part in PARTS:
            found, nominal = evaluate(bench, model, part), evaluate(bench, model, part, "--labels", NOMINAL[language])
            values = [found["all"]["f1"], found["disc"]["f1"], nominal["disc"]["f1"], *(found["all"][key] for key in further.values())]
            rows.append([f"`{model}`", part, *(f"{value:.1f}" for value in values)])
    return table(["model", "set", "F1", "disc. F1", "disc. " + NOMINAL[language].replace(",", ", "), *further], rows, names=2)


def distance(language: str, bench: Bench) -> str:
    rows = []
    for model in models(language):
        wanted: Counter[str] = Counter()
        found: Counter[str] = Counter()
        for part in PARTS:
            for group in evaluate(bench, model, part, "--breakdown", "gap-length")["breakdowns"]["gap-length"]:
                if words := int(group["name"].split("-")[0]):
                    band = next(name for name, most in GAP_BANDS.items() if words <= most)
                    wanted[band] += group["gold"]
                    found[band] += group["matched"]
        rows.append([f"recall of `{model}`", *(percent(found[band], wanted[band]) for band in GAP_BANDS)])
    return table(["words in a phrase's gaps", *GAP_BANDS], [["phrases in gold", *(str(wanted[band]) for band in GAP_BANDS)], *rows])


def queries(language: str, bench: Bench) -> str:
    rows = []
    for query in QUERIES[language]:
        cells = []
        for model in models(language):
            results = [evaluate(bench, model, part, "--query", f"@{query}")["queries"][0] for part in PARTS]
            gold, candidate, matched = (sum(result[key] for result in results) for key in ("gold", "candidate", "matched"))
            cells += [percent(matched, candidate), percent(matched, gold)]
        rows.append([f"`@{query}`", str(gold), *cells])
    return table(["query", "in gold", *(name for model in models(language) for name in (f"`{model}` precision", "recall"))], rows)


def old_relatives(bench: Bench) -> str:
    return bench.script("german-relatives.py", "--models", "de-accurate,de", *sorted(bench.data.glob("german/c6/test/*.xz")))


def confidence(bench: Bench) -> str:
    """These are the scores of `nl` on Alpino's dev set, if only its confident constituents are kept."""
    gold, parsed = bench.work / "confidence-gold.parquet", bench.work / "confidence.parquet"
    bench.crossbranch("convert", bench.gold("nl", "dev"), "-o", gold)
    bench.crossbranch("parse", gold, "-m", "nl", "--retag", "--confidence", "-o", parsed)
    return bench.script("confidence.py", gold, parsed)


def corrected(bench: Bench) -> str:
    """Gold trees judge the [sheets](counts.md) in this simulation. The corpus is 20 copies of the development and test trees of
    Alpino (`nl`), the Potsdam Commentary Corpus (`de`) or MASC (`en`). Each query with 40 `gold` matches in one copy gets 200 seeded
    sheets of 100 verdicts, which its variants have to share. `raw` and `corrected` are the counts' mean errors, and `holds` is how
    often the interval has the true count. `on test` is the same on the test trees alone, which the calibration has not seen. They
    have few matches, so one that is no candidate weighs much there. The last column is the interval with 200 verdicts.

    The second table has the test trees' candidates in five bands: their mean probability, and the share of them that is right.
    A † marks what misses our aim: ±22% for clauses and ±35% for PPs, holding 90% of the time, and a probability within 0.1.
    """
    return bench.run("go", "run", "./stages/internal/probable/calibrate", "-simulate", "200")


def treebank_size(bench: Bench) -> str:
    """These are F1 and discontinuous F1 on Alpino's dev set, from bare words and with one seed, by `scripts/treebank-size.sh`."""
    header = table(["Dutch newspaper trees", "`default`, with vectors", "`-c accurate --set adapter_rank=0`"], [], names=0)
    return header + "\n" + bench.run("scripts/treebank-size.sh", bench.data, bench.work / "size")


def cutting(bench: Bench) -> str:
    """The input is the `# text` lines of two development sets of Universal Dependencies, joined by spaces. A token or sentence
    is right if both its ends are. The gold tokens are the surface ones, with compounds that UD splits at a hyphen joined again.
    The rules were debugged with these sets in view. Nearly all German errors are sentences that end in a colon or in no mark.
    MASC's trees come without their text, so each English sentence is put together from its words and cut again.
    """
    lines = bench.run("go", "test", "./formats/text", "-v", "-run", "Accuracy").splitlines()
    return verbatim("\n".join(line.split(": ", 1)[1] for line in lines if "F1" in line))


BLOCKS: dict[str, Figure] = {"headline": headline, "old_relatives": old_relatives} | {
    f"{language}_{figure.__name__}": partial(figure, language) for language in LANGUAGES for figure in (scores, distance, queries)
}
SECTIONS: dict[str, Figure] = {
    "Corrected counts": corrected,
    "Confidence": confidence,
    "Treebank size": treebank_size,
    "Cutting raw text": cutting,
}
