"""Plain sentences on what a reader of a fit has to know."""

from collections.abc import Sequence

from playground.data.dataset import Array
from playground.regression.solvers.basis import Basis, Newton


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    return " and ".join([", ".join(names[:-1]), names[-1]]) if len(names) > 1 else names[0]


def left_out(reasons: dict[str, Array]) -> list[str]:
    counts = {reason: int(mask.sum()) for reason, mask in reasons.items()}
    return [
        f"{counted(count, 'point')} {'is' if count == 1 else 'are'} left out: {reason}, "
        "so the logarithm is undefined."
        for reason, count in counts.items()
    ]


def not_unique(basis: Basis, names: Sequence[str]) -> list[str]:
    """Why the points do not settle every coefficient, and which solution is shown."""
    rank = len(basis.kept)
    if rank == basis.size:
        return []
    if isinstance(basis, Newton):
        kind = "distinct" if basis.intercept else "distinct non-zero"
        degree = rank - basis.intercept
        shown = f"the fit of degree {degree}, the lowest that is enough" if degree else "the level line"
        return [
            f"The fit is not unique: it needs {counted(basis.size, f'{kind} value')} of {names[0]}, "
            f"and the points have {rank}. Shown is {shown}."
        ]
    causes = [
        f"{names[i]} depends on {listed([names[k] for k in parts])}"
        if parts
        else f"{names[i]} is {'constant' if basis.intercept else 'always 0'}"
        for i, parts in basis.dependent.items()
    ]
    dropped = listed([names[i] for i in basis.dependent])
    return [f"The fit is not unique: {'; '.join(causes)}. Shown is the fit that leaves out {dropped}."]
