"""New trees from old: substitution and exact derivatives."""

from collections.abc import Collection, Iterator, Mapping
from functools import cache
from math import inf

from playground.data.formula.functions import OPERATIONS
from playground.data.formula.reader import read
from playground.data.formula.tree import Node, number

ZERO, ONE = number(0), number(1)


def combined(kind: str, *arguments: Node) -> Node:
    """An operation, without the 0 + u and 1·u that differentiation leaves."""
    u, v = arguments[0], arguments[-1]
    if kind in ("+", "-", "*", "negative") and u.kind == v.kind == "number":
        return number(float(OPERATIONS[kind].apply(*(each.value for each in arguments))))
    if (kind in ("*", "/") and u.equals(0)) or (kind == "*" and v.equals(0)):
        return ZERO
    if (kind in ("+", "-") and v.equals(0)) or (kind in ("*", "/", "^") and v.equals(1)):
        return u
    if (kind == "+" and u.equals(0)) or (kind == "*" and u.equals(1)):
        return v
    if (kind == "-" and u.equals(0)) or (kind == "*" and u.equals(-1)):
        return combined("negative", v)
    if kind == "*" and v.equals(-1):
        return combined("negative", u)
    if kind == "*" and v.kind == "/" and v.arguments[0].equals(1):
        return combined("/", u, v.arguments[1])
    if kind in ("*", "/") and u.kind == "negative":
        return combined("negative", combined(kind, u.arguments[0], v))
    if kind == "*" and v.kind == "negative":
        return combined("negative", combined(kind, u, v.arguments[0]))
    if kind == "negative" and u.kind == "negative":
        return u.arguments[0]
    return Node(kind, arguments)


def substituted(tree: Node, trees: Mapping[str, Node], tidy: bool = True) -> Node:
    if trees.keys().isdisjoint(tree.names):
        return tree
    if tree.kind == "name":
        return trees[tree.name]
    arguments = [substituted(argument, trees, tidy) for argument in tree.arguments]
    return combined(tree.kind, *arguments) if tidy else Node(tree.kind, tuple(arguments))


def derivative(tree: Node, name: str) -> Node:
    """By the chain rule."""
    if name not in tree.names:
        return ZERO
    if tree.kind == "name":
        return ONE
    if tree.kind == "^" and tree.arguments[0].kind == "constant" and tree.arguments[0].name == "e":
        return combined("*", derivative(tree.arguments[1], name), tree)
    total, arguments = ZERO, dict(zip("uv", tree.arguments, strict=False))
    for slope, argument in zip(OPERATIONS[tree.kind].slopes, tree.arguments, strict=True):
        if name in argument.names:
            outer = substituted(_rule(slope), arguments)
            total = combined("+", total, combined("*", derivative(argument, name), outer))
    return total


@cache
def _rule(text: str) -> Node:
    return read(text, {"u": "u", "v": "v"})


def degree(tree: Node, names: Collection[str]) -> float:
    """As a polynomial in these names. At most 1 means that it is linear in them."""
    if not any(name in names for name in tree.names):
        return 0
    parts = [degree(argument, names) for argument in tree.arguments]
    if tree.kind in ("name", "+", "-", "negative"):
        return max(parts, default=1)
    return sum(parts) if tree.kind == "*" or (tree.kind == "/" and not parts[1]) else inf


def nodes(tree: Node) -> Iterator[Node]:
    yield tree
    for argument in tree.arguments:
        yield from nodes(argument)
