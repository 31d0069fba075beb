"""Edits of a table's columns, with what the user should know of their results."""

from collections.abc import Callable
from typing import Any

from playground.core.numbers import listed
from playground.data.calculating import made_from
from playground.data.dataset import Dataset
from playground.data.kinds import KINDS
from playground.session import edits
from playground.session.document import Document, Sheet
from playground.ui.context import Context


def change_columns(ctx: Context, name: str, change: Callable[..., Document], *arguments: Any) -> bool:
    old = ctx.session.recorded()

    def moving(document: Document) -> Document:
        # A copy left on the old sheet would miss later edits, and could then replace them.
        new = change(document, *arguments)
        return new if new.kind == old.kind else new.holding(edits.first_sheet(old.kind))

    if not ctx.edit(name, moving):
        return False
    new, news = ctx.document, []
    if new.kind != old.kind:
        there, title = old.sheets[new.kind], KINDS[new.kind].title
        own = (there.data.recipe is None and len(there.data)) or there.data.drawn.any() or there.pins
        replaced = " in place of the work that was there. Undo brings that back" * bool(
            own or _is_trained(there)
        )
        news.append(f"The table has moved to {title}{replaced}.")
    if new.sheet.run != old.sheet.run and (left := _left_behind(old.sheet, new.sheet)):
        news.append(f"Leaving the old columns discarded {left}. Undo brings that work back.")
        ctx.say("")
    if sum(bool(pin.inputs) for pin in new.sheet.pins) > sum(bool(pin.inputs) for pin in old.sheet.pins):
        news.append("Pins keep their own inputs, and are scored in Compare.")
    before = _in_use(old)
    cautions = [text for each in _in_use(new) if each not in before for text in _cautions(new.data, each)]
    ctx.say(" ".join(filter(None, [*news, *cautions[:3], ctx.message])))
    return True


def _is_trained(sheet: Sheet) -> bool:
    return sheet.start is not None and sheet.start.checkpoint.epoch > 0


def _left_behind(sheet: Sheet, new: Sheet) -> str:
    old, now = sheet.regression, new.regression
    lost = {
        "the pinned results": len(new.pins) < len(sheet.pins),
        "the trained network": _is_trained(sheet),
        "the varied runs": sheet.sweep,
        "the uncertainties": old.sigma and not now.sigma,
        "the given Y": old.ceiling and not now.ceiling,
        "the fitted range": old.x_range and not now.x_range,
        "predictions under Ask": len(now.at) < len(old.at),
        "quantities under Ask": len(now.derive) < len(old.derive),
        "readings under Find": len(now.x_for) < len(old.x_for),
    }
    work = [name for name, gone in lost.items() if gone]
    return listed(work) if work else ""


def _in_use(document: Document) -> dict[str, None]:
    """The chosen columns, and those that they are calculated from."""
    data = document.data
    names = [*data.y_names, *data.input_columns, document.sheet.regression.sigma]
    for name in reversed(data.table.formulas):
        names += made_from(data, name) if name in names else ()
    return dict.fromkeys(name for name in names if name in data.table.named)


def _cautions(data: Dataset, name: str) -> list[str]:
    """What the preview says of a column that is ticked there."""
    own = data.column(name)
    # The table reader is slow to load, and the first screen has no table.
    from playground.files.tables import gaps
    from playground.files.tables.draft import without_options

    code = None if own.levels or own.formula else gaps.suspect(own.values)
    return [without_options(text) for text in (code and gaps.warning(name, code), own.note) if text]
