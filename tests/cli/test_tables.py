import argparse

import pytest

from playground.cli.tables import add_table_arguments, load
from playground.core.errors import InputError


def loaded(path, *words):
    parser = argparse.ArgumentParser()
    add_table_arguments(parser, several_targets=True)
    return load(parser.parse_args([str(path), *words]))


def test_an_ambiguity_names_the_option_that_settles_it(tmp_path):
    path = tmp_path / "prices.csv"
    path.write_text("x;y\n1;1,234\n2;2,500\n")
    with pytest.raises(InputError, match=r"--decimal point \(1,234 is 1234\) or --decimal comma"):
        loaded(path)
    assert loaded(path, "--decimal", "comma").data.y[0] == 1.234


def test_columns_can_be_listed_or_repeated(tmp_path):
    path = tmp_path / "wide.csv"
    path.write_text("a,b,c,d\n1,2,3,4\n")
    data = loaded(path, "--x", "a", "--x", "2", "--y", "C", "d").data
    assert (data.x_names, data.y_names) == (("a", "b"), ("c", "d"))


def test_missing_codes_and_a_table_that_runs_across(tmp_path):
    path = tmp_path / "across.csv"
    path.write_text("load,1,2,3,4\nsag,5,-1,7,-2\n")
    for words in (["--transpose"], ["--x", "load", "--y", "sag"]):
        assert loaded(path, *words, "--missing", "-1", "-2").data.y[:, 0].tolist() == [5, 7]


def test_a_shipped_dataset(tmp_path):
    assert len(loaded("--dataset=engel").data) == 235
    data = loaded("--dataset=iris", "--x", "1", "--y", "2").data
    assert (data.x[0, 0], data.y[0, 0]) == (5.1, 3.5)
    with pytest.raises(InputError, match="is a class"):
        loaded("--dataset=iris")
    with pytest.raises(InputError, match="either"):
        loaded(tmp_path / "any.csv", "--dataset=iris")


def test_an_unknown_encoding(tmp_path):
    with pytest.raises(InputError, match="not an encoding"):
        loaded(tmp_path / "any.csv", "--encoding", "hex")
