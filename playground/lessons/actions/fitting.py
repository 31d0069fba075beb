"""What a lesson can do in the regression and approximation labs."""

from playground.core.errors import InputError
from playground.labs.approximation import edits as approximating
from playground.labs.approximation.trainable import made_trainable
from playground.labs.regression import edits as fitting
from playground.lessons.actions.action import Action
from playground.lessons.actions.network import progress_of
from playground.session import edits
from playground.session.document import Document


def _pin(document: Document, _: bool) -> Document:
    sheet = document.sheet
    if document.lab == "regression":
        return fitting.with_fit_pinned(document, fitting.fit_of(document))
    return edits.pinned(document, sheet.network, progress_of(document))


def _example(document: Document, name: str) -> Document:
    if name not in approximating.EXAMPLES:
        raise InputError(f"The examples are {', '.join(approximating.EXAMPLES)}.")
    return approximating.with_example(document, name)


def _strike(document: Document, numbers: list[int]) -> Document:
    if not all(1 <= number <= len(document.data) for number in numbers):
        raise InputError(f"The points are counted from 1 to {len(document.data):,}.")
    return fitting.with_struck(document, (document.data.ids[number - 1] for number in numbers))


ACTIONS: dict[str, Action] = {
    "pin": Action(bool, _pin),
    "strike": Action(list[int], _strike),
    "example": Action(str, _example),
    "trainable": Action(bool, lambda document, _: made_trainable(document)),
    "neuron": Action(bool, lambda document, _: fitting.with_neuron(document, fitting.fit_of(document))),
}
