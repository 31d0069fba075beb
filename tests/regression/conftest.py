from fractions import Fraction

import pytest

from playground.data.arrays import from_arrays
from playground.regression.settings import RegressionSettings
from playground.regression.solve import solve


@pytest.fixture(scope="session")
def solved():
    """A fit and its dataset."""

    def make(x, y, quick=False, **settings):
        data = from_arrays(x, y)[0]
        return solve(data, RegressionSettings(**settings), quick=quick), data

    return make


@pytest.fixture(scope="session")
def oracle():
    """Least squares by Gauss–Jordan elimination in fractions; None if the system is singular."""

    def least_squares(rows, y):
        size = len(rows[0])
        table = [[*map(Fraction, row), Fraction(value)] for row, value in zip(rows, y, strict=True)]
        system = [[sum(row[j] * row[k] for row in table) for k in range(size + 1)] for j in range(size)]
        for k in range(size):
            if not system[k][k]:
                return None
            system[k] = [entry / system[k][k] for entry in system[k]]
            for j in set(range(size)) - {k}:
                system[j] = [a - system[j][k] * b for a, b in zip(system[j], system[k], strict=True)]
        return [row[-1] for row in system]

    return least_squares
