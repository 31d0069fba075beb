"""A formula as a tree, and the list of NumPy operations that works it out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from playground.data.dataset import Array
from playground.data.formula.functions import CONSTANTS, OPERATIONS


@dataclass(frozen=True, eq=False)
class Node:
    """One of OPERATIONS on its arguments, or a leaf: a "number", a "constant" or a "name"."""

    kind: str
    arguments: tuple["Node", ...] = ()
    value: float = 0.0
    name: str = ""

    @cached_property
    def names(self) -> tuple[str, ...]:
        """In order of first appearance."""
        if self.kind == "name":
            return (self.name,)
        return tuple(dict.fromkeys([name for argument in self.arguments for name in argument.names]))

    def equals(self, value: float) -> bool:
        return self.kind == "number" and self.value == value

    def __call__(self, values: Mapping[str, Any]) -> Array:
        """NaN where it is undefined."""
        with np.errstate(all="ignore"):
            found = Program([self])(values)[0]
        return np.where(np.isfinite(found), found, np.nan)


def number(value: float) -> Node:
    return Node("number", value=float(value))


def named(name: str) -> Node:
    return Node("name", name=name)


def constant(name: str) -> Node:
    return Node("constant", value=CONSTANTS[name], name=name)


class Program:
    """Works out several trees together, and what they share only once. Values broadcast."""

    def __init__(self, trees: Sequence[Node]) -> None:
        self._start: list[Any] = []
        self._names: list[tuple[int, str]] = []
        self._steps: list[tuple[int, Any, list[int]]] = []
        self._places: dict[object, int] = {}
        self._results = [self._place(tree) for tree in trees]

    def _place(self, node: Node) -> int:
        if node not in self._places:
            arguments = list(map(self._place, node.arguments))
            key = (node.kind, node.value, node.name, *arguments)
            if key not in self._places:
                place = self._places[key] = len(self._start)
                self._start.append(np.float64(node.value))
                if node.kind == "name":
                    self._names.append((place, node.name))
                elif arguments:
                    self._steps.append((place, OPERATIONS[node.kind].apply, arguments))
            self._places[node] = self._places[key]
        return self._places[node]

    def __call__(self, values: Mapping[str, Any]) -> list[Array]:
        found = self._start.copy()
        for place, name in self._names:
            found[place] = values[name]
        for place, apply, arguments in self._steps:
            found[place] = apply(*[found[k] for k in arguments])
        return [found[place] for place in self._results]
