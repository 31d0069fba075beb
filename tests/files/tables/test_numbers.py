import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from playground.core.errors import InputError
from playground.files.tables import number, read_text


@pytest.mark.parametrize(
    ("text", "value"),
    {
        " 1.5 ": 1.5,
        "1,5": 1.5,
        "1.234": 1.234,
        "0,125": 0.125,
        "−2": -2,
        "(3.5)": -3.5,
        "4-": -4,
        "+.5": 0.5,
        "1,234.5": 1234.5,
        "1.234,5": 1234.5,
        "1\u202f234,5": 1234.5,
        "1'234": 1234,
        "1,234,567": 1234567,
        "12,34,567": 1234567,
        "$1,200.00": 1200,
        "7.1%": 0.071,
        "1,5E-3": 0.0015,
        "2D3": 2000,
        "3×10^2": 300,
        "１２": 12,
    }.items(),
)
def test_one_cell(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    "text", ["", "abc", "nan", "inf", "1e999", "1_0", "1,234", "1.2.3", "10³", "1 2", "3 d"]
)
def test_one_bad_cell(text):
    with pytest.raises(InputError):
        number(text)


decimals = st.from_regex(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,30})?(e-?[12]?[0-7]?[0-9])?", fullmatch=True)


@given(
    st.lists(decimals | st.floats(allow_nan=False, allow_infinity=False).map(repr), min_size=1), st.booleans()
)
def test_every_path_rounds_as_python_does(cells, labelled):
    text = "x,y\n" + "".join(f"{cell},{'a' if labelled else 1}\n" for cell in cells)
    assert np.array_equal(read_text(text).columns[0].values, [float(cell) for cell in cells])
