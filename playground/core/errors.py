"""The one kind of error that users are meant to see."""


class InputError(ValueError):
    """Bad input. The message is a plain sentence that names the cause and, if it can, the way on."""
