"""Colours and sizes. Widgets read them when built; a new theme builds the window's contents again."""

from dataclasses import dataclass

CLASS_SHAPES = (
    "circle",
    "square",
    "triangle",
    "diamond",
    "wedge",
    "plus",
    "cross",
    "pentagon",
    "star",
    "bar",
)


@dataclass(frozen=True)
class Theme:
    name: str
    page: str
    card: str
    raised: str
    well: str
    line: str
    edge: str
    faint: str
    muted: str
    ink: str
    accent: str
    on_accent: str
    tint: str
    danger: str
    success: str
    # The two ends of the one diverging scale; zero is the colour of the card.
    negative: str
    positive: str
    point: str
    classes: tuple[str, ...]
    zoom: float = 1.0

    def px(self, size: float) -> int:
        return round(size * self.zoom)


LIGHT = Theme(
    name="light",
    page="#f1f2f6",
    card="#ffffff",
    raised="#ffffff",
    well="#f0f1f6",
    line="#e3e5ed",
    edge="#cdd1dd",
    faint="#9aa1b2",
    muted="#586075",
    ink="#1a1f2e",
    accent="#5746d9",
    on_accent="#ffffff",
    tint="#ebe8fd",
    danger="#c42b3c",
    success="#137a4b",
    negative="#e57310",
    positive="#1673c4",
    point="#3c465e",
    # Okabe and Ito's colour-blind-safe hues first; marker shapes tell the rest apart.
    classes=(
        "#0072b2",
        "#e69f00",
        "#009e73",
        "#cc79a7",
        "#d55e00",
        "#56b4e9",
        "#6a4c9c",
        "#999933",
        "#882255",
        "#666f80",
    ),
)
DARK = Theme(
    name="dark",
    page="#0f1118",
    card="#191c27",
    raised="#2e3346",
    well="#222634",
    line="#2a2f3f",
    edge="#3d4459",
    faint="#697187",
    muted="#a3abc0",
    ink="#eceef5",
    accent="#a498ff",
    on_accent="#14112e",
    tint="#2f2c55",
    danger="#ff8591",
    success="#5ad69a",
    negative="#ff9a3d",
    positive="#4aa8ff",
    point="#cdd3e4",
    classes=(
        "#3d9fe0",
        "#f2b02e",
        "#22c194",
        "#e394c0",
        "#f2742b",
        "#9ad8fb",
        "#a385dd",
        "#c2c25a",
        "#d1548f",
        "#a0a8b8",
    ),
)
THEMES = {"light": LIGHT, "dark": DARK}
