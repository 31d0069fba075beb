"""The kinds of data. A document has one sheet for each, and a project file one key."""

from typing import NamedTuple


class Kind(NamedTuple):
    title: str
    hint: str
    # The points that its sheet begins with.
    preset: str
    # In pixels, for the pictures of its presets.
    thumbnail_height: int = 46


KINDS = {
    "curve": Kind("Curve", "One input x and a target y.", "wave", thumbnail_height=26),
    "surface": Kind("Surface", "Two or more inputs, and a target shown as colour.", "hills"),
    "classes": Kind("Classes", "Points in the plane, each with a class.", "moons"),
    "images": Kind("Images", "Small pictures, each with a class: handwritten digits, or your own.", "digits"),
}
