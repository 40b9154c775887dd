import base64
import pickle
import re
import urllib.error
import urllib.request

import pytest

import crossbranch

CLAUSES = '#s:[cat="S"]'


def shown_trees(matches):
    return base64.b64decode(re.search(r"base64,([^\"]+)", matches._repr_html_())[1]).decode()


def test_matches_show_their_trees(treebank):
    for matches in (crossbranch.search(CLAUSES, treebank, context=1), crossbranch.read(treebank).search(CLAUSES)):
        assert shown_trees(matches).count("[S]") == len(matches) == 3
        assert pickle.loads(pickle.dumps(matches)).draw(limit=2).count("[S]") == 2
    assert shown_trees(crossbranch.search(CLAUSES, treebank, limit=1)).count("[S]") == 1
    assert "<img" not in crossbranch.search(CLAUSES, treebank, count=True)._repr_html_()


def test_matches_outlast_their_corpus(treebank, tmp_path):
    matches = crossbranch.search(CLAUSES, treebank)
    matches.save(tmp_path / "hits.html")
    assert (tmp_path / "hits.html").read_text(encoding="utf-8").count("<svg") == 3
    treebank.unlink()
    assert "nachgedacht" in matches._repr_html_()
    assert "cannot be shown" in matches._repr_html_()


def test_browse(treebank, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for corpus in (treebank, crossbranch.read(treebank)):
        with crossbranch.browse(corpus, no_open=True) as workbench:
            assert b'"words":8' in opener.open(workbench.url.replace("/?", "/api/overview?")).read()
        with pytest.raises(urllib.error.URLError):
            opener.open(workbench.url)
    with pytest.raises(crossbranch.Error, match="missing"):
        crossbranch.browse(tmp_path / "missing", no_open=True)
