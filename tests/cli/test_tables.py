import argparse
import csv

import pytest

from playground.cli import main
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


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            (tmp_path / name).write_text(text.replace(" | ", "\n"))
        assert not main(line.split())
        return capsys.readouterr()

    return run


def predicted(text):
    return [row[-1] and round(float(row[-1]), 6) for row in list(csv.reader(text.splitlines()))[1:]]


def test_predict_calculates_a_column_again_if_it_can(run):
    run("fit t --column S=T^2 --column R=2*S --x R --y L --save p", t="T,L | 1,2 | 2,8 | 3,18")
    assert predicted(run("predict p n", n="T,S,R | 4,1,1").out) == [32]
    assert predicted(run("predict p n", n="S,R | 4,1").out) == [8]
    assert predicted(run("predict p n", n="R | 5").out) == [5]


def test_predict_matches_a_level_in_any_case_and_passes_over_an_unknown_one(run):
    run("fit t --x g --y y --save p", t="g,y | control,1 | Low,4 | control,3 | Low,6")
    result = run("predict p n", n="g,k | Control,1 | placebo,2 | low,3")
    assert predicted(result.out) == [2, "", 5] and "'placebo' is not among" in result.err


@pytest.mark.parametrize(
    "times", [("2020-01-10", "2020-01-11", "2020-01-12"), ("24:00:00", "48:00:00", "72:00:00")]
)
def test_exported_points_are_every_row_and_can_be_predicted(run, tmp_path, times):
    run("fit t --x t --y y --save p", t="t,y | {},1 | {}, | {},5 | ,7".format(*times))
    run("export p --to points -o out.csv")
    rows = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8").splitlines()))[1:]
    assert [row[1:] for row in rows] == [["1.0", "train"], ["", ""], ["5.0", "train"], ["7.0", ""]]
    assert predicted(run("predict p out.csv").out) == [1, 3, 5, ""]
    run("export p --to csv -o all.csv")
    assert predicted((tmp_path / "all.csv").read_text(encoding="utf-8")) == [1, 3, 5, ""]
    run("fit out.csv --x t --y y --save q")
    assert predicted(run("predict q t").out) == [1, 3, 5, ""]
