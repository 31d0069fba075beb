"""The stated limits. Past one comes a quick refusal that names it."""

from playground.core.errors import InputError

ROWS = 1_000_000
FILE_BYTES = 200_000_000
COLUMNS = 2_000
INPUTS = 1_024
CELLS = 100_000_000
LEVELS = 100
FEATURES = 4_096
TARGETS = 10
CLASSES = 10
HIDDEN_LAYERS = 12
UNITS = 256
RUNS = 256
SWEEP_PARAMETERS = 4_000_000
SWEEP_CELLS = 100_000_000
PICTURES = 70_000
PICTURE_PIXELS = 64_000_000
SHIFT = 4
DEGREE = 20
PIECES = 255
FORMULA_CHARACTERS = 500


def require_at_most(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise InputError(f"There are {count:,} {things}; the limit is {limit:,}.")
