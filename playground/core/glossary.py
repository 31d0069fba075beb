"""What the field's terms mean, for tooltips wherever they stand."""

import re
import tomllib
from collections.abc import Iterator
from functools import cache

from playground.core.resources import resource


@cache
def _meanings() -> dict[str, str]:
    entries = tomllib.loads(resource("glossary.toml").read_text(encoding="utf-8"))
    return {name.lower(): words for names, words in entries.items() for name in names.split("|")}


@cache
def _pattern() -> re.Pattern[str]:
    # Alone in a sentence, these are verbs.
    names = sorted(_meanings().keys() - {"train", "test"}, key=len, reverse=True)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(map(re.escape, names))})s?(?![\w-])", re.IGNORECASE)


def meaning(term: str) -> str:
    """Nothing if it is not a term."""
    name = " ".join(term.lower().split())
    return _meanings().get(name) or _meanings().get(name.removesuffix("s"), "")


def terms_in(text: str) -> Iterator[re.Match[str]]:
    return _pattern().finditer(text)


def explained(text: str) -> str:
    """The meaning of a short label: its own, or that of each term in it."""
    return meaning(text) or " ".join(f"{term[0]}: {meaning(term[0])}" for term in terms_in(text))
