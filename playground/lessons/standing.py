"""How a student stands in a step: the distance to its goal, its question, and what it says at the end."""

from typing import NamedTuple

from playground.core.numbers import counted
from playground.lessons.answers import Attempt
from playground.lessons.conditions import Gauge, gauge
from playground.lessons.judging import epochs_trained, first_met, meets
from playground.lessons.library import Step
from playground.lessons.locks import broken
from playground.lessons.measures.settings import TITLES, worded
from playground.lessons.measures.state import State
from playground.lessons.playing import Opening, filled, solved
from playground.lessons.questions import answer_state, model_answer, objection
from playground.session.document import Document
from playground.session.phrases import shape_words


class Standing(NamedTuple):
    attempt: Attempt
    # The state that was judged.
    document: Document
    gauges: tuple[Gauge, ...] = ()
    # The title of a lock that does not hold.
    breach: str = ""
    # Once the goal is met: the question and then its choices.
    asked: tuple[str, ...] = ()
    # Once all is done: the step's last words, and the epoch that they are about.
    success: str | None = None
    epoch: int = 0
    # The question's own.
    hint: str = ""


def is_done(step: Step, attempt: Attempt) -> bool:
    return bool(attempt.answered if step.ask else attempt.met)


def _blew_up(then: Document, now: Document) -> bool:
    """With nothing changed since. To try a wild rate afterwards costs no tick."""
    start = now.sheet.start
    unchanged = then.data is now.data and then.sheet.network == now.sheet.network
    return bool(unchanged and start and start.status == "diverged")


def standing(opened: Opening, attempt: Attempt, document: Document, before: Document) -> Standing:
    """A goal stays met. Its numbers follow edits, but not further training."""
    step, met, state = opened.step, attempt.met, State(document)
    if met is None or met.sheet.run != document.sheet.run:
        met = (meets(opened, state, in_time=False) and first_met(opened, document, before)) or met
    elif _blew_up(attempt.answered or met, document) and not meets(opened, state):
        # What a run passed on its way to blowing up is no achievement.
        met, attempt = None, attempt._replace(met=None, answered=None)
    elif met != document and epochs_trained(met) == epochs_trained(document) and meets(opened, state):
        met = document
    if met is None:
        gauges = tuple(gauge(condition, state) for condition in step.goal)
        return Standing(attempt, document, gauges, broken(step.locks, opened.document, document))
    if not step.goal:
        # Nothing was waited for, so the question is about the screen as it is.
        met = attempt.answered or (document if meets(opened, state) else met)
    attempt = attempt if met == attempt.met else attempt._replace(met=met)
    state = state if met is document else State(met)
    texts = (step.ask.question, *(choice.text for choice in step.ask.choice)) if step.ask else ()
    asked = tuple(filled(text, state) for text in texts)
    if not is_done(step, attempt):
        return Standing(attempt, document, asked=asked, hint=filled(step.ask.hint, state) if step.ask else "")
    end = attempt.answered or met
    trained = bool(step.goal) and epochs_trained(met) != epochs_trained(opened.document)
    success = filled(step.success, answer_state(opened, state if end == met else State(end)))
    return Standing(attempt, document, asked=asked, success=success, epoch=epochs_trained(end) * trained)


def answered(opened: Opening, attempt: Attempt, document: Document, answer: str) -> tuple[Attempt, str]:
    """With what is wrong. It may be right of the moment that met the goal, or of the screen if that does."""
    ask, attempt = opened.step.ask, attempt._replace(answer=answer)
    assert ask is not None and attempt.met is not None
    states = [
        State(each)
        for each in (attempt.met, document)
        if not broken(opened.step.locks, opened.document, each)
    ]
    objections = [objection(ask, answer, answer_state(opened, each)) for each in states]
    if not objections:
        return attempt, "What the step locks has been changed. Restart the step."
    for each, objected in zip(states, objections, strict=True):
        if not objected and meets(opened, each, in_time=False):
            return attempt._replace(answered=each.document), ""
    if "" in objections:
        return attempt, "That is what the screen shows, but the goal is no longer met. Meet it again first."
    return attempt._replace(misses=attempt.misses + 1), objections[-1]


def shown_answer(opened: Opening, attempt: Attempt, document: Document) -> tuple[Attempt, str]:
    ask = opened.step.ask
    assert ask is not None and attempt.met is not None
    now, met = State(document), State(attempt.met)
    latest = now if meets(opened, now, in_time=False) else met
    answer = model_answer(ask, answer_state(opened, latest)) or model_answer(ask, met)
    return answered(opened, attempt._replace(shown=True), document, answer)


def trains(opened: Opening) -> bool:
    """Whether the step's solution ends in training."""
    if opened.step.solved and not opened.step.solution:
        return epochs_trained(solved(opened)) not in (0, epochs_trained(opened.document))
    return [*opened.step.solution][-1:] == ["train"]


def shown_solution(opened: Opening, train: bool = True) -> tuple[Document, str, bool]:
    """Where the solution leads, what it changed, and whether its training is left to be played."""
    start, end = opened.document, solved(opened, train)
    old, new = start.sheet.network, end.sheet.network
    told = []
    if start.data.x_names != end.data.x_names:
        told.append(f"Inputs → {', '.join(end.data.input_columns)}")
    elif broken(["points"], start, end):
        told.append("the pictures" if end.data.raster else "the points")
    if shape_words(old) != shape_words(new):
        told.append(shape_words(new))
    if new.layers and old.activation_titles != new.activation_titles:
        told.append(new.activation_titles)
    changed = (path for path in TITLES if start.get(path) != end.get(path) and not path.startswith("walk"))
    told += [f"{TITLES[path]} → {worded(path, end.get(path))}" for path in changed]
    if epochs_trained(end) > epochs_trained(start) or (
        epochs_trained(end) and old.blueprint != new.blueprint
    ):
        told.append(f"trained to {counted(epochs_trained(end), 'epoch')}")
    return end, "; ".join(told), not train
