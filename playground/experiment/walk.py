"""Where the user is in the step-through of backpropagation."""

from msgspec import Struct


class Walk(Struct, frozen=True, forbid_unknown_fields=True):
    pass
