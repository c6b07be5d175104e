"""What the words around a formula say: the sorts of its letters, and whether it is claimed, supposed or defined."""

from __future__ import annotations

import re

_KINDS = {
    "matrix": "matrix", "matrices": "matrix", "vector": "vector", "vectors": "vector", "integer": "integer",
    "integers": "integer", "scalar": "real", "scalars": "real", "constant": "real", "constants": "real",
    "number": "real", "numbers": "real", "reals": "real", "function": "function", "functions": "function",
    "operators": "matrix", "event": "formula", "events": "formula", "variable": "", "variables": "",
}  # fmt: skip
_NOUN = f"({'|'.join(_KINDS)})"
_ADJECTIVES = r"((?:(?!of |in |with |for |to |and then|on |that |the )[\w.,()§-]+ ){0,6}?)"
_RANDOM = re.compile(r"random|gaussian|\bnormal\b|rademacher|bernoulli|noise|i\.?i\.?d")
_BEFORE = re.compile(rf"\b((?:(?:complex|{_RANDOM.pattern})\S* )*){_NOUN}(?: §,?| and)* ?$")
_IS = r"(?:,? ?(?:and )?§)* ?(?:be|is|are|denotes?) (?:an? |the )?"
_AFTER = re.compile(rf"{_IS}{_ADJECTIVES}{_NOUN}\b")
_OF = re.compile(r"\b(of|by|on|with)( \w+)? ?$")
_SUPPOSES = re.compile(
    r"\b(suppose|supposing|assume[sd]?|assuming|if|iff|let|provided|whenever|as long as|such that|choose|chosen|pick|"
    r"requires?|want|need|suffices|enough|wish|solves?|subject to|unless|satisfying|define[sd]?|consider)\b"
    # These say so only among the last words.
    r"|\b(assumptions?|conditions?|events?|constraints?|case|when|model|(?<!\w )set|we set|take|"
    r"taking|setting|choosing|solving|contradiction|otherwise|equivalent(ly)?|equations?|hypothesis)( \S+){0,2} ?:?$"
)
_CONCLUDES = re.compile(
    r"\b(then|we (have|get|obtain|find|see|conclude)|one has|hence|thus|therefore|gives?|yields?|implies|"
    r"follows|holds)\b"
)
_DEFINES = re.compile(r"\b(let|letting|defin\w+|denot\w+|write|writing|put|set|setting|where|model)\b")
_GOES_ON = re.compile(r"[,;]? ?(where|with|for|here|whenever|when|if|provided|as long as|in which)\b")
_SENTENCE_END = re.compile(r"(?<!\b[a-z])(?<!\bresp)(?<!\bcf)[.?!¶](?: |$)|¶")
FORMULA = "§"  # stands for a formula among the words


def last_sentence(words: str) -> str:
    return _SENTENCE_END.split(words[-400:].lower().rstrip(" ¶"))[-1]


def first_sentence(words: str) -> str:
    return _SENTENCE_END.split(words[:400].lower())[0]


def sort_beside(before: str, after: str) -> tuple[str, bool]:
    """The kind that the words give a letter, if any, and whether they call it random."""
    said = "" if _OF.search(before[-30:]) else first_sentence(after)
    if found := _AFTER.match(said) or _BEFORE.search(last_sentence(before)):
        return "complex" if "complex" in found[1] else _KINDS[found[2]], bool(_RANDOM.search(found[1]))
    return "", bool(re.match(rf"{_IS}{_ADJECTIVES}(?:{_RANDOM.pattern})", said))


def is_no_constant(before: str, after: str) -> bool:
    """Whether the words give e or π a meaning of the author's own."""
    words = last_sentence(before)[-40:] + first_sentence(after)[:60]
    return bool(re.match(_IS, after.lower())) and not re.search("euler|base|constant|circ|rational|transc", words)


def names_a_norm(before: str, after: str) -> bool:
    words = last_sentence(before)[-40:] + first_sentence(after)[:60]
    return bool(re.search(r"\b(a|any|arbitrary|general|some|frobenius|sup\w*) norms?\b", words))


def changes_base(words: str) -> bool:
    return bool(re.search(r"\blog(s|arithms) [^.]{0,40}base[ ~-]*(2|10|two|ten)\b", words.lower()))


def introduces(before: str) -> bool:
    """Whether a letter starts afresh here, whatever it was defined to be before."""
    return bool(re.search(r"\b(any|all|every|each|arbitrary|general|fix|let)( \w+){0,2} ?$", last_sentence(before)))


def _last_clause(before: str) -> str:
    return _CONCLUDES.split(last_sentence(before))[-1] or ""


def supposes(before: str) -> bool:
    """Whether the words lead up to something that is not claimed. `If x > 0, ...` leads up to a claim."""
    clause = re.split(f"{FORMULA} ,(?! (?:and|where|with|such|for|or|{FORMULA}))", _last_clause(before))[-1]
    is_reason = clause.endswith(",") and not re.search(
        r"(that is|namely|i\.e\.|contradiction|otherwise|equivalently),$", clause
    )
    return (
        bool(_SUPPOSES.search(clause.rstrip(",")))
        and not is_reason
        and not re.search(r"\b(by|under|from|using)\b.*(assumption|condition|hypothesis)", clause)
    )


def defines(before: str) -> bool:
    clause = _last_clause(before)
    return bool(_DEFINES.search(clause)) and not re.search(
        r"\b(by|from|using) (the )?definition|\b(if|for|since|because|that|can write)\b", clause
    )


def goes_on(after: str) -> bool:
    """Whether the sentence of a display goes on to say what its letters are."""
    return bool(_GOES_ON.match(after.lower()))


def only_likely(before: str, after: str) -> bool:
    return bool(
        re.search(r"with (high |overwhelming )?prob|w\. ?(h\. ?)?p\b", last_sentence(before) + first_sentence(after))
    )


def is_absurd(after: str) -> bool:
    return bool(re.search("contradict|absurd|impossible|false|wrong|\\bmod(ulo)?\\b", first_sentence(after)))
