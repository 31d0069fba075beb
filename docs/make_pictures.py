"""Remakes every picture in the README and the docs, with the product itself and no display."""

import os
from io import BytesIO
from math import inf
from pathlib import Path

os.environ["QT_QPA_PLATFORM"] = "offscreen"

from PIL import Image

from playground.lessons.actions import perform
from playground.session.document import Document
from playground.session.edits import first_document
from playground.session.fan import Fan
from playground.session.variation import toggled
from playground.ui.app import render

FOLDER = Path(__file__).parent / "pictures"
SIZE = (1366, 768)
SCENES = {
    "network": ("dark", {"preset": "wave", "train": 400, "view.tab": "hidden", "show": ["contributions"]}),
    "regression": ("light", {"preset": "eight_points", "lab": "regression", "show": ["squares"]}),
    "approximation": ("light", {"lab": "approximation", "example": "jump", "approximation.pieces": 6}),
    "steps": ("light", {"worked_example": True, "walk": {"stage": "delta", "layer": 1, "unit": 1}}),
    "landscape": ("dark", {"preset": "wave", "train": 300, "view.mode": "landscape", "walk.surface": True}),
    "images": ("light", {"kind": "images", "train": 30, "view.mode": "steps"}),
    "formula": (
        "light",
        {
            "preset": "s_curve",
            "lab": "regression",
            "regression": {
                "model": "formula",
                "formula": "top/(1 + exp(-(x - middle)/width))",
                "sigma": "8%",
            },
        },
    ),
    "collapse": (
        "light",
        {"preset": "line", "layers": [3, 2], "activation": "identity", "train": 50, "view.mode": "collapse"},
    ),
}


def picture(content: bytes) -> Image.Image:
    return Image.open(BytesIO(content)).convert("RGB")


def animation() -> None:
    document = perform(
        first_document(), {"preset": "spirals", "recipe": {"classes": 3, "count": 450}, "layers": [8, 7, 5]}
    )
    frames = []
    for step in range(34):
        frames.append(picture(render(document, SIZE, "light")))
        document = perform(document, {"train": round(1.11**step + step / 6)})
    palette = frames[-1].quantize(255)
    frames = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    durations = [700, *[130] * (len(frames) - 2), 2500]
    frames[0].save(
        FOLDER / "playground.gif", save_all=True, append_images=frames[1:], duration=durations, loop=0
    )


def wall() -> Document:
    document = toggled(toggled(first_document(), "network.learning_rate"), "units")
    fan = Fan(document.sheet, document.sheet.sweep, None)
    fan.advance(inf, 150)
    return document.with_sheet(runs=fan.runs())


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, (theme, setup) in SCENES.items():
        picture(render(perform(first_document(), setup), SIZE, theme)).save(
            FOLDER / f"{name}.png", optimize=True
        )
    picture(render(first_document(), SIZE, "light", ("learning-rates", 2))).save(
        FOLDER / "lesson.png", optimize=True
    )
    picture(render(wall(), SIZE, "light")).save(FOLDER / "wall.png", optimize=True)
    animation()
