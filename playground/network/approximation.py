"""Networks that follow a function without training."""

from msgspec import Struct


class ApproximationSettings(Struct, frozen=True, forbid_unknown_fields=True):
    pass
