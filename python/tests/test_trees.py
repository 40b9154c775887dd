import random
import xml.etree.ElementTree as ET

import pandas as pd
import pytest

import crossbranch
from crossbranch import Phrase


@pytest.fixture
def trees(treebank):
    return crossbranch.read(treebank)


def test_a_tree_as_objects(trees):
    tree = trees[0]
    clause, stop = tree.children
    phrase, verb = clause.children
    assert (tree.id, tree.label, tree.parent, tree.gap_degree) == ("7", "ROOT", None, 1)
    assert (phrase.label, phrase.function, phrase.positions, phrase.parent) == ("VP", "OC", [0, 2], clause)
    assert (phrase.head.form, phrase.gaps, clause.gaps) == ("nachgedacht", [[verb]], [])
    assert (verb.form, verb.tag, verb.lemma, verb.morph, verb.function) == ("wird", "VAFIN", "werden", "3.Sg", "HD")
    assert (str(phrase), stop.parent) == ("Darüber … nachgedacht", tree)
    assert list(tree.words[0].ancestors()) == [phrase, clause, tree]
    assert list(tree.phrases("VP")) == [phrase]


def test_secondary_edges(trees):
    ((function, parent),) = trees[1].words[0].secondary_edges
    assert (function, str(parent)) == ("SB", "ging")


def test_to_nltk(trees):
    def brackets(tree):
        return tree.pformat(margin=1000)

    assert brackets(trees[0].to_nltk()) == "(ROOT (S (PROAV Darüber) (VAFIN wird) (VP (VVPP nachgedacht))) ($. .))"
    assert "(S (VP* (PROAV Darüber)) (VAFIN wird) (VP* (VVPP nachgedacht)))" in brackets(trees[0].to_nltk("split"))
    with pytest.raises(crossbranch.UsageError, match="raise, split"):
        trees[0].to_nltk("ignore")


def random_tree(chance, length):
    nodes = [f"(T {position}=w{position})" for position in range(length)]
    while len(nodes) > 1:
        chance.shuffle(nodes)
        size = chance.randint(1, 3)
        nodes[:size] = [f"({chance.choice('ABC')} {' '.join(nodes[:size])})"]
    return f"(ROOT {nodes[0]})"


def test_random_trees_are_whole_and_keep_their_order_in_nltk(tmp_path):
    chance = random.Random(1)
    (tmp_path / "random.dbr").write_text("".join(random_tree(chance, n % 12 + 1) + "\n" for n in range(40)))
    trees = crossbranch.read(tmp_path / "random.dbr", heads="given")
    assert max(tree.gap_degree for tree in trees) > 1
    for tree in trees:
        phrases = list(tree.phrases())
        for phrase in phrases:
            assert sorted(p for child in phrase.children for p in child.positions) == phrase.positions
            assert all(child.parent is phrase for child in phrase.children)
        assert max(len(phrase.gaps) for phrase in phrases) == tree.gap_degree
        raised, split = tree.to_nltk(), tree.to_nltk("split")
        assert raised.leaves() == split.leaves() == [word.form for word in tree.words]
        assert len(list(raised.subtrees())) == len(phrases) + len(tree.words)
        assert len(list(split.subtrees())) == sum(len(phrase.gaps) + 1 for phrase in phrases) + len(tree.words)


def test_penn_trees_have_their_moved_phrases_and_functions(tmp_path):
    (tmp_path / "wh.mrg").write_text("(SBAR (WHNP-1 (WP who)) (S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (-NONE- *T*-1)))))")
    with pytest.warns(crossbranch.CrossbranchWarning, match="attached at their traces|empty elements"):
        attached = crossbranch.read(tmp_path / "wh.mrg", traces="attach")[0]
    tree = attached.to_nltk("penn")
    assert tree.pformat(margin=200) == "(ROOT (SBAR (WHNP (WP who)) (S (NP-SBJ (PRP I)) (VP (VBD saw)))))"


def test_an_index_gives_the_same_matches(treebank, tmp_path):
    path = tmp_path / "trees.parquet"
    crossbranch.read(treebank).write(path)
    before = list(crossbranch.search("__ < __", path))
    crossbranch.index(path)
    assert (tmp_path / ".crossbranch-index").is_dir()
    assert list(crossbranch.search("__ < __", path)) == before != []


def test_awkward_words_stay_text(parser):
    words = ["(", "a b", "<script>", "-LRB-", "*T*", "#U+0020#", "&amp;"]
    parses = parser.parse(pd.Series([words], index=["<b>"]))
    assert parses[0].to_nltk().leaves() == words
    assert "<script>" in ET.fromstring(parses[0]._repr_svg_()).itertext()
    assert {"<b>", " ".join(words)} <= set(ET.fromstring(parses._repr_html_()).itertext())


def test_drawings_and_strings_are_the_commands(trees, treebank, command, tmp_path):
    assert trees[0].draw() == command("draw", treebank, "--id", 7, "--no-caption")
    assert "".join(tree.to_string() for tree in trees) == command("convert", treebank)
    trees[0].save(tmp_path / "tree.pdf")
    assert (tmp_path / "tree.pdf").read_bytes().startswith(b"%PDF")


def test_parses_are_a_sequence(trees):
    assert [tree.id for tree in trees[::-1]] == ["8", "7"]
    assert trees[-1] == trees[1:][0] != trees[0]
    assert len(trees[5:]) == 0
    assert [tree.id for tree in trees.filter(trees.to_pandas().gap_degree > 0)] == ["7"]
    assert isinstance(trees[0], Phrase)
    with pytest.raises(IndexError):
        trees[2]


def test_a_sentence_with_no_tree_says_so(tmp_path):
    (tmp_path / "plain.txt").write_text("Het regent.")
    with pytest.raises(crossbranch.UsageError, match="no tree"):
        crossbranch.read(tmp_path / "plain.txt")[0]
