"""A theme as Qt's fonts, palette, style sheet and icons."""

import re
import tomllib
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from string import Template

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer

from playground.core.resources import resource
from playground.scene.theme import Theme


@cache
def _family() -> str:
    """The shipped font, so that every system lays the window out alike."""
    # Inter lacks a few signs, such as ᵀ and ⊙. The typesetter, which is slow to import, has a font with all.
    typesetter = find_spec("ziafont")
    assert typesetter and typesetter.origin
    for path in (
        *sorted(resource("fonts").glob("*.otf")),
        *Path(typesetter.origin).parent.glob("fonts/*.ttf"),
    ):
        QFontDatabase.addApplicationFont(str(path))
    QFont.insertSubstitution("Inter", "DejaVu Sans")
    return "Inter"


@cache
def font(theme: Theme, size: float = 13, bold: bool = False, steady: bool = True) -> QFont:
    """`steady` gives digits of one width, so that read-outs do not jitter."""
    result = QFont(_family())
    result.setPixelSize(theme.px(size))
    result.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    result.setHintingPreference(QFont.HintingPreference.PreferVerticalHinting)
    result.setStyleStrategy(QFont.StyleStrategy.NoSubpixelAntialias)
    if steady:
        result.setFeature(QFont.Tag("tnum"), 1)
    return result


def colour(name: str, alpha: float = 1.0) -> QColor:
    result = QColor(name)
    result.setAlphaF(alpha)
    return result


def style_sheet(theme: Theme) -> str:
    sizes = {"tiny": 10.5, "small": 11.5, "normal": 13, "lead": 16, "large": 18, "knob": 18}
    values = asdict(theme) | {name: f"{theme.px(size)}px" for name, size in sizes.items()}
    sheet = resource("style.qss").read_text(encoding="utf-8")
    # Small type is for small screens, where padding must give way too.
    sheet = re.sub(r"padding:[^;]*", lambda rule: _scaled(rule[0], min(theme.zoom, 1)), sheet)
    return Template(sheet).substitute(
        values, family=_family(), arrow=resource("icons", "arrow.svg").as_posix()
    )


def _scaled(rule: str, factor: float) -> str:
    return re.sub(r"\d+", lambda number: str(round(int(number[0]) * factor)), rule)


def palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(theme.card), QColor(theme.page))
    for name, roles in (
        (theme.ink, (role.WindowText, role.Text, role.ButtonText)),
        (theme.card, (role.Base,)),
        (theme.well, (role.AlternateBase,)),
        (theme.accent, (role.Highlight, role.Link, role.Accent)),
        (theme.on_accent, (role.HighlightedText,)),
        (theme.faint, (role.PlaceholderText,)),
    ):
        for each in roles:
            result.setColor(each, QColor(name))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faint))
    return result


@cache
def _glyphs() -> dict[str, str]:
    return tomllib.loads(resource("icons", "glyphs.toml").read_text(encoding="utf-8"))


@cache
def icon(name: str, ink: str, checked_ink: str = "") -> QIcon:
    result = QIcon()
    for state, shade in ((QIcon.State.Off, ink), (QIcon.State.On, checked_ink)):
        if not shade:
            continue
        drawing = (
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24"><g fill="none" stroke="ink" '
            f'stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round">{_glyphs()[name]}</g></svg>'
        )
        picture = QPixmap(72, 72)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            QSvgRenderer(QByteArray(drawing.replace('"ink"', f'"{shade}"').encode())).render(painter)
        result.addPixmap(picture, QIcon.Mode.Normal, state)
    return result
