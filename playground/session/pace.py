"""How fast a run is shown. Pace never changes its results."""

from math import inf

SINGLE_UPDATES = (1, 5)
_EPOCHS = (1, 3, 10, 30, 100, 300, 1000)
FULL_PACE = len(SINGLE_UPDATES) + len(_EPOCHS)
DEFAULT_PACE = FULL_PACE - 2
PACE_NAMES = (
    *(f"{rate} update{'s' * (rate > 1)}/s" for rate in SINGLE_UPDATES),
    *(f"{rate} epoch{'s' * (rate > 1)}/s" for rate in _EPOCHS),
    "full speed",
)


def updates_per_second(pace: int, epoch: int, batches_per_epoch: int) -> float:
    if pace == FULL_PACE:
        return inf
    if pace < len(SINGLE_UPDATES):
        return min(SINGLE_UPDATES[pace], batches_per_epoch)
    # Most of the learning happens in the first epochs, so those are shown slowly.
    return min(_EPOCHS[pace - len(SINGLE_UPDATES)], 6 + epoch) * batches_per_epoch
