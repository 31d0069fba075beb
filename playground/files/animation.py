"""Frames of a run as an animated GIF."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from playground.network.training.history import Checkpoint
from playground.network.training.run import Progress

MOST_FRAMES = 80
# Milliseconds for the first frame, those between, and the last.
FIRST, BETWEEN, LAST = 700, 100, 2500


def chosen_moments(progress: Progress) -> list[Checkpoint]:
    """From the start of the run to where it stands. Like the history, they crowd where learning is fast."""
    now = progress.checkpoint
    moments = [*(moment for moment in progress.history.moments if moment.epoch < now.epoch), now]
    if len(moments) <= MOST_FRAMES:
        return moments
    return [moments[round(k * (len(moments) - 1) / (MOST_FRAMES - 1))] for k in range(MOST_FRAMES)]


def gif(frames: Sequence[Image.Image]) -> bytes:
    """One palette serves every frame, so that colours do not flicker."""
    palette = _palette([frames[round(k * (len(frames) - 1) / 5)] for k in range(6)])
    indexed = [frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames]
    # Pillow matches colours roughly, which would turn a white page grey.
    colours = np.array(palette.getpalette()).reshape(-1, 3)
    colours[np.asarray(indexed[0])[0, 0]] = np.asarray(frames[0])[0, 0]
    for frame in indexed:
        frame.putpalette(colours.ravel().tolist())
    durations = [FIRST, *[BETWEEN] * (len(frames) - 2), LAST]
    file = BytesIO()
    indexed[0].save(
        file, "GIF", save_all=True, append_images=indexed[1:], duration=durations, loop=0, optimize=False
    )
    return file.getvalue()


def _palette(frames: Sequence[Image.Image]) -> Image.Image:
    """Common colours keep the shading smooth, and outlying ones keep small marks in their own colour."""
    samples = Image.fromarray(np.vstack([np.asarray(frame)[::2, ::2] for frame in frames]))
    common = samples.quantize(160, Image.Quantize.MEDIANCUT).getpalette() or []
    outlying = samples.quantize(96, Image.Quantize.MAXCOVERAGE).getpalette() or []
    palette = Image.new("P", (1, 1))
    palette.putpalette(common + outlying)
    return palette
