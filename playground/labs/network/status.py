"""The network lab's sentence for the status line."""

import numpy as np

from playground.core.numbers import counted
from playground.labs.network.portraits import Portraits
from playground.network.training.restraint import choice_sentence
from playground.network.training.run import Progress
from playground.session.document import Document

CHOOSING = "Choosing how much to restrain the network, by trying it on rows that it is not fitted to…"
CHANGED = "This run was changed on its way, so validation cannot repeat it. Reset, or hold out test points."
_CAUSES = {
    "converged": "the loss has stopped falling",
    "finished": "that is the epoch set under Start and stop",
    "reached_target": "the loss has reached its target",
}
_MODES = {
    "steps": "← and → walk through the pass. Click a point to follow it, or a unit or weight to inspect it.",
    "collapse": "Linear layers add parameters but no new shapes. Press Play: the two networks stay equal.",
}


def sentence(
    document: Document, progress: Progress, playing: bool, shown: Portraits | None, verdict: str
) -> str:
    now, settings = progress.checkpoint, document.sheet.network
    if progress.message:
        return progress.message
    if not playing and document.view.mode in _MODES:
        return _MODES[document.view.mode]
    if progress.status == "converged" and playing:
        return "Converged. Drag a point, and the network follows."
    if verdict and progress.batch is None and now.epoch >= progress.history.epochs.max(initial=0):
        return verdict
    if document.sheet.is_restrained and not playing and (progress.status == "finished" or not now.epoch):
        return f"{choice_sentence(settings)} Play trains {'on, past that stop' if now.epoch else 'it'}."
    if progress.status in _CAUSES:
        return f"Stopped at epoch {now.epoch:,}: {_CAUSES[progress.status]}."
    if progress.batch is not None:
        return f"That update used the mean gradient of the {counted(len(progress.batch), 'ringed point')}."
    if now.epoch < progress.history.epochs.max(initial=0):
        return f"Back at epoch {now.epoch:,}. Play trains on from here; Undo brings back the later run."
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
