"""Reading and preparing pictures."""

import numpy as np
import pytest
from PIL import Image, ImageDraw
from scipy import ndimage
from sklearn.datasets import load_digits

import playground
from playground.core import limits
from playground.data.images import sets
from playground.data.images.preparing import drawn, prepared
from playground.data.images.reading import read_folder, read_pictures
from playground.data.raster import Raster
from tests.images.drawing import DIGITS


def page(strokes, mode="RGB", paper="white", ink="black", size=120, width=8):
    picture = Image.new(mode, (400, 300), paper)
    for stroke in strokes:
        ImageDraw.Draw(picture).line(
            [(250 + size * x, 20 + size * y) for x, y in stroke], ink, width, "curve"
        )
    return picture


def test_the_shipped_digits_are_mnists_test_set():
    data = sets.shipped("digits")
    assert np.bincount(data.labels).tolist() == [980, 1135, 1032, 1010, 982, 892, 958, 1028, 974, 1009]
    assert data.labels[:5].tolist() == [7, 2, 1, 0, 4]
    pair = sets.shipped("digits-3-8")
    assert len(pair) == 1010 + 974
    np.testing.assert_array_equal(np.array([3, 8])[pair.labels], data.labels[pair.ids])


@pytest.mark.parametrize("strokes", DIGITS)
def test_a_drawing_is_fitted_into_the_box_and_centred_by_its_mass(strokes):
    levels = prepared(drawn([np.array(stroke) * 0.6 for stroke in strokes]), Raster())
    assert max(levels.any(axis=0).sum(), levels.any(axis=1).sum()) == 20
    np.testing.assert_allclose(ndimage.center_of_mass(levels), 14, atol=0.51)


def card(strokes):
    picture = Image.new("RGBA", (500, 400))
    picture.paste(page(strokes), (50, 50))
    return picture


LOOKS = {
    "dark on white.jpg": page,
    "fine pen.png": lambda s: page(s, size=140, width=1),
    "tiny.png": lambda s: page(s, size=22, width=2),
    "light on dark.bmp": lambda s: page(s, paper="#123", ink="yellow"),
    "red on green.png": lambda s: page(s, paper=(0, 130, 0), ink="red"),
    "black on clear.png": lambda s: page(s, "RGBA", (0, 0, 0, 0), "black"),
    "white on clear.webp": lambda s: page(s, "RGBA", (255, 255, 255, 0), "white"),
    "card on clear.png": card,
    "palette.gif": page,
    "one bit.png": lambda s: page(s, "1", 1, 0),
    "sixteen bits.png": lambda s: Image.fromarray(np.asarray(page(s, "L"), np.uint16) * 200 + 3000),
    "large.png": lambda s: page(s).resize((2400, 1800)),
}


@pytest.mark.parametrize("look", LOOKS)
def test_digits_are_read_whatever_they_look_like(trained, tmp_path, look):
    paths = [tmp_path / f"{digit} {look}" for digit in range(10)]
    for strokes, path in zip(DIGITS, paths, strict=True):
        LOOKS[look](strokes).save(path)
    assert trained.predict(paths).argmax(axis=1).tolist() == list(range(10))


def test_a_photograph_is_turned_by_its_tag(tmp_path):
    upright, exif = page(DIGITS[7]), Image.Exif()
    exif[0x0112] = 6
    upright.save(tmp_path / "a.png")
    upright.rotate(90, expand=True).save(tmp_path / "b.png", exif=exif)
    x, _ = read_pictures([tmp_path / "a.png", tmp_path / "b.png"], Raster())
    np.testing.assert_array_equal(*x)


def test_a_folder_counts_and_names_what_it_cannot_read(tmp_path, monkeypatch):
    for name, digit in (("10", 0), ("2", 2)):
        (tmp_path / name).mkdir()
        page(DIGITS[digit]).save(tmp_path / name / "good.png")
    (tmp_path / "2" / "cut.png").write_bytes((tmp_path / "2" / "good.png").read_bytes()[:200])
    (tmp_path / "2" / ".DS_Store").write_text("")
    page([]).save(tmp_path / "10" / "blank.png")
    data, skipped, (note,) = read_folder(tmp_path)
    assert (data.classes, data.labels.tolist(), skipped) == (("2", "10"), [1, 0], 2)
    assert "2 pictures" in note and "cut.png" in note and "blank.png: It is blank" in note
    with pytest.raises(playground.InputError, match="subfolder of pictures for each class"):
        read_folder(tmp_path / "2")
    monkeypatch.setattr(limits, "PICTURE_PIXELS", 1000)
    with pytest.raises(playground.InputError, match="120,000 pixels in it; the limit is 1,000"):
        read_folder(tmp_path)
    monkeypatch.setattr(limits, "PICTURES", 3)
    with pytest.raises(playground.InputError, match="limit of 3 pictures"):
        read_folder(tmp_path)


@pytest.mark.parametrize("flipped", [False, True])
def test_pixels_keep_their_own_units(flipped):
    found = load_digits()
    pictures = 16 - found.images if flipped else found.images
    result = playground.train(pictures, found.target, classify=True, epochs=20)
    assert result.data.raster == Raster(8, 8, *((16, 0) if flipped else (0, 16)), box=8)
    assert result.test_score > 0.96
    np.testing.assert_array_equal(result.predict(pictures[:3]), result.predict(pictures[:3].reshape(3, 64)))
    with pytest.raises(playground.InputError, match="81 pixels, but there are 64"):
        playground.train(found.data, found.target, image="9x9")
