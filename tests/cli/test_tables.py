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


def test_an_unknown_encoding(tmp_path):
    with pytest.raises(InputError, match="not an encoding"):
        loaded(tmp_path / "any.csv", "--encoding", "hex")
