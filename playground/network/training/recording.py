"""NumPy formulas, recorded once and replayed many times.

A small network spends its time making temporary arrays and entering NumPy, not computing. So a formula
is run once on stand-ins that note each call with an output array of its own. Replaying those calls gives
the same result, bit for bit, with nothing to allocate or look up.

A formula may use NumPy's functions, operators, `@`, `.mT` and slices. It must not branch on values.
"""

from collections.abc import Callable
from functools import partial
from operator import setitem
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from playground.data.dataset import Array
from playground.network.buffers import Buffers

Call = tuple[Callable[..., object], tuple[Any, ...]]
Calls = list[Call]
# An array with fewer numbers than this costs less to compute than the call that does so.
SMALL = 2_000


def replay(calls: Calls) -> None:
    for call, arguments in calls:
        call(*arguments)


def record(formula: Callable[..., object], *arguments: Any) -> Calls:
    """The calls that `formula(*arguments)` makes. No argument is changed until they are replayed."""
    tape = _Tape()
    with np.errstate(all="ignore"):
        formula(*map(tape.watched, arguments))
    for last, temporary in sorted(tape.ends, key=lambda end: -end[0]):
        tape.work_in_place(last, temporary)
    return [_quickest(call, *inputs, out) for call, inputs, out in tape.calls]


def _quickest(call: Any, *arrays: Any) -> Call:
    if call is np.maximum or call is np.minimum:
        # These take their output only by name.
        return lambda a, b, out: call(a, b, out=out), (*arrays[:2], arrays[2:])
    if call is np.matmul and arrays[-1].ndim <= 2 and arrays[-1].size < 4 * SMALL:
        # `dot` is the same product and quicker to enter, but clears its output first.
        return arrays[0].dot, arrays[1:]
    return call, arrays


class Repeated:
    """A formula on one set of buffers, recorded once it has run often enough for that to pay."""

    def __init__(self, formula: Callable[[Buffers], object], net: Buffers) -> None:
        self._formula, self._net = formula, net
        # On many points, temporaries cost more than recording does.
        self._plain = 1 if net.batch.size > SMALL else 24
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
        # Each of them, with the last call before it was let go.
        self.ends: list[tuple[int, Array]] = []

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

    def work_in_place(self, last: int, temporary: Array) -> None:
        """Turns t = 0.9·m, m = t + g into m = 0.9·m, m = m + g, which moves less memory."""
        reader, inputs, out = self.calls[last]
        touched = [each for each in inputs if each is not temporary]
        if len(touched) == len(inputs) or not _elementwise(reader):
            return
        if (out.shape, out.dtype) != (temporary.shape, temporary.dtype):
            return
        for k in reversed(range(last)):
            call, sources, result = self.calls[k]
            if not _elementwise(call):
                return
            if result is temporary:
                if not any(np.may_share_memory(a, b) for a in touched for b in (out, temporary)):
                    self.calls[k] = call, sources, out
                    self.calls[last] = reader, [out if each is temporary else each for each in inputs], out
                return
            touched += [*sources, result]


def _elementwise(call: object) -> bool:
    return isinstance(call, np.ufunc) and call.signature is None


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
            self._tape.ends.append((len(self._tape.calls) - 1, self.array))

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
        # NumPy is slow to find that a view of all of an array does not partly overlap it.
        target, calls = self.array if index == slice(None) else self.array[index], self._tape.calls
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
            calls.append((setitem, (target, ...), source))

    def __array_ufunc__(
        self, ufunc: np.ufunc, method: str, *inputs: Any, out: Any = (), **options: Any
    ) -> Any:
        arrays = [each.array if isinstance(each, _StandIn) else each for each in inputs]
        if method != "__call__":
            reduce = getattr(ufunc, method)
            return self._tape.note(reduce, (*arrays, options["axis"], None), reduce(*arrays, **options))
        for k, each in enumerate(arrays):
            if not isinstance(each, np.ndarray):
                # NumPy would convert a number at every call, and vectorises a maximum only of two arrays.
                whole = ufunc in (np.maximum, np.minimum)
                arrays[k] = np.full_like(self.array, each) if whole else np.array(each, self.array.dtype)
        if out:
            self._tape.calls.append((ufunc, arrays, out[0].array))
            return out[0]
        result = ufunc(*arrays)
        if ufunc is np.matmul and result.ndim > 2:
            result = result.swapaxes(0, 1).copy().swapaxes(0, 1)
        elif _elementwise(ufunc) and 1 < arrays[-1].size < result.size < SMALL:
            # A copy broadcasts with far less set-up than arithmetic does.
            spread = np.empty_like(result, arrays[-1].dtype)
            self._tape.calls.append((setitem, (spread, ...), arrays[-1]))
            arrays[-1] = spread
        return self._tape.note(ufunc, arrays, result)
