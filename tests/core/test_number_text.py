import pytest

from playground.core.numbers import fixed, scientific, short


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (short(-1.23456e-7), "−1.235e−7"),
        (short(-12345.6), "−12346"),
        (short(18, steady=True), "18.00"),
        (short(9.95, 16), "9.95"),
        (short(1 + 2e-15, 16), "1.000000000000002"),
        (fixed(-0.0004, 3), "0.000"),
        (fixed(-2.5, 2), "−2.50"),
        (scientific(-2e6, 1), "−2.0e6"),
    ],
)
def test_numbers_as_they_are_shown(text, expected):
    assert text == expected
