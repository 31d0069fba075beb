"""How soon the loss landscape appears, and how long it keeps the worker from other work."""

from collections.abc import Iterator
from time import process_time

from msgspec.structs import replace
from threadpoolctl import threadpool_limits

from benchmarks.report import Row, report
from playground.data.dataset import Dataset
from playground.labs.network.landscape import plane_race, survey
from playground.network.settings import Layer, NetworkSettings
from playground.network.training.run import Run
from playground.scene.relief import Relief
from playground.scene.theme import LIGHT
from playground.session.edits import first_document, with_preset


def _times(data: Dataset, settings: NetworkSettings) -> dict[str, float]:
    """Milliseconds of processor time, from asking to marks that are ready to paint."""
    run = Run(data, replace(settings, epochs=300))
    while run.status == "ready":
        run.advance(1)
    times, start = {"pause": 0.0}, process_time()
    last = start
    for answer in survey(run.progress(), data, None, LIGHT, 1.3, 1.0, False):
        now = process_time()
        times["pause"], last = max(times["pause"], now - last), now
        if answer:
            found = answer
            times.setdefault("first", now - start)
            times[str(len(found.losses))] = now - start
    start = process_time()
    list(plane_race(found.plane, found.plane.path[0], 0.1))
    times["race"], start = process_time() - start, process_time()
    Relief(found.terrain, ("a", "b"), LIGHT, 20, 50, (600, 450))
    times["surface"] = process_time() - start
    return {name: 1000 * seconds for name, seconds in times.items()}


def measure() -> Iterator[Row]:
    sheet, spirals = first_document().sheet, with_preset(first_document(), "spirals").sheet
    with threadpool_limits(1):
        small = _times(sheet.data, sheet.network)
        wide = _times(spirals.data, replace(spirals.network, layers=(Layer(64), Layer(64))))
    for what, detail, figure, target in (
        ("Landscape: first picture", "the first screen's network", small["first"], 50),
        ("Landscape: complete at 64×64", "the first screen's network", small["64"], 200),
        ("Landscape: a race of six", "the first screen's network, 300 steps", small["race"], 100),
        ("Landscape: turning the surface", "600×450 pixels", small["surface"], 33),
        ("Landscape: first picture", "64-64 on spirals", wide["first"], 50),
        ("Landscape: longest hold on the worker", "64-64 on spirals", wide["pause"], 33),
    ):
        yield Row(what, detail, figure, target, " ms", at_most=True)


if __name__ == "__main__":
    report(measure())
