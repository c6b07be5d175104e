"""The kinds that undeclared names must have, going by their use: `\\|X\\beta\\|` shows a matrix and a vector."""

from __future__ import annotations

from collections.abc import Sequence

from certify.latex.kinds import ARRAYS, FLIPPED, Kinds, is_moment_norm, is_power
from certify.latex.syntax import Node, free_names, label

MATRIX_NORMS = frozenset({"F", "op", "Fro", "fro", "Frob", "Frobenius", "HS", "max", "sp", "spec"})
_ON_SETS = ("union", "intersection", "difference")
_ON_MATRICES = frozenset({"trace", "rank", "pinv", "inv"})


class Uses(Kinds):
    def study(self, formulas: Sequence[Node]) -> None:
        for formula in formulas:
            for node in formula.walk():
                self.indices.update(name for name in node.binds if node.text in ("sum", "prod"))
                self._sets(node)
                for operand in _numeric_operands(node):
                    self._note_number(operand)
        for _ in range(3):
            before = len(self.kinds)
            for stage in (self._forced, self._multiplied, self._alike):
                for formula in formulas:
                    for node in formula.walk():
                        stage(node)
            if len(self.kinds) == before:
                break

    def _note_number(self, node: Node) -> None:
        if node.op in ("brackets", "neg", "add", "divide"):
            for arg in node.args:
                self._note_number(arg)
        elif node.op == "product":
            if not any(map(_may_transpose, node.args)):
                for arg in node.args:
                    self._note_number(arg)
        elif node.op == "sup" and is_power(node):
            self._note_number(node.args[0])
        elif node.op in ("name", "sub"):
            self.numbers.add(label(node))

    def _sets(self, node: Node) -> None:
        args: Sequence[Node] = ()
        if node.op == "sub":
            args = [key for key in node.args[1:] if _is_set_operation(key)]
        elif node.op == "abs":
            args = [arg for arg in node.args if arg.head.font == "script" or _is_set_operation(arg)]
        elif node.text in ("card", "⊆", "⊇"):
            args = node.args
        elif node.text in ("∈", "∉") and node.args[0].is_name(*self.indices):
            args = node.args[1:]
        for arg in args:
            self.want(arg, "subset")

    def _forced(self, node: Node) -> None:
        args = node.args
        if node.op == "norm":
            which = label(args[1]) if args[1:] else ""
            if which in MATRIX_NORMS - {"max"}:
                self.want(args[0], "matrix")
        elif node.op == "call" and node.text in _ON_MATRICES:
            self.want(args[0], "matrix")
        elif node.op == "apply" and label(args[0]) in ("lambda_min", "lambda_max", "sigma_max", "sigma_min"):
            self.want(args[1], "matrix")
        elif node.op == "relation" and node.text in "⪯⪰≺≻":
            for side in args:
                self.want(side, "matrix")
        elif node.op == "relation" and node.text == "∈" and args[1].op == "space" and args[1].args:
            self.want(args[0], "matrix" if args[1].args[1:] else "vector")
        elif node.op == "P" or (node.op == "call" and node.text == "ind"):
            self._event(args[0])
        elif node.op == "apply" and args[0].head.is_name("grad"):
            self.want(node, "vector")

    def _multiplied(self, node: Node) -> None:
        if node.op == "product":
            self._transposed(node.args)
            bold = [factor for factor in node.args if factor.op == "name" and factor.font.startswith("bold")]
            for factor in bold if bold[1:] else ():  # as numbers they would commute
                self.want(factor, "matrix" if factor.text[0].isupper() else "vector")
        elif node.text == "entries" and _may_transpose(node.args[2]):
            self.want(node.args[2].args[0], "vector")
        elif node.op == "inner" or (node.op == "call" and node.text == "support"):
            for arg in node.args:
                self.want(arg, "vector")
        elif node.op == "norm" and not is_moment_norm(node):
            inner = node.args[0].bare
            is_spectral = [label(which) for which in node.args[1:2]] in ([], ["2"]) and self._looks_like_matrix(inner)
            is_matrix = is_spectral and all(name[0] not in "XYZWUV" for name in free_names(inner))
            self.want(inner, "matrix" if is_matrix or _is_plainly_square(inner) else "vector")
            if is_weighted(node) and self._looks_like_matrix(node.args[1]):
                self.want(node.args[1], "matrix")

    def _alike(self, node: Node) -> None:
        if node.op == "add" or (
            node.op == "relation" and (node.text in ("=", ":=", "=:", "!=", "≡") or node.args[1].text.startswith("arg"))
        ):
            kinds = [kind for kind in map(self.kind, node.args) if kind in (*ARRAYS, "subset", "formula")]
            for arg in node.args if kinds else ():
                self.want(arg, kinds[0])
        elif node.op == "product":
            self._after_matrix(node.args)
        elif node.op == "apply" and len(node.args) == 2 and not self.declared(label(node.args[0])):
            domain = f"{label(node.args[0])}(#)"
            if (kind := self.kind(node.args[1])) in ("vector", "matrix"):
                self.kinds.setdefault(domain, kind)
            elif domain in self.kinds and not self.is_constant(node.args[1]):
                self.want(node.args[1], self.kinds[domain])

    def _event(self, node: Node) -> None:
        if node.op in ("brackets", "and", "or", "not", "given") or (node.op == "call" and node.text in _ON_SETS):
            for arg in node.args:
                self._event(arg)
        elif node.op == "binder":
            self._event(node.args[2])
        elif node.op == "sup" and node.args[1].is_name("c", "C"):
            self._event(node.args[0])
        elif node.op in ("name", "sub") and not self.own_kind(node) and not node.head.is_name(*"XYZ"):
            self.kinds[self.key(node)] = "formula"

    def _looks_like_matrix(self, node: Node) -> bool:
        if (kind := self.kind(node)) is not None and kind != "real":
            return kind == "matrix"
        if node.op in ("brackets", "neg", "divide"):
            return self._looks_like_matrix(node.args[0])
        if node.op == "add":
            return all(map(self._looks_like_matrix, node.args))
        if node.op == "product":
            return self._looks_like_matrix(next((f for f in node.args[::-1] if not self.is_constant(f)), node.args[-1]))
        if node.op in ("sup", "transpose"):
            return self._looks_like_matrix(node.args[0])
        head = node.head
        is_indexed = node.op == "sub" and self.key(node).endswith("#") and head.text[:1] in "XYZ"
        is_indexed = is_indexed or (self.capital_vectors and head.text[:1] in "XYZUVW")
        is_capital = head.op == "name" and head.text[0].isupper() and head.text.partition("_")[0] not in ("Y", "Delta")
        return kind is None and is_capital and not is_indexed

    def _transposed(self, factors: Sequence[Node]) -> None:
        for at, factor in enumerate(factors):
            later = [other for other in factors[at + 1 :] if self.kind(other) != "real" or _has_t(other)]
            if factor.op == "transpose" or self.transposes(factor):
                base = factor.args[0]
            elif (
                _has_t(factor)
                and ("T" not in self.numbers or not self.is_constant(factor.args[0]))
                and self.kind(factor.args[0]) is None
            ):
                base = factor.args[0]
                is_outer = at and (factors[at - 1].head.text == base.head.text or self._looks_like_matrix(base))
                is_rate = base.is_name("gamma", "rho") and not any(map(self.kind, later))
                if not (later or is_outer) or is_rate or base.head.is_name("e"):
                    continue
            else:
                continue
            self.want(base, "matrix" if self._looks_like_matrix(base) else "vector")
            if self.kind(base) == "vector":
                stop = next((n + 1 for n, other in enumerate(later) if self.kind(other) == "vector"), len(later))
                if later:
                    self._want_product(later[:stop], "vector")
                elif at:
                    self._want_product(factors[:at], "vector")
            elif at and self._looks_like_matrix(factors[at - 1]) and not self.is_constant(factors[at - 1]):
                self.want(factors[at - 1], "matrix")

    def _after_matrix(self, factors: Sequence[Node]) -> None:
        for at, factor in enumerate(factors[1:], 1):
            before = factors[at - 1]
            is_capital = factor.head.text[:1].isupper() and label(factor.head) not in self.numbers
            if self.kind(before) == "row" and self.kind(factor) is None and is_capital and factors[at + 1 :]:
                self.want(factor, "matrix")
            elif (
                self.kind(before) == "matrix"
                and self.kind(factor) is None
                and (is_capital or not self.is_constant(factor))
            ):
                is_inner = any(self.kind(other) in ARRAYS for other in factors[at + 1 :]) and factor.op != "transpose"
                is_matrix = self._looks_like_matrix(factor) or (is_inner and factor.head.text[:1].isupper())
                self.want(factor, "matrix" if is_matrix else "vector")
            elif self.kind(factor) in ARRAYS and self._looks_like_matrix(before) and not self.is_constant(before):
                self.want(before, "matrix")

    def want(self, node: Node, kind: str) -> None:
        """Give kinds to the unknown names in the node, so that it has this one."""
        args = node.args
        if node.op in ("brackets", "neg", "divide", "E"):
            if not (node.text == "{}" and kind == "subset"):
                self.want(args[0], kind)
        elif node.op == "add" or (node.op == "call" and node.text in ("sign", *_ON_SETS)):
            for arg in args:
                self.want(arg, kind)
        elif node.op in ("Var", "Cov") and kind == "matrix":
            for arg in args:
                self.want(arg, "vector")
        elif node.op == "cases":
            for arg in args[::2]:
                self.want(arg, kind)
        elif node.op == "binder" and node.text == "sum":
            self.want(args[2], kind)
        elif node.op == "transpose" or (_has_t(node) and (kind == "row" or kind == "matrix" or self.transposes(node))):
            self.want(args[0], FLIPPED.get(kind, kind))
        elif node.op == "product":
            self._want_product(args, kind)
        elif node.op == "sup" and ((kind == "matrix" and args[1].op != "tuple") or args[1].is_name("c", "C")):
            self.want(args[0], kind)
        elif self.kind(node) is not None or kind == "row":
            return
        elif node.op == "sub" and kind == "vector" and len(args) == 2 and self._may_be_set(args[1], args[0]):
            self.want(args[1], "subset")
            self.want(args[0], kind)
        elif node.op == "sub" and node.head.op != "name":
            self.want(args[0], "matrix")
        elif node.op == "apply" and kind != "formula":
            self.kinds.setdefault(f"{label(args[0])}()", kind)
        elif node.op in ("name", "sub", "sup") and node.head.op == "name":
            self.kinds.setdefault(self.key(node), kind)

    def _may_be_set(self, key: Node, base: Node) -> bool:
        """In `\\beta_N`, N is a set. In `x_T` it is the last step."""
        is_capital = key.head.op == "name" and key.head.text[0] in "AIJMNS" and label(key) not in self.numbers
        return self.is_set(key) or (
            is_capital and self.kind(key) is None and (key.head.text[0] == "S" or self.kind(base) == "vector")
        )

    def _want_product(self, factors: Sequence[Node], kind: str) -> None:
        kinds = [self.kind(factor) for factor in factors]
        unknown = [factor for factor, found in zip(factors, kinds, strict=True) if found is None]
        if kind == "subset" or not unknown:
            return
        if "row" in kinds or any(map(_has_t, unknown)):
            self._transposed(factors)
            if "row" in map(self.kind, factors):
                return
        likely = [factor for factor in unknown if not self.is_constant(factor)]
        if kind == "row":
            return
        if kind not in kinds:
            last = (likely or unknown)[-1]
            self.want(last, kind)
        for factor in likely:
            if self._looks_like_matrix(factor):
                self.want(factor, "matrix")


def is_weighted(norm: Node) -> bool:
    """Whether the subscript may be the A of `\\|x\\|_A`."""
    return len(norm.args) == 2 and label(norm.args[1]) not in MATRIX_NORMS and norm.args[1].head.font != "script"


def _is_set_operation(node: Node) -> bool:
    is_complement = node.op == "sup" and node.args[1].is_name("c")
    return is_complement or (node.op == "call" and node.text in _ON_SETS)


def _is_plainly_square(node: Node) -> bool:
    """It has a term that ends in I or in a transpose."""
    if node.op in ("add", "neg", "brackets"):
        return any(map(_is_plainly_square, node.args))
    last = node.args[-1] if node.op == "product" else node
    return last.head.is_name("I") or (node.op == "product" and _may_transpose(last) and last.head.text.isupper())


def _may_transpose(node: Node) -> bool:
    return node.op == "transpose" or _has_t(node)


def _has_t(node: Node) -> bool:
    return node.op == "sup" and node.args[1].is_name("T")


def _numeric_operands(node: Node) -> Sequence[Node]:
    if node.op == "divide":
        return node.args[1:]
    if node.op == "relation" and node.text in ("<=", "<", ">=", ">", "<~", ">~"):
        return node.args
    if node.op == "call" and node.text in ("sqrt", "log", "exp"):
        return node.args
    return node.args[1:] if node.op == "range" else ()
