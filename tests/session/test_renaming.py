"""A column's new name changes no result."""

import numpy as np
import pytest

from playground.core.errors import InputError
from playground.files import project
from playground.files.tables import read_text, select
from playground.labs.regression import edits as fitting
from playground.session import edits
from playground.session.renaming import with_column_renamed

DAYS = np.arange(1.0, 13)
TEXT = "Age (d),Group,Height,err\n" + "".join(
    f"{day},{'ab'[k % 2]},{3 * day**0.5 + k % 2 + np.sin(k * k) / 9},{0.1 + k / 99}\n"
    for k, day in enumerate(DAYS)
)


def plants(formula="Height = c*Age^p + g*(Group=b)"):
    data = select(read_text(TEXT), ["Age (d)", "Group"], ["Height"], False).data
    document = fitting.with_formula(edits.with_data(edits.first_document(), data), formula)
    document = fitting.with_sigma(document, "2*err + Age/100")
    return fitting.with_fit_pinned(document, fitting.fit_of(document))


@pytest.mark.parametrize(
    ("old", "new"),
    [("Age (d)", "Time since sowing (d)"), ("Group", "Plot"), ("Height", "h (cm)"), ("err", "u")],
)
def test_formulas_and_pins_follow_a_new_name(old, new):
    before = plants()
    after = project.decode(project.encode(with_column_renamed(before, old, new)))
    expected, (pin,) = fitting.fit_of(before), after.sheet.pins
    for document in (after, edits.restored(after, pin)):
        assert fitting.fit_of(document).values == pytest.approx(expected.values)
    assert pin.model.predict(after.data.x).ravel() == pytest.approx(expected.predict(before.data.x))


def test_a_name_that_a_parameter_has_is_refused():
    with pytest.raises(InputError, match="would mean something else"):
        with_column_renamed(plants(), "Age (d)", "p")
