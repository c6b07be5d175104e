"""Garbage collection in the processes that certify starts. A user's own process keeps its settings."""

import atexit
import gc


def collect_rarely() -> None:
    """Terms and polynomials are many small objects that live long, so the default schedule wastes much of a run."""
    gc.set_threshold(100_000, 20, 100)
    atexit.register(gc.freeze)
