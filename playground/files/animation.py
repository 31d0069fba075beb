"""Frames of a run as an animated GIF."""

from collections.abc import Sequence
from io import BytesIO

from PIL import Image

from playground.experiment.history import Checkpoint
from playground.experiment.run import Progress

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
    width, height = frames[0].size
    samples = Image.new("RGB", (width, 3 * height))
    for place, frame in enumerate((frames[0], frames[len(frames) // 2], frames[-1])):
        samples.paste(frame, (0, place * height))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [FIRST, *[BETWEEN] * (len(frames) - 2), LAST]
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return file.getvalue()
