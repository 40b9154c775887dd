import datetime
import itertools
import pickle
import sqlite3
from pathlib import Path

import pandas as pd
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import crossbranch
from crossbranch import CrossbranchWarning, UsageError

TEXTS = ["Het regent. Wij blijven thuis.", "Daar had ze (café 😀) al jaren naar gezocht."]
WORDS = [["Het", "regent", "."], ["Wij", "blijven", "thuis", "."]]


def column(parses, name):
    return parses.to_arrow()[name].to_pylist()


def test_rows_are_the_commands(parser, command, tmp_path):
    texts = [f"{text} Dat was in {year}." for year in range(1700, 1850) for text in TEXTS]
    pq.write_table(pa.table({"text": texts}), tmp_path / "in.parquet")
    want = command("parse", tmp_path / "in.parquet", "-m", "nl", "--beam", 2, "--to", "arrow-stream")
    assert parser.parse(tmp_path / "in.parquet", beam=2).to_arrow().equals(want)
    got = parser.parse(texts, beam=2).to_arrow()
    assert got.drop_columns(["source", "doc_id"]).equals(want.drop_columns(["source", "doc_id"]))
    assert got["doc_id"].cast(pa.string()).equals(want["doc_id"])


def test_a_string_is_one_document_with_offsets(parser):
    text = " ".join(TEXTS)
    parses = parser.parse(text)
    assert len(parses) == 3
    assert all(text[word.start : word.end] == word.form for tree in parses for word in tree.words)
    assert parses.metadata["model"] == "nl"


@pytest.mark.parametrize(
    "make",
    [
        list,
        tuple,
        iter,
        pd.Series,
        lambda texts: pd.Series(texts, dtype=object),
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.Series(texts).to_numpy(),
        pl.Series,
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]], pa.string()),
    ],
)
def test_any_column_with_nulls(parser, make):
    with pytest.warns(CrossbranchWarning, match="no text.*3") as caught:
        parses = parser.parse(make([None, TEXTS[0], "", None, TEXTS[1]]))
    assert column(parses, "doc_id") == [1, 1, 4]
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(2),
        pd.RangeIndex(10, 0, -5),
        pd.Index([7, 3], dtype="uint8"),
        pd.Index([0.1, float("nan")]),
        pd.Index([5, None], dtype="Int64"),
        pd.Index(["", "a,b\n"]),
        pd.Index(["x", "x"]),
        pd.Index([1, "1"]),
        pd.Index([datetime.date(2020, 1, 1), datetime.date(2020, 1, 2)]),
        pd.CategoricalIndex(["b", "a"], categories=["a", "b", "c"]),
        pd.date_range("2020-03-29", periods=2, freq="ns", tz="Europe/Amsterdam"),
        pd.period_range("2020", periods=2, freq="M"),
        pd.MultiIndex.from_tuples([("a", 1), ("a", 2)], names=["book", "page"]),
    ],
    ids=repr,
)
def test_an_index_comes_back_in_its_own_type(parser, index):
    parses = parser.parse(pd.Series(TEXTS, index=index))
    want = index.to_flat_index()[[0, 0, 1]].to_series().reset_index(drop=True)
    for result in parses, crossbranch.read(parses), crossbranch.read(parses.to_pandas()):
        pd.testing.assert_series_equal(result.to_pandas().doc_id, want, check_names=False)
    assert parses[0].doc_id == index[0]
    assert len(parses.to_polars()) == 3


@pytest.mark.parametrize("name", ["body", "doc_id", "words", "tree", "-x, y"])
def test_a_warning_names_the_column(parser, name):
    with pytest.warns(CrossbranchWarning, match=f"^rows with no text in the column {name}: 1$"):
        assert column(parser.parse(pd.Series([None, "Het regent."], name=name)), "doc_id") == [1]


def test_results_join_back(parser):
    frame = pd.DataFrame({"body": TEXTS, "year": [1999, 2000]}, index=[30, 20])
    assert list(parser.parse(frame.body).to_pandas().join(frame, on="doc_id").year) == [1999, 1999, 2000]
    polars = pl.DataFrame({"body": TEXTS, "year": [1999, 2000]})
    joined = parser.parse(polars["body"]).to_polars().join(polars.with_row_index("doc_id"), on="doc_id")
    assert sorted(joined["year"]) == [1999, 1999, 2000]


@pytest.mark.parametrize("make", [pd.DataFrame, pl.DataFrame, pa.table, pa.record_batch])
def test_a_frame_with_ids_and_kept_columns(parser, make):
    days = [datetime.date(2020, 1, 1), datetime.date(2021, 2, 3)]
    frame = make({"body": TEXTS, "day": days, "a,b": [1, 2], "doc_id": ["p", "q"]})
    parses = parser.parse(frame, text_column="body", id_column="day", keep_columns=["a,b", "doc_id"])
    assert column(parses, "doc_id") == [days[0], days[0], days[1]]
    assert column(parses, "a,b") == [1, 1, 2]
    assert column(parses, "doc_doc_id") == ["p", "p", "q"]
    with pytest.raises(UsageError, match="no column 'text'; it has body, day"):
        parser.parse(frame)


@pytest.mark.parametrize("make", [list, iter, pd.Series, pl.Series, pa.array, lambda rows: pa.array(rows).to_pandas()])
def test_tokenised_sentences_keep_their_words(parser, make):
    sentences = [[], None, ["New York", "slaapt", ".", "Nooit", "("], WORDS[0]]
    with pytest.warns(CrossbranchWarning, match="no words: 2"):
        parses = parser.parse(make(sentences))
    assert column(parses, "words") == sentences[2:]
    assert column(parses, "doc_id") == [2, 3]


def test_given_tags_are_kept(parser):
    tags = [word.tag for word in parser.parse([WORDS[0]])[0].words][::-1]
    assert column(parser.parse([list(zip(WORDS[0], tags, strict=True))]), "tags") == [tags]


@pytest.mark.filterwarnings("ignore:.*no (sentences|text)")
@pytest.mark.parametrize("nothing", ["", [], [None], iter([]), pd.Series([], index=pd.DatetimeIndex([]))])
def test_nothing_gives_an_empty_table(parser, nothing):
    parses = parser.parse(nothing)
    assert list(parses) == []
    assert list(parses.to_pandas().columns) == parser.parse("Ja.").columns


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (b"bytes", "cannot parse a bytes"),
        (3, "cannot parse a int"),
        ({"a": "b"}, "cannot parse a dict"),
        (["a"] * 300 + [5], "row 300"),
        (["a", ["b"]], "row 1"),
        ([["a"], "b"], "row 1"),
        ([["a", None]], "row 0"),
        ([1, 2], "row 0"),
    ],
)
def test_what_is_no_text_is_refused(parser, source, message):
    with pytest.raises(TypeError, match=message):
        parser.parse(source)


def test_a_lone_surrogate_is_refused(parser):
    with pytest.raises(crossbranch.InputError, match=r"row 1 .* offset 2"):
        parser.parse(["goed", "ni\udcffet"])


def test_a_files_name_is_text_and_a_path_a_file(parser, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # after the process has started
    for name in "-in.txt", "-":
        Path(name).write_text(TEXTS[0])
        assert [tree.text for tree in parser.parse(Path(name), format="text")] == ["Het regent.", "Wij blijven thuis."]
    with pytest.warns(CrossbranchWarning, match="pathlib.Path"):
        assert parser.parse("-in.txt")[0].text == "-in.txt"


def test_an_endless_source_streams(parser):
    taken = itertools.count()
    batches = parser.parse_batches((TEXTS[1] for _ in taken), beam=1)
    first, second = next(batches), next(batches)
    assert second[0].doc_id == len(first)
    assert len(parser.parse(TEXTS[0])) == 2  # while the other is under way
    batches.close()
    assert next(taken) < 20_000


def test_the_source_is_read_in_the_callers_thread(parser):
    database = sqlite3.connect(":memory:")
    assert len(parser.parse(text for (text,) in database.execute("SELECT 'Het regent.'"))) == 1
    database.close()


def test_a_document_larger_than_a_frame(parser):
    assert [tree.text for tree in parser.parse("Ja." + " " * (17 << 20) + "Nee.")] == ["Ja.", "Nee."]


def test_record_batches_pass_through(parser):
    batches = pa.table({"body": TEXTS, "n": [4, 5]}).to_batches(max_chunksize=1)
    assert column(parser.parse(iter(batches), text_column="body", id_column="n"), "doc_id") == ["4", "4", "5"]


def test_parse_to_a_file(parser, tmp_path):
    parser.parse_to(pd.Series(TEXTS, index=["a", "b"]), tmp_path / "out.parquet")
    assert column(crossbranch.read(tmp_path / "out.parquet"), "doc_id") == ["a", "a", "b"]
    with pytest.raises(TypeError, match="parse_to"):
        parser.parse(TEXTS, output="out.parquet")


def test_a_parser_is_pickled_without_its_process(parser):
    with pickle.loads(pickle.dumps(parser)) as copy:
        parses = copy.parse(TEXTS)
    assert list(pickle.loads(pickle.dumps(parses))) == list(parser.parse(TEXTS))


def test_options_are_checked_at_once(tmp_path):
    with pytest.raises(UsageError, match="at least 1"):
        crossbranch.Parser("nl", beam=0)
    with pytest.raises(UsageError, match="unknown flag: `colour`"):
        crossbranch.Parser("nl", colour=True)
    with pytest.raises(UsageError, match="`encoder` is for a model with a pretrained encoder"):
        crossbranch.Parser("nl", encoder=tmp_path)
    with pytest.raises(FileNotFoundError, match="built-in models are nl"):
        crossbranch.Parser("klingon")


def test_an_encoders_folder_reaches_the_model(tmp_path):
    model = Path(__file__).parents[2] / "parser/testdata/version2-pretrained.model"
    with pytest.raises(FileNotFoundError, match=f"{tmp_path.name}.*`encoder` names its folder"):
        crossbranch.Parser(model, encoder=tmp_path)


def test_lines_in_memory(parser):
    assert [tree.text for tree in parser.parse(["Ja. Nee.\nZo", "Dag"], format="lines")] == ["Ja. Nee.", "Zo", "Dag"]
    with pytest.warns(crossbranch.CrossbranchWarning, match="is for files"):
        parser.parse("Ja.", format="html")


@pytest.mark.filterwarnings("ignore:rows with no words")
def test_faults_name_the_callers_row(parser):
    with pytest.raises(crossbranch.InputError, match=r"^row 302:"):
        parser.parse([[], *[["Ja"]] * 300, None, ["Ja", ""], []])


def test_nodes_cannot_be_changed_and_show_no_controls(parser):
    parses = parser.parse([["a\x1b[2J", "b"]])
    tree = parses[0]
    for node, name in [(tree, "label"), (tree.words[0], "form"), (tree.words[0], "parent")]:
        with pytest.raises(AttributeError, match=name):
            setattr(node, name, "X")
    tree.note = "mine"
    assert "\x1b" not in str(tree) + str(tree.words[0]) + parses._repr_html_()
    assert tree.words[0].form == "a\x1b[2J"


def test_a_limit_and_a_sample(parser):
    texts = [f"Het is {hour} uur." for hour in range(2000)]
    assert [tree.doc_id for tree in parser.parse(texts, limit=3)] == [0, 1, 2]
    drawn = [[tree.doc_id for tree in parser.parse(texts, sample=5, seed=seed)] for seed in (1, 1, 2)]
    assert len(drawn[0]) == 5
    assert drawn[0] == drawn[1] != drawn[2]


def test_a_data_set_grows_by_texts_in_memory(parser, tmp_path):
    first, second = pd.Series({"a": "Het regent."}), pd.Series({"b": "Het waait.", "c": "Het sneeuwt."})
    parser.parse_to(first, tmp_path / "out")
    for _ in range(2):
        parser.parse_to(second, tmp_path / "out", add=True)
    trees = crossbranch.read(tmp_path / "out")
    assert [tree.doc_id for tree in trees] == ["a", "b", "c"]
    assert len({(tree.source, tree.sentence) for tree in trees}) == 3
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


def test_given_phrases_and_heads(tmp_path):
    (tmp_path / "in.discbracket").write_text("(ROOT (MINE (? 0=Het) (? 2=hard)) (? 1=regent))\n")
    with crossbranch.Parser("nl", given="phrases") as parser:
        (tree,) = parser.parse(crossbranch.read(tmp_path / "in.discbracket", heads="alpino"))
        assert [list(phrase.positions) for phrase in tree.phrases("MINE")] == [[0, 2]]
        (tmp_path / "in.conllu").write_text("1\tHet\t_\t_\t_\t_\t0\t_\t_\t_\n2\tregent\t_\t_\t_\t_\t1\t_\t_\t_\n\n")
        assert parser.parse(tmp_path / "in.conllu", given="heads")[0].head.form == "Het"


def test_join_hyphens(parser):
    (tree,) = parser.parse("De rege-\nring valt.", join_hyphens=True)
    assert [word.form for word in tree.words] == ["De", "regering", "valt", "."]
