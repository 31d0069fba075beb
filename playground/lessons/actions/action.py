"""What an action is."""

from collections.abc import Callable
from typing import Any, NamedTuple

from playground.session.document import Document


class Action(NamedTuple):
    # The type that its value must have.
    argument: Any
    apply: Callable[[Document, Any], Document]
