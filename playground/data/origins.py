"""Dates are days since an origin. A dataset's source says which, and so a saved project keeps it."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime

from playground.core.errors import InputError
from playground.data.dataset import Dataset

Origins = Mapping[str, datetime]
COUNTS = "counts days since"


def written(when: datetime) -> str:
    return when.isoformat(" ").removesuffix(" 00:00:00")


def counting(origins: Origins) -> list[str]:
    """Sentences for a source, to follow its first."""
    return [f"{name} {COUNTS} {written(origin)}." for name, origin in origins.items()]


def date_origins(data: Dataset, names: Iterable[str] = ()) -> Origins:
    """Of the inputs and targets, unless other columns are named."""
    origins = {}
    for name in names or (*data.x_names, *data.y_names):
        if f". {name} {COUNTS} " not in data.source:
            continue
        if found := re.search(
            rf"\. {re.escape(name)} {COUNTS} ([-\d]+(?: [\d:]+(?:\.\d+)?)?)\.", data.source
        ):
            try:
                origins[name] = datetime.fromisoformat(found[1])
            except ValueError:
                raise InputError(f"{name} counts from '{found[1]}', which is not a date.") from None
    return origins
