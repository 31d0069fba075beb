"""Arithmetic prepared once and run many times.

A small network spends its time entering NumPy, not computing. So each formula is written as a list of
calls bound to their arrays, output last: `call(np.add, a, b, c)` is c = a + b, each time the list is run.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from playground.data.dataset import Array

Calls = list[Callable[[], object]]
call = partial


def run(calls: Calls) -> None:
    for each in calls:
        each()


def constant(value: float, like: Array) -> Array:
    """NumPy would otherwise convert a Python number at every call."""
    return np.array(value, like.dtype)
