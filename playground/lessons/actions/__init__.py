"""What a lesson's `setup` and `solution` tables can do. Each key is an action, or a path to a setting."""

from collections.abc import Iterator
from typing import Any

import msgspec

from playground.core.errors import InputError
from playground.lessons.actions import fitting, network, points
from playground.session import edits
from playground.session.document import Document

SETTINGS = ("network", "regression", "approximation", "view", "explore", "walk")
ACTIONS = points.ACTIONS | fitting.ACTIONS | network.ACTIONS


def _flattened(table: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """TOML reads `network.l2 = 1` as a table within a table."""
    for key, value in table.items():
        if isinstance(value, dict) and key != "then":
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
        else:
            yield key, value


def perform(document: Document, table: dict[str, Any]) -> Document:
    """The keys in order. `then` holds a further table, for a key that is needed twice."""
    for key, value in _flattened(table):
        part, _, name = key.partition(".")
        try:
            if key == "then":
                document = perform(document, msgspec.convert(value, dict[str, Any]))
            elif key in ACTIONS:
                document = ACTIONS[key].apply(document, msgspec.convert(value, ACTIONS[key].argument))
            elif part == "recipe":
                document = edits.with_recipe(document, name, value)
                document = document.set("frame", document.sheet.frame.around(document.data))
            elif part in SETTINGS and name:
                document = document.set(key, value)
            else:
                raise InputError("There is no such action or setting.")
        except (InputError, msgspec.ValidationError) as error:
            raise InputError(f"'{key}': {error}") from None
    return document
