"""NumPy formulas, recorded once and replayed many times.

A small network spends its time making temporary arrays and entering NumPy, not computing. So a formula
is run once on stand-ins that note each call with an output array of its own. Replaying those calls gives
the same result, bit for bit, with nothing to allocate or look up.

A formula may use NumPy's functions, operators, `@`, `.mT` and slices. It must not branch on values.
"""

import operator
from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from playground.data.dataset import Array
from playground.network.buffers import Buffers

Calls = list[Callable[[], object]]
_drain = deque[object](maxlen=0).extend


def replay(calls: Calls) -> None:
    # A deque of length 0 runs the loop in C.
    _drain(map(operator.call, calls))


def record(formula: Callable[..., object], *arguments: Any) -> Calls:
    """The calls that `formula(*arguments)` makes. No argument is changed until they are replayed."""
    tape = _Tape()
    with np.errstate(all="ignore"):
        formula(*map(tape.watched, arguments))
    return [
        # These two take their output only by name.
        partial(call, *inputs, out=out) if call in (np.maximum, np.minimum) else partial(call, *inputs, out)
        for call, inputs, out in tape.calls
    ]


class Repeated:
    """A formula on one set of buffers, recorded once it has run often enough for that to pay."""

    def __init__(self, formula: Callable[[Buffers], object], net: Buffers) -> None:
        self._formula, self._net = formula, net
        # On many points, temporaries cost more than recording does.
        self._plain = 1 if net.batch.size > 2_000 else 32
        self._calls: Calls = []

    def __call__(self) -> None:
        if not self._plain:
            self._calls = record(self._formula, self._net)
        self._plain -= 1
        if self._calls:
            replay(self._calls)
        else:
            self._formula(self._net)


class _Tape:
    def __init__(self) -> None:
        self.calls: list[tuple[Any, Any, Any]] = []
        # Temporaries that the formula has let go of. Using them again keeps a large pass in the cache.
        self.spare: dict[object, list[Array]] = {}

    def watched(self, value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return _StandIn(self, value)
        if isinstance(value, dict):
            return {key: self.watched(each) for key, each in value.items()}
        if isinstance(value, list | tuple):
            return [*map(self.watched, value)]
        return _Attributes(self, value) if hasattr(value, "__dict__") and not callable(value) else value

    def note(self, call: Any, inputs: Any, like: Array) -> "_StandIn":
        spare = self.spare.setdefault((like.shape, like.strides, like.dtype), [])
        self.calls.append((call, inputs, out := spare.pop() if spare else like))
        return _StandIn(self, out, spare)


class _Attributes:
    """An object whose arrays are watched as they are asked for."""

    def __init__(self, tape: _Tape, source: object) -> None:
        self._tape, self._source = tape, source

    def __getattr__(self, name: str) -> Any:
        setattr(self, name, value := self._tape.watched(getattr(self._source, name)))
        return value


class _StandIn(NDArrayOperatorsMixin):
    __slots__ = ("_base", "_spare", "_tape", "array")

    def __init__(self, tape: _Tape, array: Array, spare: list[Array] | None = None, base: Any = None) -> None:
        self._tape, self.array, self._spare, self._base = tape, array, spare, base

    def __del__(self) -> None:
        if self._spare is not None:
            self._spare.append(self.array)

    def __getattr__(self, name: str) -> Any:
        if name == "mT":
            return _StandIn(self._tape, self.array.mT, base=self)
        if name in ("shape", "ndim", "size", "dtype"):
            return getattr(self.array, name)
        raise TypeError(f"A formula that is recorded cannot use an array's {name}.")

    def __bool__(self) -> bool:
        raise TypeError("A formula that is recorded cannot branch on an array's values.")

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> "_StandIn":
        """Any other function, such as np.where, has no output argument, so its result is copied."""
        arrays = [each.array if isinstance(each, _StandIn) else each for each in inputs]
        result = partial(function, *arrays, **options)
        return self._tape.note(lambda out: np.copyto(out, result()), (), result())

    def reshape(self, *shape: Any) -> "_StandIn":
        """Only of a whole temporary, where that makes no copy."""
        return _StandIn(self._tape, self.array.reshape(*shape), base=self)

    def __getitem__(self, index: Any) -> "_StandIn":
        return _StandIn(self._tape, self.array[index], base=self)

    def __setitem__(self, index: Any, value: Any) -> None:
        target, calls = self.array[index], self._tape.calls
        source = value.array if isinstance(value, _StandIn) else value
        if source is self.array:
            return
        fresh = calls and source is calls[-1][2] and value._spare is not None
        if fresh and (source.shape, source.dtype) == (target.shape, target.dtype):
            # The call that made the value writes it in place, and nothing is copied.
            calls[-1] = (*calls[-1][:2], target)
            value._spare.append(source)
            value.array, value._spare = target, None
        else:
            calls.append((target.__setitem__, (...,), source))

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = (), **options: Any
    ) -> Any:
        arrays = [each.array if isinstance(each, _StandIn) else each for each in inputs]
        if method != "__call__":
            reduce = getattr(ufunc, method)
            call = partial(reduce, *arrays, options["axis"], None)
            return self._tape.note(call, (), reduce(*arrays, **options))
        for k, each in enumerate(arrays):
            if not isinstance(each, np.ndarray):
                # NumPy would convert a number at every call, and vectorises a maximum only of two arrays.
                whole = ufunc in (np.maximum, np.minimum)
                arrays[k] = np.full_like(self.array, each) if whole else np.array(each, self.array.dtype)
        if out:
            self._tape.calls.append((ufunc, arrays, out[0].array))
            return out[0]
        result = ufunc(*arrays)
        if ufunc is not np.matmul:
            return self._tape.note(ufunc, arrays, result)
        if result.ndim <= 2:
            # `dot` is the same product, and quicker to enter.
            return self._tape.note(arrays[0].dot, arrays[1:], result)
        return self._tape.note(ufunc, arrays, result.swapaxes(0, 1).copy().swapaxes(0, 1))
