"""Totals, subtotals and means, which are not points."""

import re

import numpy as np

from playground.data.dataset import Array
from playground.files.tables.table import Column

_TOTALS = ("total", "sum", "gesamt", "somme", "合计", "合計", "小计", "小計", "итого")
_OTHERS = ("mean", "average", "avg", "mittelwert", "moyenne", "median", "std", "sd", "count", "min", "max")
_TOTAL = rf"(?:(?:grand|sub|sous|zwischen|ins) ?-?)?(?:{'|'.join(_TOTALS)})(?:s|e|me)?"
_SUMMARY = re.compile(rf"\b(?:({_TOTAL})|(?:{'|'.join(_OTHERS)})(?:\.? ?dev)?)\b\W*")
_FOOT = 8


def summary_rows(columns: list[Column]) -> list[int]:
    """A word alone is enough where it can mean nothing else. Elsewhere the arithmetic must bear it out."""
    values = [column.values for column in columns if column.kind == "number"]
    rows = len(columns[0].values)
    sure: set[int] = set()
    groups: list[list[int]] = []
    for column in columns:
        for label, places in _labelled(column).items():
            word = _SUMMARY.fullmatch(label)
            # "Average" can be a class, and Max a name.
            at_foot = places[0] >= max(rows - _FOOT, 2) and label not in ("min", "max", "sd")
            alone = len(places) == 1 and word and (word[1] or at_foot)
            if alone or (word and (column.kind != "text" or label.startswith(("sub", "sous", "zwischen")))):
                sure.update(places)
            elif 2 * len(places) <= rows:
                groups.append(places)
    first = columns[0]
    unlabelled = np.flatnonzero(np.isnan(first.values)).tolist() if first.kind != "empty" else []
    if values and (groups or 0 < 3 * len(unlabelled) <= rows):
        marked = np.array(sorted(sure.union(*groups, unlabelled if 3 * len(unlabelled) <= rows else ())))
        sums, means = _borne_out(values, marked)
        either = set(marked[(sums >= 0.5) | (means == 1)].tolist())
        sure.update(*(places for places in groups if 2 * len(either.intersection(places)) > len(places)))
        # Among many gaps, a few rows are sums by chance.
        bare = set(marked[sums == 1].tolist()).intersection(unlabelled) - sure
        if 2 * len(bare) > len(set(unlabelled) - sure):
            sure.update(bare)
    last = max(set(range(max(rows - _FOOT, 0), rows)) - sure, default=0)
    return sorted(sure | {last} if _is_bare_total(columns, last) else sure)


def _labelled(column: Column) -> dict[str, list[int]]:
    """The rows of each label that holds a word such as "total"."""
    found: dict[str, list[int]] = {}
    if column.kind != "text" and not np.isnan(column.values).any():
        return found
    start = 0
    for block in map(str.lower, column.blocks):
        if any(word in block for word in _TOTALS + _OTHERS):
            cells = block.split("\n")
            labels = {cell for cell in set(cells) if _SUMMARY.search(cell)}
            for row, cell in enumerate(cells if labels else (), start):
                if cell in labels:
                    found.setdefault(cell, []).append(row)
        start += block.count("\n") + 1
    return found


def _borne_out(columns: list[Array], marked: Array) -> tuple[Array, Array]:
    """For each marked row, the shares of its numbers that are sums, and means, of a run of rows beside it."""
    edges = np.concatenate([[0], marked, [len(columns[0])]])
    sums, means, filled = np.zeros((3, len(marked)))
    for values in columns:
        plain = np.isfinite(values)
        plain[marked] = False
        own = values[marked]
        with np.errstate(all="ignore"):
            total, count = (np.append(0, np.cumsum(v))[edges] for v in (np.where(plain, values, 0), plain))
            # The run above, the run below, all above and all.
            total, count = (
                np.array([np.diff(v)[:-1], np.diff(v)[1:], v[1:-1], np.full(len(own), v[-1])])
                for v in (total, count)
            )
            sums += ((count > 1) & np.isclose(total, own, rtol=1e-3, atol=0)).any(0)
            means += ((count > 1) & np.isclose(total / count, own, rtol=5e-3, atol=0)).any(0)
        filled += np.isfinite(own)
    return sums / np.maximum(filled, 1), means / np.maximum(filled, 1)


def _is_bare_total(columns: list[Column], row: int) -> bool:
    """A last row whose every number is the sum of those above."""
    filled = [c.values for c in columns if c.kind == "number" and np.isfinite(c.values[row])]
    if row < 4 or not filled:
        return False
    with np.errstate(all="ignore"):
        if not all(abs(np.nansum(values[:row]) / values[row] - 1) < 1e-12 for values in filled):
            return False
        # In 0, 1, 2, 3, 6 and its multiples, the sum is a coincidence.
        shares = np.array([values[:row] / values[row] for values in filled])
        return not columns[0].cell(row) or not np.allclose(shares, shares[0], equal_nan=True)
