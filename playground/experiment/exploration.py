"""What the user is trying by hand in the regression lab."""

from msgspec import Struct


class Exploration(Struct, frozen=True, forbid_unknown_fields=True):
    pass
