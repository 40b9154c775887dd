"""The paper's tables, on the treebanks that are free."""

from bench import Argument, Bench, Figure, table, verbatim


def first_tables(printed: str, count: int) -> str:
    return "\n\n".join(printed.split("\n\n")[:count])


def table2(bench: Bench) -> str:
    """These are [swap statistics](statistics.md#table-2) of Alpino's training set, the Potsdam corpus and MASC's training set, with
    the heads `alpino`, `negra` and `penn`. The last table is from the authors' counts for TigerHN's training set. The paper prints
    43.17, 10.96 and 5.40 swaps for those, and jumps of 1.00, 6.88 and 10.03.
    """
    corpora: dict[str, list[Argument]] = {
        "Dutch": [bench.data / "alpino/train.export"],
        "German": [bench.data / "pcc/xml"],
        "English": [bench.data / "english/masc/train", "--traces", "attach", "--skip-bad"],
    }
    printed = [first_tables(bench.crossbranch("stats", *inputs, "--names", name, "--oracle", "all"), 2) for name, inputs in corpora.items()]
    printed.append(first_tables(bench.crossbranch("stats", bench.data / "reference/tigerhn-train-swaps.tsv", "--names", "TigerHN"), 1))
    return "\n\n".join(verbatim(text) for text in printed)


def from_parses(bench: Bench) -> str:
    """This compares Alpino's development trees with the built-in models' parses of their words."""
    gold = bench.gold("nl", "dev")
    parses = [bench.parses(model, gold) for model in ("nl-accurate", "nl")]
    return verbatim(first_tables(bench.crossbranch("stats", gold, *parses, "--names", "gold,nl-accurate,nl", "--oracle", "lazier"), 2))


def table3(bench: Bench) -> str:
    """These are the [experiments](experiments.md) `alpino` and `minimal`: the paper's model and its ablations, with gold tags and
    fastText vectors, on 4,992 Dutch newspaper trees. Our rows are the mean and standard deviation of three seeds. As in the paper,
    dev both chooses the model and gives the score. The paper's rows are for German, eight times the data and the best of 100
    restarts, so compare the differences between rows and not their level. The BiLSTM here has 20 units a direction, and the
    built-in models' is far wider.
    """
    tables = []
    for name in "alpino", "minimal":
        vectors = bench.data / "text/dutch.vectors.txt.gz"
        bench.crossbranch("experiment", name, "--corpus", bench.data / "alpino", "--vectors", vectors, "-o", bench.work / name)
        tables.append((bench.work / name / "table.md").read_text(encoding="utf-8"))
    return "\n".join(tables)


def papers_model(bench: Bench) -> str:
    """This is `train -c paper` on those trees and vectors, scored with gold tags."""
    alpino, model, parses = bench.data / "alpino", bench.work / "paper.model", bench.work / "paper.parquet"
    vectors = bench.data / "text/dutch.vectors.txt.gz"
    bench.crossbranch("train", alpino / "train.export", "--dev", alpino / "dev.export", "--vectors", vectors, "-c", "paper", "-o", model)
    rows = []
    for part in "dev", "test":
        bench.crossbranch("parse", alpino / f"{part}.export", "-m", model, "-o", parses)
        found = bench.scores(alpino / f"{part}.export", parses)
        rows.append([part, f"{found['all']['f1']:.1f}", f"{found['disc']['f1']:.1f}"])
    return table(["set", "F1", "disc. F1"], rows)


SECTIONS: dict[str, Figure] = {
    "Table 2": table2,
    "Statistics from parses": from_parses,
    "Table 3 on Alpino": table3,
    "The paper's model": papers_model,
}
