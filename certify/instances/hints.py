"""What a module may say about the instances on which its claims are tried."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from certify.kernel.errors import InputError

DESIGNS = ("generic", "signs", "identity", "orthogonal", "correlated", "low_rank", "duplicate_columns", "zero_column")
SIGNALS = ("dense", "sparse", "flat", "spike", "zero")
NOISES = ("gaussian", "rademacher", "uniform", "dependent")


@dataclass(frozen=True)
class Instances:
    """An optional hint. Instances are derived from a claim's declarations and hypotheses in any case.

    A name that a claim does not mention is ignored, so one hint serves a whole module.

    - `sizes`: the values that a dimension takes, as in `{"n": (4, 16), "d": (2, 30)}`.
    - `values`: favoured values of other variables, in the notation, as in `{"delta": ("1/2", "1/100")}`.
    - `designs`, `signals`: the kinds of matrix and of vector, where the hypotheses leave a choice.
    - `noise`: the laws under which sub-Gaussian noise is simulated.
    - `extremes`: cases that are always tried, as in `[{"n": "1", "d": "1", "X": "[[1]]"}]`. What a case leaves out
      is generated or computed.
    """

    sizes: Mapping[str, Sequence[int]] = field(default_factory=dict)
    values: Mapping[str, Sequence[str]] = field(default_factory=dict)
    designs: Sequence[str] = DESIGNS
    signals: Sequence[str] = SIGNALS
    noise: Sequence[str] = NOISES
    extremes: Sequence[Mapping[str, str]] = ()

    def __post_init__(self) -> None:
        for label, known in (("designs", DESIGNS), ("signals", SIGNALS), ("noise", NOISES)):
            check_kinds(label, getattr(self, label), known)
        for name, sizes in self.sizes.items():
            if not isinstance(sizes, Sequence) or not sizes or not all(isinstance(k, int) and k > 0 for k in sizes):
                raise InputError(f"the sizes of {name} must be a list of positive integers, not {sizes!r}")
        for name, texts in self.values.items():
            if isinstance(texts, str) or not isinstance(texts, Sequence) or not texts:
                raise InputError(f"the values of {name} must be a list such as ['1/2', '3'], not {texts!r}")


def check_kinds(label: str, chosen: Sequence[str], known: Sequence[str]) -> None:
    if not chosen or not set(chosen) <= set(known):
        raise InputError(f"{label} must be a list of some of {', '.join(known)}, not {chosen!r}")
