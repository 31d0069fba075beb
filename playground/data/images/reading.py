"""Picture files, and folders with a subfolder of them for each class."""

import os
import re
import warnings
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps

from playground.core import limits
from playground.core.errors import InputError, cause
from playground.core.numbers import counted
from playground.data.arrays import from_arrays, inputs_like
from playground.data.dataset import Array, Dataset
from playground.data.images import sets
from playground.data.images.preparing import ink_of, prepared
from playground.data.raster import Raster

FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pgm", ".ppm", ".pbm")
# Larger pictures shrink to this side first, which still leaves a small figure enough pixels.
_SIDE = 1024
_MOST_NAMED = 10


class Found(NamedTuple):
    data: Dataset
    rows_skipped: int = 0
    notes: tuple[str, ...] = ()


def read_ink(path: str | Path) -> Array:
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as file:
            limits.require_at_most(file.width * file.height, limits.PICTURE_PIXELS, "pixels in it")
            file.draft(None, (_SIDE, _SIDE))
            return _ink(ImageOps.exif_transpose(file))
    except Image.DecompressionBombError:
        raise InputError(f"It has more pixels than the limit of {limits.PICTURE_PIXELS:,}.") from None
    except InputError:
        raise
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        why = cause(error, path) if isinstance(error, OSError) and error.strerror else ""
        raise InputError(f"{why[:1].upper() + why[1:] or 'It is damaged, or no picture'}.") from None


def _ink(picture: Image.Image) -> Array:
    if picture.has_transparency_data or picture.mode in ("1", "P"):
        picture = picture.convert("RGBA")
    if max(picture.size) > _SIDE:
        picture = picture.convert("F") if picture.mode.startswith("I") else picture
        picture = picture.reduce(-(-max(picture.size) // _SIDE))
    return ink_of(picture)


def read_pictures(paths: Sequence[str | Path], raster: Raster) -> tuple[Array, dict[int, str]]:
    """A row of inputs for each file. Those that cannot be used are NaN, and have a reason by their place."""
    limits.require_at_most(len(paths), limits.PICTURES, "pictures")
    x, faults = np.full((len(paths), raster.width * raster.height), np.nan, np.float32), {}
    for place, path in enumerate(paths):
        try:
            if not (ink := read_ink(path)).any():
                raise InputError("It is blank.")
            x[place] = raster.inputs(prepared(ink, raster))
        except InputError as error:
            faults[place] = str(error)
    return x, faults


def unread(names: Sequence[object], faults: dict[int, str]) -> str:
    named = [f"{names[place]}: {reason}" for place, reason in islice(faults.items(), _MOST_NAMED)]
    more = [f"And {len(faults) - _MOST_NAMED:,} more."] * (len(faults) > _MOST_NAMED)
    return " ".join([f"{counted(len(faults), 'picture')} could not be read.", *named, *more])


def _files(folder: Path) -> Iterator[Path]:
    for place, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if _is_shown(name)]
        paths = (Path(place, name) for name in names if _is_shown(name))
        yield from (path for path in paths if path.is_file())


def _is_shown(name: str) -> bool:
    return not name.startswith((".", "__MACOSX")) and name.lower() not in ("thumbs.db", "desktop.ini")


def _natural(path: Path) -> list[Any]:
    """So that 2 comes before 10."""
    return [int(part) if k % 2 else part for k, part in enumerate(re.split(r"(\d+)", path.name))]


def _text(name: object) -> str:
    """A file's name may not be Unicode."""
    return str(name).encode(errors="replace").decode()


def files_in(names: Sequence[str]) -> list[str]:
    """These files, with each folder replaced by those in it and in its subfolders."""
    files: list[str] = []
    for name in names:
        if not Path(name).is_dir():
            files.append(name)
        elif inner := list(islice(_files(Path(name)), limits.PICTURES + 1)):
            files += map(str, sorted(inner, key=lambda path: (path.parent, _natural(path))))
        else:
            raise InputError(f"{_text(name)} holds no pictures.")
    return files


def read_folder(folder: str | Path) -> Found:
    folder = Path(folder)
    try:
        inner = sorted((p for p in folder.iterdir() if p.is_dir() and _is_shown(p.name)), key=_natural)
    except OSError as error:
        raise InputError(f"{folder} could not be read: {error.strerror}.") from None
    inner = [each for each in inner if next(_files(each), None)]
    limits.require_at_most(len(inner), limits.CLASSES, "classes")
    pairs = ((path, each) for each in inner for path in _files(each))
    files = sorted(islice(pairs, limits.PICTURES + 1))
    if len(files) > limits.PICTURES:
        raise InputError(f"{folder} holds more files than the limit of {limits.PICTURES:,} pictures.")
    x, faults = read_pictures([path for path, _ in files], Raster())
    notes = (unread([_text(path.relative_to(folder)) for path, _ in files], faults),) if faults else ()
    owners = [owner for place, (_, owner) in enumerate(files) if place not in faults]
    classes = sorted(set(owners), key=_natural)
    if len(classes) < 2:
        need = f"{folder} needs a subfolder of pictures for each class, and at least two classes."
        raise InputError(" ".join([need, *notes]))
    pixels = np.delete(x, list(faults), axis=0).round().astype(np.uint8)
    labels, names = np.array([*map(classes.index, owners)]), tuple(_text(each.name) for each in classes)
    source = f"From the folder {_text(folder.resolve().name)}."
    return Found(sets.of_bytes(pixels, labels, names, source), len(faults), notes)


def given(x: Any, y: Any, dataset: str | None, image: Any) -> Found:
    """What a Python caller passes: a shipped set, a folder, a stack of pictures, or rows of pixels."""
    if dataset is not None or isinstance(x, str | Path):
        if y is not None or image is not None or (dataset is not None and x is not None):
            raise InputError("A folder or a shipped dataset has its own pictures and labels. Give it alone.")
        return read_folder(x) if dataset is None else Found(sets.shipped(dataset))
    if x is None or y is None:
        raise InputError('Give x and y, a folder of pictures, or dataset="digits".')
    if getattr(x, "ndim", 0) == 3:
        x, image = np.reshape(x, (len(x), x.shape[1] * x.shape[2])), image or x.shape[:0:-1]
    data, skipped = from_arrays(x, y, True)
    return Found(sets.of_table(data, image), skipped)


def pictures_like(data: Dataset, raster: Raster, x: Any) -> Array:
    """Files are prepared as drawings are. Pixels are taken as they come, in rows or as pictures."""
    paths = [x] if isinstance(x, str | Path) else x
    if isinstance(paths, list | tuple) and paths and all(isinstance(each, str | Path) for each in paths):
        paths = files_in([*map(str, paths)])
        rows, faults = read_pictures(paths, raster)
        if faults:
            raise InputError(unread(paths, faults))
        return rows
    if getattr(x, "shape", ())[-2:] == raster.shape:
        x = np.reshape(x, (-1, data.inputs))
    return inputs_like(data, x)
