"""The two ways in which certify says no."""


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause; the command exits with 2."""


class Rejected(Exception):
    """A certificate does not establish its statement. The message names the step that fails."""
