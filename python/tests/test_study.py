"""The study's notebook runs as it is written."""

import json
import shutil
from pathlib import Path

import matplotlib
import pytest

import crossbranch

STUDY = Path(__file__).parent.parent.parent / "examples/extraposition"


def run_notebook():
    names = {}
    for cell in json.loads((STUDY / "study.ipynb").read_text(encoding="utf-8"))["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    return names


def test_the_study_goes_from_text_to_corrected_rates(tmp_path, monkeypatch):
    matplotlib.use("agg")
    shutil.copytree(STUDY / "texts", tmp_path / "texts")
    monkeypatch.chdir(tmp_path)
    names = run_notebook()
    # Nearly every candidate is judged, so a count is its yeses and the allowance for what is no candidate.
    yeses = names["verdicts"].groupby(["corpus", "variant"]).verdict.sum()
    corrected = names["counts"].set_index(["corpus", "variant"]).corrected
    assert (corrected / yeses).between(0.9, 1.5).all()
    assert yeses.sum() > len(names["answers"]) / 2

    # Again, the parses are found done. With no answers, the notebook waits for its judge.
    (tmp_path / "texts/answers.tsv").unlink()
    with pytest.raises(crossbranch.Error, match="no row has a verdict"):
        run_notebook()
