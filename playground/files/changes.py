"""Whether work has changed. Looking at it in another way is no change; training is."""

from playground.session.document import Document, Sheet


def substance(document: Document) -> tuple[object, ...]:
    """Equal for two documents if saving one loses nothing of the other. Points compare by identity."""
    sheets = (document.curve, document.surface, document.classes)
    return (document.approximation, *map(_substance, sheets))


def _substance(sheet: Sheet) -> tuple[object, ...]:
    # Weights that are set by hand begin a new run, so a run and a place in it stand for its weights.
    now = sheet.start.checkpoint if sheet.start else None
    place = (now.epoch, now.position) if now else (0, 0)
    marks = sheet.start.history.marks if sheet.start else ()
    return sheet.data, sheet.network, sheet.regression, sheet.pins, sheet.run, place, marks
