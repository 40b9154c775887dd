import shutil
from pathlib import Path

import pytest
import spacy
from spacy.tokens import Doc, DocBin

import crossbranch.spacy  # noqa: F401 - an installed package needs no import

TEXT = "Daar had ze  al jaren\nnaar gezocht. Het regent.\n\n"


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.blank("nl")
    nlp.add_pipe("sentencizer")
    component = nlp.add_pipe("crossbranch", config={"options": {"beam": 2}})
    yield nlp
    component.parser.close()


def test_trees_are_over_the_docs_own_tokens(nlp, parser):
    docs = list(nlp.pipe([TEXT, "", " ", "Ja."], batch_size=3))
    for sentence in (sentence for doc in docs for sentence in doc.sents):
        tokens = [token for token in sentence if not token.is_space]
        if not tokens:
            assert sentence._.tree is None
            continue
        tree = sentence._.tree
        assert tree.row["tree"] == parser.parse([[token.text for token in tokens]], beam=2)[0].row["tree"]
        assert [sentence.doc.char_span(word.start, word.end)[0] for word in tree.words] == tokens
        assert [token._.word.position for token in tokens] == tree.positions
    assert docs[0][3]._.word is None
    assert docs[0][0:2]._.tree is None


def test_tokens_that_we_would_cut_otherwise(nlp):
    doc = nlp(Doc(nlp.vocab, ["New York", "slaapt", "niet!?"]))
    assert [word.form for word in doc[:]._.tree.words] == ["New York", "slaapt", "niet!?"]


def test_docs_and_pipelines_are_stored(nlp, tmp_path):
    stored = DocBin(docs=[nlp(TEXT)], store_user_data=True).to_bytes()
    (doc,) = DocBin().from_bytes(stored).get_docs(nlp.vocab)
    nlp.to_disk(tmp_path)
    again = spacy.load(tmp_path)(TEXT)
    assert next(doc.sents)._.tree.draw() == next(again.sents)._.tree.draw()


def test_sentences_must_be_marked(nlp):
    with nlp.select_pipes(disable="sentencizer"), pytest.raises(ValueError, match="sentencizer"):
        nlp(TEXT)


def test_trees_follow_their_sentences(nlp):
    joined = Doc.from_docs([nlp("Ja hoor."), nlp("Den Haag slaapt. Het regent.")])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[3:5])
    part = joined[3:].as_doc(copy_user_data=True)
    for doc in (joined, part):
        for token in doc:
            word = token._.word
            assert word.start == token.idx
            assert doc.text[word.start : word.end] == word.form


def test_docs_of_earlier_releases_keep_their_trees(nlp):
    doc = nlp("Het regent.")
    doc.user_data = {"crossbranch.0": doc[:]._.tree.row}
    assert doc[1]._.word.form == "regent"


def test_a_saved_pipeline_has_its_model(tmp_path):
    model = shutil.copy(Path(__file__).parents[2] / "configs/dutch/first.model", tmp_path / "own.model")
    nlp = spacy.blank("nl")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("crossbranch", config={"model": str(model)})
    nlp.to_disk(tmp_path / "saved")
    want, data = nlp("Het regent.")[:]._.tree.row, nlp.to_bytes()
    model.unlink()
    for again in (nlp, spacy.load(tmp_path / "saved"), spacy.util.load_model_from_config(nlp.config).from_bytes(data)):
        with again.get_pipe("crossbranch").parser:
            assert again is nlp or again("Het regent.")[:]._.tree.row == want


def test_errors_go_to_the_handler_and_long_sentences_get_no_tree():
    nlp, failed = spacy.blank("nl"), []
    component = nlp.add_pipe("crossbranch", config={"options": {"max_length": 2}})
    nlp.set_error_handler(lambda name, pipe, docs, error: failed.extend(doc.text for doc in docs))
    marked = Doc(nlp.vocab, ["Het", "regent", "hard", "Ja"], sent_starts=[True, False, False, True])
    with component.parser:
        (doc,) = nlp.pipe(["geen zinnen hier", marked])
    assert failed == ["geen zinnen hier"]
    assert [str(sentence._.tree) for sentence in doc.sents] == ["None", "Ja"]
