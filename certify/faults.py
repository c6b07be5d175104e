"""Accidents: what goes wrong in certify itself, and says nothing about a claim."""

import os
from pathlib import Path


class Accident(Exception):
    """A fault in certify, or the loss of its workers, that is already put into words."""


def describe_fault(error: BaseException) -> str:
    """One line. With CERTIFY_DEBUG set, the traceback goes to standard error too."""
    import traceback

    if os.environ.get("CERTIFY_DEBUG"):
        traceback.print_exception(error)
    if isinstance(error, MemoryError | Accident):
        return str(error) or "the memory ran out"
    frames = traceback.extract_tb(error.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return f"a fault in certify itself{place}: {type(error).__name__}: {' '.join(str(error).split())[:200]}"
