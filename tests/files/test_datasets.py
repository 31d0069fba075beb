import numpy as np
import pytest
from sklearn.datasets import load_iris

from playground.core.errors import InputError
from playground.files.datasets import catalogue, load, opened
from playground.labs.regression import edits as fitting
from playground.session import edits


@pytest.mark.parametrize("entry", catalogue(), ids=lambda entry: entry.name)
def test_each_entry_loads_with_its_credit(entry):
    data = load(entry.name)
    assert data.kind == entry.kind
    assert data.inputs == (2 if data.classes else 1)
    assert entry.credit in data.source and entry.licence in data.source


def test_iris_is_scikit_learns():
    data, iris = load("iris"), load_iris()
    assert np.array_equal(data.x, iris.data[:, 2:]) and np.array_equal(data.labels, iris.target)


def test_penguins_count_their_gaps():
    assert len(load("penguins")) == 342 and load("penguins").table.aside.sum() == 2


@pytest.mark.parametrize("number", [1, 2, 3, 4])
def test_the_quartet_shares_one_line(number):
    data = load(f"anscombe-{number}")
    assert np.polyfit(data.x[:, 0], data.y[:, 0], 1) == pytest.approx([0.5, 3], abs=0.003)


def test_engel_follows_a_power_law():
    data = load("engel")
    x, y = np.log(data.x[:, 0]), np.log(data.y[:, 0])
    assert np.corrcoef(x, y)[0, 1] ** 2 > 0.88
    assert np.polyfit(x, y, 1)[0] == pytest.approx(0.856, abs=0.001)


def test_mauna_loa_opens_as_a_curve_that_keeps_rising():
    fit = fitting.fit_of(opened(edits.first_document(), "mauna-loa"))
    assert fit.settings.degree == 2 and fit.r_squared > 0.98
    assert (np.diff(fit.predict(np.arange(1958, 2200))) > 0).all()


def test_an_unknown_name_lists_the_others():
    with pytest.raises(InputError, match="iris"):
        load("irises")
