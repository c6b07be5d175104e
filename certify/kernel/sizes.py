"""Which names a statement uses as sizes. Each is a positive integer throughout, so they are found before parsing."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import takewhile

from certify.kernel.tokens import Token, tokenize

_SORTS = {"vector": (0,), "subset": (0,), "index": (0,), "matrix": (0, 1)}
_ARRAYS = {"eye": (0,), "ones": (0,), "zeros": (0,)}
_OPENING, _CLOSING = ("(", "[", "{"), (")", "]", "}")


def sizes_in(let: Iterable[str], others: Iterable[str]) -> tuple[str, ...]:
    """A parameter is not the variable of the same name. If it is a size, then so is a name that is passed for it."""
    takers: dict[str, tuple[int, ...]] = dict(_ARRAYS)
    found: list[str] = []
    for line in let:
        texts = [token.text for token in tokenize(line)]
        parameters = texts[2 : texts.index(")") : 2] if texts[1:2] == ["("] and ")" in texts else []
        used = _used_as_sizes(line, takers | {texts[0]: ()} if parameters else takers)
        found += [name for name in used if name not in parameters]
        if parameters:
            takers[texts[0]] = tuple(at for at, name in enumerate(parameters) if name in used)
        else:
            declared = takewhile(lambda text: text not in (":", "=="), texts)
            takers |= {name: () for name in declared if name in takers}
    return tuple(dict.fromkeys([*found, *[name for line in others for name in _used_as_sizes(line, takers)]]))


def _used_as_sizes(line: str, takers: dict[str, tuple[int, ...]]) -> list[str]:
    return [
        name for callee, is_sort, at, name in _passed(line) if at in (_SORTS if is_sort else takers).get(callee, ())
    ]


@lru_cache(maxsize=4096)
def _passed(line: str) -> tuple[tuple[str, bool, int, str], ...]:
    """Each free name that is an argument: the callee, whether it stands where a sort does, the position, the name."""
    tokens = tokenize(line)
    bound: dict[str, list[tuple[range, range]]] = {}
    for name, scope, own in _bindings(tokens):
        bound.setdefault(name, []).append((scope, own))
    found, calls = [], list[tuple[str, bool, int]]()
    for at, token in enumerate(tokens[:-1]):
        if token.text in _OPENING:
            before = [earlier.text for earlier in tokens[max(at - 4, 0) : at]]
            opens_a_sort = before[-2:-1] in ([":"], ["random"]) or before[-3:-1] in (
                ["function", "("],
                ["property", "("],
            )
            is_sort = opens_a_sort or before[-4:-1:2] == ["for", "in"]
            calls.append((before[-1] if before and token.text == "(" else "", is_sort and before[-1] in _SORTS, 0))
        elif token.text in _CLOSING and calls:
            calls.pop()
        elif token.text == "," and calls:
            calls[-1] = (*calls[-1][:2], calls[-1][2] + 1)
        elif calls and token.kind == "name" and tokens[at - 1].text in ("(", ","):
            free = not any(at in scope and at not in own for scope, own in bound.get(token.text, ()))
            found += [(*calls[-1], token.text)] * (free and tokens[at + 1].text in (",", ")"))
    return tuple(found)


def _bindings(tokens: Sequence[Token]) -> Iterator[tuple[str, range, range]]:
    """Each name after a `for`, the tokens of its brackets, and those of its own sort, which lie outside its scope."""
    brackets: list[tuple[int, list[int]]] = []
    for at, token in enumerate(tokens):
        if token.text in _OPENING:
            brackets.append((at, []))
        elif token.text == "for" and brackets:
            brackets[-1][1].append(at)
        elif token.text in _CLOSING and brackets:
            start, clauses = brackets.pop()
            yield from ((tokens[clause + 1].text, range(start, at), range(clause, clause + 8)) for clause in clauses)
