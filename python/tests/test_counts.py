import pandas as pd
import polars as pl
import pytest

import crossbranch
from crossbranch import CrossbranchWarning, UsageError

QUERY = "@pp-placement"


@pytest.fixture(scope="module")
def parses(parser):
    texts = [
        {"text": frame.format(noun, pp), "genre": genre}
        for genre, frame in {"a": "Zij heeft {} gezien {}.", "b": "Hij zag gisteren {} {}."}.items()
        for noun in ["een boek", "de foto", "een kaart", "het einde"]
        for pp in ["van de stad", "over de oorlog", "in de kast", "uit Parijs"]
    ]
    return parser.parse(pd.DataFrame(texts), keep_columns=["genre"])


def test_a_sheet_corrects_counts_as_a_frame_or_as_a_file(parses, command, tmp_path):
    sheet = crossbranch.check(QUERY, parses, 12, seed=3, context=1).to_pandas()
    sheet["verdict"] = ["yes", "yes", "no"] * 4
    sheet.to_csv(tmp_path / "sheet.csv", sep=";", decimal=",")
    parses.write(tmp_path / "parses.parquet")
    flags = "--count", "--by", "genre", "--checked", tmp_path / "sheet.csv", "--to", "arrow-stream"
    want = command("search", QUERY, tmp_path / "parses.parquet", *flags).to_pylist()
    assert all(row["low"] <= row["corrected"] < row["high"] for row in want)

    for judged in [
        tmp_path / "sheet.csv",
        sheet.sort_values("probability"),
        sheet.assign(verdict=sheet.verdict == "yes"),
        sheet.assign(verdict=[True, "ja", 0.0] * 4),
        pl.from_pandas(sheet[["key", "verdict"]]),
    ]:
        assert list(crossbranch.count(QUERY, parses, "genre", checked=judged)) == want
    with pytest.warns(CrossbranchWarning, match="6 of the sheet's 12"):
        crossbranch.count(QUERY, parses, checked=sheet.assign(verdict=sheet.verdict.head(6)))
    with pytest.raises(crossbranch.Error, match="another corpus"):
        crossbranch.count(QUERY, parses[:20], checked=sheet)


def test_a_sheet_in_a_file_is_the_same_and_keeps_its_verdicts(parses, tmp_path):
    path = tmp_path / "sheet.csv"
    crossbranch.check_to(QUERY, parses, path, 5)
    sheet, stored = crossbranch.check(QUERY, parses, 5), pd.read_csv(path)
    assert list(stored.key) == [row["key"] for row in sheet]
    with pytest.raises(crossbranch.Error, match="no row has a verdict"):
        crossbranch.count(QUERY, parses, checked=sheet)
    stored.assign(verdict="yes").to_csv(path)
    with pytest.raises(UsageError, match="a sheet with verdicts"):
        crossbranch.check_to(QUERY, parses, path, 5)


def test_candidates_and_their_predictors(parses):
    columns = ["variant", "distance(host,pp)", "host.getal"]
    matches = parses.search(QUERY, columns=columns).to_pandas()
    candidates = parses.search(QUERY, probable=True, columns=[*columns, "in_best"]).to_pandas()
    assert list(matches) == ["variant", "distance_host_pp", "host_getal"]
    assert len(candidates) > candidates.in_best.sum() == len(matches)
    assert crossbranch.count(QUERY, parses).to_pandas().matches.sum() == len(matches)


def test_evaluate_by_groups(treebank):
    queries = ['#s:[cat="S"] >1,2 #v:[pos="VVFIN"]']
    (scores,) = crossbranch.evaluate(treebank, treebank, query=queries, by=["distance(s,v)", "v.lemma"])["queries"]
    assert [(group["by"]["v_lemma"], group["recall"]["value"]) for group in scores["groups"]] == [("gehen", 100), ("kommen", 100)]
