"""The project was saved by version 1, and the numbers are what that computed."""

from pathlib import Path

import pytest
from pytest import approx

from playground.files import project
from playground.labs.regression import edits as fitting
from playground.session import edits

AT = [0.5, 2.5, 7]
# The pin's Y came from a direct fit, and the sheet's is 1.05 times its highest point.
PINNED = [5.901464697209527, 44.59737165064298, 98.28809781769519]
SHOWN = [1.0546749775464976, 3.2548653482913656, 6.629437489009263]


@pytest.fixture
def document():
    return project.load(Path(__file__).with_name("version-1-logistic.playground"))


def test_a_logistic_curve_with_a_guessed_ceiling_stays_the_same(document):
    assert fitting.fit_of(document).predict(AT) == approx(SHOWN, rel=1e-12)
    assert document.sheet.regression.ceiling == 1.05 * 6.5


def test_a_pin_keeps_its_ceiling_and_finds_its_target(document):
    first, second = document.sheet.pins
    assert (first.target, second.target) == (1, 0)
    assert fitting.fit_of(edits.restored(document, first)).predict(AT) == approx(PINNED, rel=1e-12)
    assert second.settings.direct and second.settings.ceiling is None


def test_a_sheet_that_is_not_open_is_upgraded_too():
    text = Path(__file__).with_name("version-1-logistic.playground").read_bytes()
    document = project.decode(text.replace(b'"kind":"curve"', b'"kind":"surface"', 1))
    assert document.kind == "surface" and document.sheets["curve"].regression.ceiling == 1.05 * 6.5


def test_a_project_of_today_keeps_its_empty_ceiling(document):
    saved = project.encode(document.set("regression.ceiling", None))
    assert project.decode(saved).sheet.regression.ceiling is None


def test_generated_points_are_known_again_so_that_more_noise_moves_them_and_adds_none():
    document = project.load(Path(__file__).with_name("version-1.playground")).set("kind", "classes")
    before, after = document.data, edits.with_recipe(document, "noise", 0.5).data
    assert before.recipe and len(after) == len(before)
    assert ((after.x == before.x).all(axis=1) == before.drawn).all() and not before.drawn.all()
