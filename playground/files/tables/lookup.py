"""Finding the cells of a block among a few known spellings, with no string made for a cell."""

import numpy as np

from playground.data.dataset import Array

# Each spelling costs a pass over the block, so past this much text a dictionary is quicker.
_MOST_BYTES = 160


def look_up(block: str, known: dict[str, float]) -> Array | None:
    """The value of each line, or None if a line is not known or there are too many spellings."""
    if not known or len(known) + sum(map(len, known)) > _MOST_BYTES:
        return None
    keys = [f"{cell}\n".encode() for cell in known]
    longest = max(map(len, keys))
    raw = f"\n{block}\n".encode() + bytes(longest + 8)
    starts = np.flatnonzero(np.frombuffer(raw, np.uint8) == ord("\n"))[:-1] + 1
    # The eight bytes from each place on, as one number.
    eights: Array = np.ndarray(len(raw) - 7, "<u8", raw, strides=(1,))
    words = [eights[offset:][starts] for offset in range(0, longest, 8)]
    found = np.zeros(len(starts), np.uint8)
    for number, key in enumerate(keys, 1):
        same = np.ones(len(starts), bool)
        for word, offset in zip(words, range(0, len(key), 8), strict=False):
            part = key[offset : offset + 8]
            same &= (word & (256 ** len(part) - 1)) == int.from_bytes(part, "little")
        found += same * np.uint8(number)
    return np.array(list(known.values())).take(found - 1) if found.all() else None
