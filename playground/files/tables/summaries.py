"""Totals, subtotals and means, which are not points."""

import re

import numpy as np

from playground.data.dataset import Array
from playground.files.tables.table import MOST_LABELS, Column

_TOTALS = ("total", "sum", "gesamt", "somme", "合计", "合計", "小计", "小計", "итого")
_MEANS = ("mean", "average", "avg", "mittelwert", "moyenne", "median")
_TOTAL = rf"(?:(?:grand|sub|sous|zwischen|ins) ?-?)?(?:{'|'.join(_TOTALS)})(?:s|e|me)?"
_SUMMARY = re.compile(rf"\b(?:({_TOTAL})|{'|'.join(_MEANS)})\b\W*")
# Max and Sd are names too, so these count only where the arithmetic bears them out.
_STATISTIC = re.compile(
    r"(?i)\b(m(in|ax)(imum)?|n|count|range|var(iance)?|s\.?[de]m?|std|(st\w*\W*)(dev|err)\w*)\b"
)
_FOOT = 12
# The first few of `_statistics` are values that a point may well have.
_ORDINARY = 5
_PLACES = {"min": 0, "max": 1, "n": 4, "count": 4}


def summary_rows(columns: list[Column]) -> list[int]:
    """A word alone is enough where it can mean nothing else. Elsewhere the arithmetic must bear it out."""
    values = [column.values for column in columns if column.kind == "number"]
    rows = len(columns[0].values)
    sure: set[int] = set()
    groups: list[tuple[list[int], bool]] = []
    for column in columns:
        for label, places in _labelled(column).items():
            word = _SUMMARY.fullmatch(label)
            # Among classes, "Average" is one more.
            at_foot = places[0] >= max(rows - _FOOT, 2) and 2 * len(column.labels) > min(rows, MOST_LABELS)
            alone = len(places) == 1 and word and (word[1] or at_foot)
            if alone or (word and (column.kind != "text" or label.startswith(("sub", "sous", "zwischen")))):
                sure.update(places)
            elif 2 * len(places) <= rows:
                groups.append((places, any(total in label for total in _TOTALS)))
    sure |= _foot(columns, sure)
    first = columns[0]
    unlabelled = np.flatnonzero(np.isnan(first.values)).tolist() if first.kind != "empty" else []
    if values and (groups or 0 < 3 * len(unlabelled) <= rows):
        labelled = sure.union(*(places for places, _ in groups))
        followers = _followers(columns, labelled)
        marked = np.array(
            sorted(labelled.union(followers, unlabelled if 3 * len(unlabelled) <= rows else ()))
        )
        sums, means = _borne_out(values, marked)
        for places, is_total in groups:
            at = marked.searchsorted(places)
            if 2 * np.sum((means[at] == 1) | (is_total & (sums[at] >= 0.5))) > len(places):
                sure.update(places)
        for row, summary in followers.items():
            start = marked[marked < summary].max(initial=-1) + 1
            own = np.array([[column[row] for column in values]])
            if summary in sure and _agreement([column[start:summary] for column in values], own).any():
                sure.add(row)
        # Among many gaps, a few rows are sums by chance.
        bare = set(marked[sums == 1].tolist()).intersection(unlabelled) - sure
        if 2 * len(bare) > len(set(unlabelled) - sure):
            sure.update(bare)
    return sorted(sure | _grand_total(columns, sure))


def _foot(columns: list[Column], sure: set[int]) -> set[int]:
    """The last rows, if each is one statistic of the rows above them."""
    rows = len(columns[0].values)
    top = max(rows - _FOOT, 3)
    numeric = [column.values for column in columns if column.kind == "number"][:20]
    texts = [column for column in columns if column.kind == "text"]
    if not numeric or top >= rows:
        return set()
    labels = [" ".join(cells) for cells in zip(*(c.cells(top) for c in texts or columns[:1]), strict=True)]
    named = sure | {
        row
        for row, label in enumerate(labels, top)
        if _STATISTIC.search(label) or _SUMMARY.search(label.lower())
    }
    own = np.array([values[top:] for values in numeric]).T
    filled = np.isfinite(own).sum(axis=1)
    # A label that could be a name stands for its own statistic alone.
    meant, every = np.array([_PLACES.get(label.lower(), -1) for label in labels]), np.arange(12)[:, None]
    plain = np.ones(rows, bool)
    plain[list(sure)] = False
    for start in range(top, rows):
        if start not in named and (rows > 10_000 or not texts):
            continue
        agree = _agreement([values[:start][plain[:start]] for values in numeric], own)
        agree &= (meant < 0) | (meant == every)
        telling = agree[_ORDINARY:].any(axis=0) & ~agree[:_ORDINARY].any(axis=0) & (filled > 1)
        block = range(start, rows)
        borne = {row for row in block if agree[:, row - top].any() or row in sure}
        # Labels that are not known here take two statistics that no point would equal by chance.
        kinds = {agree[:, row - top].argmax() for row in block if telling[row - top]}
        opens = start in named or (telling[start - top] and (len(kinds) > 1 or borne & named))
        whole = all(row in borne or row in named or not filled[row - top] for row in block)
        # A pupil called Max can tie with the best in one column, but has no other summary beside him.
        beyond_chance = len(block) > 1 or filled[start - top] > 1 or agree[_ORDINARY:, start - top].any()
        if start in borne and opens and whole and beyond_chance:
            return borne | (named.intersection(block) if len(borne) > 1 or start in sure else set())
    return set()


def _followers(columns: list[Column], summaries: set[int]) -> dict[int, int]:
    """Rows such as "SD" that come straight after a summary, each with that summary's row."""
    found: dict[int, int] = {}
    for column in columns if summaries else ():
        codes = [k for k, label in enumerate(column.labels) if _STATISTIC.fullmatch(label.rstrip(".:"))]
        for row in np.flatnonzero(np.isin(column.values, codes))[:MOST_LABELS].tolist():
            if row - 1 in found or row - 1 in summaries:
                found[row] = found.get(row - 1, row - 1)
    return found


@np.errstate(all="ignore")
def _agreement(columns: list[Array], rows: Array) -> Array:
    """For each statistic of the columns, and each row, whether they agree to the digits that it shows."""
    digits = np.array([[len(repr(value).partition(".")[2]) for value in row] for row in rows.tolist()])
    found, filled = np.array([*map(_statistics, columns)]).T, np.isfinite(rows)
    near = abs(found[:, None] - rows) <= 0.5001 * 10.0**-digits + 1e-9 * abs(rows)
    return np.asarray(near.all(axis=2, where=filled) & filled.any(axis=1))


def _statistics(values: Array) -> list[float]:
    values = values[np.isfinite(values)]
    if (n := len(values)) < 2:
        return [np.nan] * 12
    low, high, variances = values.min(), values.max(), np.array([values.var(), values.var(ddof=1)])
    ordinary = [low, high, np.median(values), high - low, n]
    return [*ordinary, values.mean(), values.sum(), *variances, *np.sqrt([*variances, variances[1] / n])]


def _labelled(column: Column) -> dict[str, list[int]]:
    """The rows of each label that holds a word such as "total"."""
    found: dict[str, list[int]] = {}
    if column.kind != "text" and not np.isnan(column.values).any():
        return found
    start = 0
    for block in map(str.lower, column.blocks):
        if any(word in block for word in _TOTALS + _MEANS):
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


@np.errstate(all="ignore")
def _grand_total(columns: list[Column], sure: set[int]) -> set[int]:
    """A row that is the sum of all the others: the last, or any that has a label, such as "England"."""
    rows = np.delete(np.arange(len(columns[0].values)), list(sure))
    numeric = [column.values[rows] for column in columns if column.kind == "number"][:20]
    if len(rows) < 5 or not numeric:
        return set()
    labelled = any(column.kind == "text" for column in columns)
    # Published parts are rounded. Rates and years do not add up, so half of the columns are enough.
    slack = 1e-3 if labelled else 1e-12
    sums = np.array([(abs(np.nansum(v) / v - 2) < slack) & (np.count_nonzero(v) > 3) for v in numeric])
    at = int(sums.sum(axis=0).argmax())
    shares = [values / values[at] for values, is_sum in zip(numeric, sums[:, at], strict=True) if is_sum]
    filled = sum(np.isfinite(values[at]) for values in numeric)
    if not shares or len(shares) < filled / (1 + labelled):
        return set()
    # In 0, 1, 2, 3, 6 and its multiples, the sum is a coincidence.
    telling = not np.allclose(shares, shares[0], equal_nan=True)
    blank, last = not columns[0].cell(rows[at]), at == len(rows) - 1
    found = (telling and (labelled or last or blank)) or (blank and last and len(shares) == filled)
    return {int(rows[at])} if found else set()
