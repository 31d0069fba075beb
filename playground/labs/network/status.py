"""The network lab's sentence for the status line."""

from dataclasses import replace

import numpy as np

from playground.core.numbers import counted, listed, percent, short
from playground.labs.network.portraits import Portraits
from playground.network.settings import NetworkSettings
from playground.network.training.restraint import choice_sentence
from playground.network.training.run import Progress
from playground.session.document import Document
from playground.session.phrases import untried
from playground.session.sweeps import Runs
from playground.session.validator import Ranking, why_unranked
from playground.session.variation import run_name, size_note

CHOOSING = "Choosing how much to restrain the network, by trying it on rows that it is not fitted to…"
CHANGED = "This run was changed on its way, so validation cannot repeat it. Hold out test points to score it."
TOO_LONG = "This run is too long for validation to repeat. Go back on the timeline, or hold out test points."
_CAUSES = {
    "converged": "the loss has stopped falling",
    "finished": "that is the epoch set under Start and stop",
    "reached_target": "the loss has reached its target",
}
_MODES = {
    "steps": "← and → walk through the pass. Click a point to follow it, or a unit or weight to inspect it.",
    "activations": "Point at either chart to read f and f′ there. This network's activations are in bold.",
    "collapse": "Linear layers add parameters but no new shapes. Press Play: the two networks stay equal.",
}


def sentence(
    document: Document,
    progress: Progress,
    playing: bool,
    shown: Portraits | None,
    verdict: str,
    movable: bool,
) -> str:
    now, settings = progress.checkpoint, document.sheet.network
    if progress.message:
        return progress.message
    if not playing and document.view.mode in _MODES:
        return _MODES[document.view.mode]
    if progress.status == "converged" and playing:
        return "Converged." + " Drag a point, and the network follows." * movable
    if verdict and progress.batch is None and now.epoch >= progress.history.epochs.max(initial=0):
        return verdict
    if document.sheet.is_restrained and not playing and (progress.status == "finished" or not now.epoch):
        return f"{choice_sentence(settings)} Play trains {'on, past that stop' if now.epoch else 'it'}."
    if progress.status in _CAUSES:
        return f"Stopped at epoch {now.epoch:,}: {_CAUSES[progress.status]}."
    if progress.batch is not None:
        return f"That update used the mean gradient of the {counted(len(progress.batch), 'ringed point')}."
    if now.epoch < progress.history.epochs.max(initial=0):
        return _back(progress, settings)
    points = document.data.training_count
    if playing and settings.optimizer == "lm":
        text = f"Training: each step solves the damped normal equations for {counted(points, 'point')}."
    elif playing:
        batch = counted(min(settings.batch_size, points), "point")
        text = f"Training: each update follows the mean gradient of {batch}. The loss shown is E/N."
    elif now.epoch:
        text = "Paused. Drag the timeline to look back, or hover over a unit to see what it does."
    else:
        text = f"Press Play or Space to train the network's {now.network.parameters:,} weights and biases."
    sick = np.concatenate(shown.ailments).tolist() if shown else []
    notes = [counted(sick.count(kind), f"{kind} unit") for kind in ("dead", "saturated") if kind in sick]
    return f"{text} Red dots mark {' and '.join(notes)}." if notes else text


def _back(progress: Progress, settings: NetworkSettings) -> str:
    """The weights go back, and the settings do not."""
    now, later = progress.checkpoint, untried(settings, progress)
    then = next((each for each in progress.history.moments if each.epoch == now.epoch), now)
    text = f"Back at epoch {now.epoch:,}"
    if set(then.network.off) != set(now.network.off):
        text += ", but with units switched on and off as they now are, so the loss is off the curve"
    using = f" with {listed(later)}" if later else ""
    return f"{text}. Play trains on from here{using}, as a step that can be undone."


def caveat(document: Document) -> str:
    """Points that are left out, and uncertainties, belong to the regression."""
    fit = document.sheet.regression
    if fit.struck or fit.x_range:
        return " A network also learns from the points that the regression leaves out."
    return " A network takes no account of the uncertainties." * bool(fit.sigma)


def picture_sentence(document: Document, progress: Progress, playing: bool, verdict: str) -> str:
    now = progress.checkpoint
    if progress.status != "ready" or now.epoch < progress.history.epochs.max(initial=0):
        return sentence(
            document,
            replace(progress, message=progress.message * (progress.status != "ready")),
            playing,
            None,
            verdict,
            movable=False,
        )
    if verdict:
        return verdict
    if playing:
        return "Training. Draw on the pad meanwhile."
    if now.epoch or now.position:
        return "Draw on the pad, or click a picture in the gallery. Hover over a tile to see it larger."
    return f"Press Play or Space to train the network's {now.network.parameters:,} weights and biases."


def sweep_sentence(
    runs: Runs, playing: bool, ranking: Ranking | None, pointed: int | None, held: str = "test"
) -> str:
    if runs.status == "empty":
        return runs.refusal or "There are no training points to learn from."
    if pointed is not None and pointed < len(runs.each):
        own, name = runs.each[pointed], f"{run_name(runs, pointed)} ({size_note(runs, pointed)})"
        if runs.failed(pointed):
            return f"{name}: {own.message}"
        test = f", {held} {short(own.checkpoint.test_loss, 3)}" * (own.checkpoint.test_loss is not None)
        return f"{name}: train loss {short(own.checkpoint.train_loss, 3)}{test}. Click to go on with it."
    count, lost = counted(len(runs.each), "run"), sum(each.status == "diverged" for each in runs.each)
    note, reason = f" {lost:,} diverged." * bool(lost), why_unranked(runs)
    if playing:
        advice = "Click one to go on with it." if reason else "Pause to find the best."
        return f"Training {count} together.{note} {advice}"
    if not runs.epoch:
        return f"Press Play or Space to train the {count} together."
    if reason:
        return f"No run is named best, since {reason}.{note} Click one to go on with it."
    if ranking is None:
        return "Finding the best run, by repeating each without some training points and scoring it on those…"
    if ranking.best is None:
        return "Every run diverged, so none is best. Lower the rate."
    score = ranking.each[ranking.best].score
    figure = f"accuracy {percent(score)}" if runs.data.classes else f"R² {short(score, 3)}"
    best = run_name(runs, ranking.best)
    if (tied := len(ranking.leaders)) > 1:
        return (
            f"{tied} runs tie on validation points, with {figure}. The first to get there was {best}.{note}"
        )
    return f"Best on validation points: {best}, with {figure}.{note} Click a run to go on with it."
