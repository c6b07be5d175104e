"""Each constant from both sides: what the printed proof yields, the least that is proved, and where it is false."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from flint import fmpq

from certify.audit.certifier import Settled
from certify.audit.records import ClaimRecord, ResultRecord
from certify.audit.suite import Selection
from certify.kernel import balls
from certify.kernel.certificates import Certificate
from certify.kernel.errors import InputError
from certify.kernel.normal import canonical
from certify.kernel.notation import parse
from certify.kernel.rationals import Rounding, write_decimal, write_rational
from certify.kernel.terms import Term
from certify.spelling import as_notation

SHARP_WITHIN = fmpq(101, 100)


@dataclass
class Family:
    """The claims about one bound, which differ in their constants alone."""

    root: ClaimRecord
    forms: list[ClaimRecord] = field(default_factory=list)
    printed: list[ClaimRecord] = field(default_factory=list)
    lower: list[ClaimRecord] = field(default_factory=list)

    @property
    def shown(self) -> bool:
        return self.pinned or self.root.role == "statement"

    @property
    def pinned(self) -> bool:
        """By the module, or by the search, to which a constant that is not declared is left."""
        return bool(self.printed or self.lower or any(f.declared_constant is None and not f.fails for f in self.forms))


class Figure(NamedTuple):
    claim: ClaimRecord
    text: str  # in the notation
    rounding: Rounding  # the direction in which it stays true
    certificate: Certificate | None = None

    @property
    def value(self) -> fmpq:
        term = parse(self.text, {})
        if term.value is not None:
            return term.value
        ball = balls.ball(term, 128)
        mantissa, exponent = (ball.upper() if self.rounding == "up" else ball.lower()).man_exp()
        return fmpq(mantissa) * fmpq(2) ** int(exponent)

    def decimal(self, digits: int = 5) -> str:
        return write_decimal(self.value, digits, self.rounding)

    @property
    def exact(self) -> str:
        """As `fractions.Fraction` reads it; an irrational number is rounded outward."""
        return write_rational(self.value) if parse(self.text, {}).value is not None else self.decimal(12)


def exceeds(constant: str, stating: ClaimRecord) -> bool:
    """Whether a constant is above the one that this claim states."""
    return Figure(stating, constant, "up").value > Figure(stating, as_notation(stating.declared_constant), "up").value


@dataclass
class Row:
    id: str
    about: ClaimRecord  # the statement, or the repair of it that these figures speak of
    stated: Figure | None
    readings: list[Figure]  # what the printed proof yields
    proved: Figure | None
    lower: Figure | None

    @property
    def printed(self) -> Figure | None:
        return next((reading for reading in self.readings if not reading.claim.label), None)

    @property
    def looseness(self) -> float | None:
        """By how much the document's constant, stated or else yielded by its proof, exceeds the proved one."""
        theirs = self.stated or self.printed
        return float(theirs.value / self.proved.value) if theirs and self.proved else None

    @property
    def gap(self) -> float | None:
        return float(self.proved.value / self.lower.value) if self.proved and self.lower else None

    @property
    def sharp(self) -> bool:
        return bool(self.proved and self.lower and self.proved.value <= SHARP_WITHIN * self.lower.value)


def _bound_in(claim: ClaimRecord) -> Term | None:
    """The conclusion with its constant left open, if it has one."""
    if claim.quoted or claim.purpose in ("needs", "does_not_need", "derived"):
        return None
    try:
        statement = claim.context.read(claim.scaled or claim.text)
        return canonical(statement.conclusion) if statement.hides_constant else None
    except InputError:
        return None


def families(roots: Sequence[ClaimRecord]) -> list[Family]:
    found: dict[tuple[ClaimRecord, Term], Family] = {}
    for root in roots:
        for claim in root.with_descendants():
            if claim.root is root and (bound := _bound_in(claim)) is not None:
                family = found.setdefault((root, bound), Family(root))
                {"printed": family.printed, "lower": family.lower, "": family.forms}[claim.purpose].append(claim)
    return sorted(found.values(), key=lambda family: (roots.index(family.root), not family.lower))


def narrowed(selection: Selection) -> Selection:
    """Only the claims that the table of constants is made from."""
    claims: dict[ResultRecord, list[ClaimRecord]] = {}
    for result, chosen in selection.claims.items():
        shown = [family for family in families([claim for claim in chosen if claim.root is claim]) if family.shown]
        claims[result] = [claim for family in shown for claim in (*family.forms, *family.printed, *family.lower)]
        claims[result] += [claim for claim in chosen if _unreadable(claim)]
    return replace(selection, claims=claims)


def _unreadable(claim: ClaimRecord) -> bool:
    """Such a claim is audited too, so that a mistake in it is reported rather than passed over."""
    return claim.purpose in ("printed", "lower") and _bound_in(claim) is None


def rows(claims: Sequence[ClaimRecord], settle: Callable[[ClaimRecord], Settled]) -> list[Row]:
    """A row for each bound of a statement, and for any other whose constant the module pins."""
    table: dict[str, Row] = {}
    for family in families(list(dict.fromkeys(claim.root for claim in claims))):
        if not family.shown:
            continue
        row = _row(family, settle)
        if row.id in table:
            row.id = row.about.id
        if (row.proved or row.lower) and (family.pinned or row.id == family.root.id):
            table[row.id] = row
    return list(table.values())


def _row(family: Family, settle: Callable[[ClaimRecord], Settled]) -> Row:
    def certified(claims: list[ClaimRecord], verdict: str) -> list[Figure]:
        accepted = [claim for claim in claims if settle(claim).verdict == verdict and not settle(claim).problem]
        rounding: Rounding = "up" if verdict == "proved" else "down"
        texts = (settle(claim).constant or as_notation(claim.declared_constant) for claim in accepted)
        return [Figure(c, text, rounding, settle(c).certificate) for c, text in zip(accepted, texts, strict=True)]

    searched = [Figure(form, found[0], "down", found[1]) for form in family.forms if (found := settle(form).too_small)]
    lower = max(certified(family.lower, "refuted") + searched, key=lambda figure: figure.value, default=None)
    readings, forms = certified(family.printed, "proved"), certified(family.forms, "proved")
    about = lower.claim if lower else (forms or readings)[0].claim if forms or readings else None
    about = (about.parent if about and about.purpose else about) or family.root
    # A constant that is proved under further hypotheses says nothing of this claim.
    upper = [f for f in forms + readings if set(f.claim.statement.hypotheses) <= set(about.statement.hypotheses)]
    explicit = family.root.scaled and family.root in family.forms
    stated = Figure(family.root, as_notation(family.root.declared_constant), "up") if explicit else None
    return Row(family.root.id, about, stated, readings, min(upper, key=lambda f: f.value, default=None), lower)
