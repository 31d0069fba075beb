"""Checking settings against their declared types and ranges."""

from typing import Any, TypeVar

import msgspec
import numpy as np

from playground.core.errors import InputError

S = TypeVar("S", bound=msgspec.Struct)


def validated(kind: type[S], values: dict[str, Any]) -> S:
    """Build settings from plain values. Constructing a Struct directly would skip its ranges."""
    try:
        return msgspec.convert(msgspec.to_builtins(values, enc_hook=_plain), kind)
    except msgspec.ValidationError as error:
        cause, _, place = str(error).partition(" - at `$.")
        name = place.rstrip("`").replace("_", " ")
        cause = cause.replace("`", "")
        raise InputError(f"The setting '{name}' is not valid. {cause}." if name else cause) from None


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise InputError(f"{value!r} cannot be used as a setting.")
