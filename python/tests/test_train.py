from pathlib import Path

import pytest

import crossbranch

TOY = Path(__file__).parent.parent.parent / "parser/train/testdata"
SOME_HEADS = "1\tde\t_\t_\t_\t_\t2\t_\t_\t_\n2\tman\t_\t_\t_\t_\t_\t_\t_\t_\n\n"


@pytest.mark.filterwarnings("ignore::crossbranch.CrossbranchWarning")
def test_trees_in_memory_train_the_commands_model(command, tmp_path):
    path, config, partial = TOY / "toy.discbracket", TOY / "toy.toml", tmp_path / "some, heads.conllu"
    partial.write_text(SOME_HEADS)
    flags = "-c", config, "--partial", partial, "--set", "oracle=lazy", "--set", "epochs=5"
    command("train", path, "--dev", path, *flags, "-o", tmp_path / "want.model")

    trees, settings = crossbranch.read(path), {"oracle": "lazy", "epochs": 5}
    model = crossbranch.train(trees, tmp_path / "m.model", dev=trees, config=config, partial=partial, settings=settings)
    got, want = (crossbranch.parse(trees, path) for path in (model, tmp_path / "want.model"))
    assert [tree.log_prob for tree in got] == [tree.log_prob for tree in want]
    assert got.metadata["heads"] == want.metadata["heads"]
    with pytest.raises(crossbranch.UsageError, match="`dev_fraction`"):
        crossbranch.train(trees, tmp_path / "other.model")
