"""The ways in which certify says no."""

from typing import Any


class InputError(ValueError):
    """The user's input cannot be used. The message names the cause; the command exits with 2."""


class Rejected(Exception):
    """A certificate does not establish its statement. The message names the step that fails."""


class ShapeError(InputError):
    """The notation is right, but the shapes of the operands do not fit: the claim is ill-formed."""

    operation: tuple[str, tuple[Any, ...]] | None = None  # the operator and the operands that it refused


class TooLarge(InputError):
    """A term or a computation is past one of the kernel's stated limits."""


class NoRule(Rejected):
    """A witness may well be right, but the kernel has no rule that decides it."""
