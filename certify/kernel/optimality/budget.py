"""The limit on the work that a certificate may ask of the checker."""

from certify.kernel.errors import Rejected

# One step is the work of ruling out one subset in a list, some 0.2 µs.
MAX_STEPS = 300_000_000


class Budget:
    def __init__(self, steps: int = MAX_STEPS) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise Rejected(f"checking takes more than the limit of {MAX_STEPS:,} steps")
