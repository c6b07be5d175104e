"""How many lines `check` decides in 5 s each, and how fast, beside z3 on the scalar ones."""

import json
import statistics
import time
from collections.abc import Callable, Iterator
from functools import reduce
from importlib.util import find_spec
from itertools import permutations
from operator import add, mul
from pathlib import Path
from typing import Any

from measuring import duration, table

import certify
from certify.kernel import balls
from certify.kernel.errors import Rejected
from certify.kernel.notation import HIDDEN
from certify.kernel.rationals import write_decimal
from certify.kernel.statement import Statement
from certify.kernel.terms import TRUE, Term, make, number, substitute
from certify.kernel.values import Undecided
from certify.kernel.witnesses import read_witness

CASES = Path(__file__).parents[1] / "tests" / "cases"
FILES = ("scalar_claims.jsonl", "vector_claims.jsonl", "fresh_claims.jsonl")
SECONDS = 5
Line = dict[str, Any]


class Encoding:
    """A scalar statement for z3. exp, log and the like are uninterpreted, with axioms at the terms that occur."""

    def __init__(self) -> None:
        import z3

        self.z3, self.axioms = z3, []
        self.applied: dict[str, dict[Term, tuple[Any, Any]]] = {"exp": {}, "log": {}}
        self.variables: dict[str, Any] = {}

    def of(self, term: Term) -> Any:
        z3, op = self.z3, term.op
        if term.value is not None:
            return z3.RealVal(str(term.value))
        if op == "var":
            self.variables[term.name] = z3.Int(term.name) if term.whole else z3.Real(term.name)
            return z3.ToReal(self.variables[term.name]) if term.whole else self.variables[term.name]
        if op == "e":
            return self.of(make("exp", number(1)))
        if op == "pow" and (power := term.args[1].value) is not None and power.q <= 2 and abs(power) < 20:
            base = self.of(term.args[0] if power.q == 1 else make("sqrt", term.args[0]))
            product = reduce(mul, [base] * abs(int(power.p)), z3.RealVal(1))
            return product if power >= 0 else 1 / product
        if op == "pow":
            value = z3.Real(repr(term))
            positive = self.of(term.args[0]) > 0
            self.axioms.append(
                z3.Implies(positive, value == self.of(make("exp", term.args[1] * make("log", term.args[0]))))
            )
            return value
        args = [self.of(arg) for arg in term.args]
        x, y = (args or [None])[0], (args or [None])[-1]
        exact = {
            "add": lambda: reduce(add, args), "mul": lambda: reduce(mul, args), "neg": lambda: -x, "div": lambda: x / y,
            "le": lambda: x <= y, "lt": lambda: x < y, "eq": lambda: x == y, "ne": lambda: x != y,
            "and": lambda: z3.And(args), "or": lambda: z3.Or(args), "abs": lambda: z3.If(x >= 0, x, -x),
            "min": lambda: z3.If(x <= y, x, y), "max": lambda: z3.If(x >= y, x, y), "ind": lambda: z3.If(x, 1.0, 0.0),
            "floor": lambda: z3.ToReal(z3.ToInt(x)), "ceil": lambda: -z3.ToReal(z3.ToInt(-x)),
        }  # fmt: skip
        return exact[op]() if op in exact else self._unknown(term, x)

    def _unknown(self, term: Term, x: Any) -> Any:
        z3, value = self.z3, self.z3.Real(repr(term))
        if not term.free:
            ball = balls.ball(term, 128)
            low, high = write_decimal(ball.lower().fmpq(), 15, "down"), write_decimal(ball.upper().fmpq(), 15, "up")
            self.axioms += [z3.RealVal(low) <= value, value <= z3.RealVal(high)]
        if term.op == "sqrt":
            self.axioms.append(z3.Implies(x >= 0, z3.And(value >= 0, value * value == x)))
        elif term.op == "exp":
            self.axioms += [value > 0, value >= 1 + x, value * (1 - x) <= 1]
        elif term.op == "log":
            self.axioms.append(z3.Implies(x > 0, z3.And(value <= x - 1, x * value >= x - 1)))
        elif term.op == "factorial":
            self.axioms.append(value >= 1)
        self.applied.get(term.op, {})[term] = x, value
        return value

    def relations(self) -> Iterator[Any]:
        """Tangents between each two values of exp and of log, and that the two are inverse."""
        z3, exps, logs = self.z3, self.applied["exp"].values(), self.applied["log"].values()
        yield from (u >= v * (1 + a - b) for (a, u), (b, v) in permutations(exps, 2))
        yield from (z3.Implies(z3.And(a > 0, b > 0), b * (u - v) <= a - b) for (a, u), (b, v) in permutations(logs, 2))
        yield from (
            z3.Implies(b > 0, z3.And((a <= v) == (u <= b), (a < v) == (u < b))) for a, u in exps for b, v in logs
        )


def by_z3(line: Line) -> str:
    """A model counts as a refutation if it is a true counterexample. For `<~`, z3 is offered the constant 100."""
    statement, encoding = Statement.read(line["claim"], line["given"], line["let"]), Encoding()
    z3, solver = encoding.z3, encoding.z3.Solver()
    solver.set("timeout", 1000 * SECONDS)
    solver.add(*map(encoding.of, statement.hypotheses))
    solver.add(z3.Not(encoding.of(substitute(statement.conclusion, {HIDDEN: number(100)}))))
    solver.add(*encoding.axioms, *encoding.relations())
    if (answer := solver.check()) != z3.sat:
        return "proved" if answer == z3.unsat else "unknown"
    found = {name: solver.model().eval(var, True) for name, var in encoding.variables.items()}
    values = {name: str(value.approx(30) if z3.is_algebraic_value(value) else value) for name, value in found.items()}
    try:
        return "refuted" if read_witness(statement, {"values": values}).obligation("refuted") is TRUE else "unknown"
    except (Rejected, Undecided, ValueError):
        return "unknown"


def by_certify(line: Line) -> str:
    return certify.check(line["claim"], line["given"], line["let"], timeout=SECONDS, verdict_only=True).verdict


def _row(title: str, solver: str, decide: Callable[[Line], str], lines: list[Line]) -> list[object]:
    right, wrong, times = 0, 0, []
    for line in lines:
        start = time.process_time()
        verdict = decide(line)
        times.append(time.process_time() - start)
        right += verdict == ("proved" if line["truth"] else "refuted")
        wrong += verdict == ("refuted" if line["truth"] else "proved")
    decided = f"{right} of {len(lines)} ({right / len(lines):.0%})"
    return [title, solver, decided, wrong, duration(statistics.median(times)), duration(sum(times))]


def _rows() -> Iterator[list[object]]:
    for name in FILES:
        lines = [json.loads(text) for text in (CASES / name).read_text(encoding="utf-8").splitlines()]
        yield _row(f"`{name}`", "certify", by_certify, lines)
        scalar = [line for line in lines if all(text.endswith("integer") for text in line["let"])]
        if scalar and find_spec("z3"):
            yield _row(f"`{name}`, scalar lines", "z3", by_z3, scalar)


def section(_seed: int = 0) -> Iterator[str]:
    """The search is seeded by itself, so the seed is not used."""
    yield from ("## Lines decided in 5 s each", "")
    yield from table(("lines", "by", "decided", "wrong", "median CPU time", "in all"), _rows())
