"""Whatever a Python caller passes is read rightly or refused."""

import subprocess
import sys
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from pytest import approx

import playground
from playground.data.arrays import from_arrays, inputs_like
from playground.data.origins import date_origins
from playground.files.tables import read_text, select

DAYS = np.array(["2020-03-01", "2020-03-02", "NaT", "2020-03-05"], "M8[D]")
SPANS = DAYS - DAYS[0]
Y = [1, 3, 100, 9]
FRAME = pd.DataFrame({"a": [0, 1, 0, 2.0], "b": [0, 0, 1, 5.0]})
TARGET = (1 + 2 * FRAME.a + 3 * FRAME.b).rename("cost")


@pytest.mark.parametrize(
    "x",
    [
        *(DAYS.astype(f"M8[{unit}]") for unit in ("D", "h", "s", "us", "ns")),
        DAYS.tolist(),
        list(DAYS.astype("M8[ns]")),
        list(DAYS.astype("M8[ns]")[:, None]),
        pd.Series(DAYS),
        list(pd.Series(DAYS)),
        pd.DatetimeIndex(DAYS),
        pd.Series(DAYS).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        np.ma.array(np.where(np.isnat(DAYS), np.datetime64("1900-01-01"), DAYS), mask=[0, 0, 1, 0]),
    ],
)
def test_dates_are_days_since_the_earliest_however_they_are_stored(x):
    fit = playground.fit(x, Y)
    assert fit.coefficients == approx((1, 2)) and fit.rows_skipped == 1
    assert "x counts days since 2020-03-01." in fit.notes
    noon = datetime(2020, 3, 11, 14, tzinfo=timezone(timedelta(hours=2)))
    assert fit.predict([date(2020, 3, 11), noon, None]) == approx([21, 22, np.nan], nan_ok=True)
    assert fit.band(DAYS[3:])[0] == approx([9])


def test_dates_are_read_as_in_a_table():
    times = ["2021-05-03 06:00:00", "2021-05-01 18:30:00", "2022-01-01 00:00:01"]
    table = select(read_text("x,y\n" + "".join(f"{time},1\n" for time in times))).data
    data = from_arrays(np.array(times, "M8[ns]"), [1, 1, 1])[0]
    assert (data.x == table.x).all() and date_origins(data) == date_origins(table)
    assert (inputs_like(table, pd.to_datetime(times)) == table.x).all()


@pytest.mark.parametrize("x", [SPANS, SPANS.astype("m8[ns]"), SPANS.tolist(), pd.Series(SPANS)])
def test_durations_are_days(x):
    fit = playground.fit(x, Y)
    assert fit.coefficients == approx((1, 2)) and "x is in days." in fit.notes
    assert fit.predict([timedelta(hours=12)]) == approx([2])


def test_nanoseconds_are_kept():
    x = from_arrays(np.datetime64("2020-01-01", "ns") + np.arange(3), [1, 2, 3])[0].x
    assert x[:, 0] * 86_400e9 == approx([0, 1, 2])


@pytest.mark.parametrize(
    "x",
    [
        np.ma.masked_equal([0, 1, -999, 4], -999),
        np.ma.masked_equal([[0.0], [1], [-999], [4]], -999),
        list(np.ma.masked_equal([0, 1, -999, 4], -999)),
        list(np.ma.masked_equal([[0], [1], [-999], [4]], -999)),
        pd.Series([0, 1, None, 4], dtype="Int64"),
        pd.DataFrame({"x": [0, 1, None, 4]}).convert_dtypes(),
        [0, 1, pd.NA, 4],
        [Decimal(0), Fraction(1), None, "4"],
    ],
)
def test_every_kind_of_gap_is_left_out_and_counted(x):
    fit = playground.fit(x, Y)
    assert fit.coefficients == approx((1, 2)) and fit.rows_skipped == 1
    assert fit.predict(x) == approx([1, 3, np.nan, 9], nan_ok=True)
    assert playground.fit(Y, x).coefficients == approx((-0.5, 0.5))
    assert np.isnan(fit.to_network().predict(x)[:, 0]).tolist() == [False, False, True, False]


def test_a_frame_may_mix_kinds_of_column():
    frame = pd.DataFrame({"when": DAYS, "on": [True, False, True, None], "n": [1, 2, 3, 4]}).convert_dtypes()
    data, skipped = from_arrays(frame, Y)
    assert data.x.tolist() == [[0, 1, 1], [1, 0, 2]] and skipped == 2
    assert inputs_like(data, [date(2020, 3, 9), True, 7]).tolist() == [[8, 1, 7]]
    assert from_arrays([[np.timedelta64(36, "h"), 3]], [1])[0].x.tolist() == [[1.5, 3]]


@pytest.mark.parametrize(
    "x",
    [
        FRAME[["b", "a"]],
        FRAME.assign(note="text")[["note", "b", "a"]],
        FRAME[["b", "a"]].to_records(),
        {"b": FRAME.b, "a": FRAME.a},
        FRAME.to_numpy(),
        pd.DataFrame(FRAME.to_numpy()),
    ],
)
def test_predict_finds_columns_by_name(x):
    fit = playground.fit(FRAME, TARGET)
    assert fit.equation == "cost = 1 + 2·a + 3·b" and fit.predict(x) == approx(TARGET.to_numpy())


def test_rows_and_numbered_columns_are_matched_too():
    assert playground.fit(FRAME, TARGET).predict(FRAME[["b", "a"]].iloc[3]) == approx([20])
    numbered = pd.DataFrame(FRAME.to_numpy())
    assert playground.fit(numbered, TARGET).predict(numbered[[1, 0]]) == approx(TARGET.to_numpy())
    assert playground.fit(FRAME.to_numpy(), TARGET).predict(FRAME) == approx(TARGET.to_numpy())
    assert playground.fit(FRAME, TARGET).predict([]).shape == (0,)


def test_a_target_never_shares_the_name_of_an_input():
    data = from_arrays(FRAME.set_axis(["x", "y"], axis=1), [5, 6, 7, 8])[0]
    assert data.y_names == ("y′",) and data.x[3].tolist() == [2, 5] and data.y[3] == 8


@pytest.mark.parametrize(
    ("labels", "classes", "indices"),
    [
        (["None", "Mild", None, "nan"], ("Mild", "None", "nan"), [1, 0, 2]),
        (["b", np.nan, "", "a"], ("a", "b"), [1, 0]),
        (pd.Series(["None", pd.NA, "a", "a"], dtype="string"), ("None", "a"), [0, 1, 1]),
        ([10, 2, None, 2.0], ("2", "10"), [1, 0, 0]),
        (np.ma.masked_equal([10, 2, -1, 2], -1), ("2", "10"), [1, 0, 0]),
        (pd.Series([True, False, None, True], dtype="boolean"), ("False", "True"), [1, 0, 1]),
        (DAYS, ("2020-03-01", "2020-03-02", "2020-03-05"), [0, 1, 2]),
    ],
)
def test_only_a_missing_label_is_dropped(labels, classes, indices):
    data, skipped = from_arrays([1, 2, 3, 4], labels, classify=True)
    assert (data.classes, data.labels.tolist(), skipped) == (classes, indices, 4 - len(indices))


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (np.arange(4) + 1j, "complex"),
        ([1j, 2, None, 4], "must hold numbers"),
        ([date(2020, 1, 1), 2, 3, 4], "one kind"),
        (np.arange(4).astype("m8[M]"), "months or years"),
        (np.array([-5000, 0, 1, 2], "M8[Y]"), "years 1 to 9999"),
        (TARGET[::-1], "different indexes"),
        ({"a": FRAME.a, "b": FRAME.b[::-1]}, "different indexes"),
        (FRAME[["a", "a"]], "different names"),
        (FRAME.assign(town="Oslo"), "town.* holds text.*it has 1"),
        ([[1], [2, 3], [4], [5]], "same count"),
        (FRAME[[]], "at least one column"),
    ],
)
def test_what_cannot_be_read_is_refused(x, cause):
    with pytest.raises(playground.InputError, match=cause):
        playground.fit(x, TARGET)


@pytest.mark.parametrize(
    ("fitted", "x", "cause"),
    [
        (FRAME, FRAME.rename(columns={"b": "c"}), "no column 'b'"),
        (FRAME, [[1, 2, 3]], "2, not 3"),
        (DAYS, [2021], "holds numbers, but the model takes dates"),
        (SPANS, DAYS, "holds dates, but the model takes durations"),
        (Y, DAYS, "holds dates, but the model takes numbers"),
    ],
)
def test_predict_refuses_other_columns_than_were_fitted(fitted, x, cause):
    with pytest.raises(playground.InputError, match=cause):
        playground.fit(fitted, Y).predict(x)


def test_pandas_is_never_imported():
    code = "import sys, playground; playground.fit({'a': [1, None]}, [1, 2]); print('pandas' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
