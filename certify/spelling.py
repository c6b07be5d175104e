"""Values from a theorem module, spelt in the notation."""

from fractions import Fraction

from certify.kernel.errors import InputError


def as_notation(value: object) -> str:
    """Text, an exact number, a sympy expression or nested lists of these, in the notation."""
    if isinstance(value, float):
        raise InputError(f'write the float {value} as text, "{value}", so that it is exact')
    if isinstance(value, str | int | Fraction):
        return str(value)
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(as_notation, value))}]"
    from certify.from_sympy import notation

    return notation(value)
