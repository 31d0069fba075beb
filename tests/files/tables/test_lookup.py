import numpy as np
import pytest

from playground.files.tables.lookup import look_up

SPELLINGS = ["", "a", "ab", "b", "seven77", "eight888", "eight8889", "ёлка", "a label of several words"]
KNOWN = {cell: float(k) if cell else np.nan for k, cell in enumerate(SPELLINGS)}


@pytest.mark.parametrize("seed", range(5))
def test_it_agrees_with_a_dictionary(seed):
    cells = np.random.default_rng(seed).choice(SPELLINGS, 200).tolist()
    np.testing.assert_array_equal(look_up("\n".join(cells), KNOWN), [KNOWN[cell] for cell in cells])


@pytest.mark.parametrize("stranger", ["ba", "a ", "eight88", "eight88899", "a label of several wordz"])
def test_a_near_miss_is_not_found(stranger):
    assert look_up(f"a\n{stranger}", KNOWN) is None
