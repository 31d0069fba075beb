"""Where the lessons, datasets and icons are."""

from pathlib import Path


def resource(*parts: str) -> Path:
    package = Path(__file__).resolve().parent.parent
    # A wheel carries the folder inside the package; a checkout has it beside the package.
    folder = package / "resources"
    return (folder if folder.is_dir() else package.parent / "resources").joinpath(*parts)
