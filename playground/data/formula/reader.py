"""Reads formulas as people write them."""

import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from itertools import pairwise
from typing import NamedTuple, NoReturn

from playground.core import limits
from playground.core.errors import InputError
from playground.core.notation import GREEK, is_compound, outside_brackets
from playground.core.numbers import listed
from playground.data.formula.functions import CONSTANTS, FUNCTIONS, PAIRED, SYNONYMS
from playground.data.formula.tree import Node, constant, named, number

_CLOSERS = {"(": ")", "[": "]", "{": "}", "|": "|"}
_SPELLINGS = {"**": "^", "π": "pi", "√": "sqrt", "÷": "/"} | dict.fromkeys("·⋅×∙∗", "*") | SYNONYMS
_PLAIN = str.maketrans("−–₀₁₂₃₄₅₆₇₈₉", "--0123456789")
_POWERS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_RAISED = str.maketrans("⁻" + _POWERS, "-0123456789")
_LETTER, _IN_WORD = rf"[^\W\d{_POWERS}π]", rf"[^\W{_POWERS}π]"
_WORD = re.compile(f"{_LETTER}{_IN_WORD}*")
_SYMBOL = re.compile(
    rf"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)|(?P<raised>⁻?[{_POWERS}]+)"
    r'|(?P<quoted>"[^"]+")|(?P<function>√)|(?P<constant>π)|(?P<sign>\*\*|\S)'
)
_CALLS = (*FUNCTIONS, *PAIRED, *SYNONYMS)
_LEFT_SIDE = re.compile(rf"\s*({_WORD.pattern})\s*(\([\w,\s]*\))?\s*=")
# The longest chain of operations is bounded by the formula's length.
_DEEPEST = 60


def read(
    text: str, known: Mapping[str, str], parameters: bool = False, what: str = "", strict: bool = False
) -> Node:
    """`known` takes spellings to names. Other words are parameters, or are refused as not being `what`.

    If it is `strict` or has parameters, 1/2x is refused, where otherwise it is x/2.
    """
    limits.require_at_most(len(text), limits.FORMULA_CHARACTERS, "characters in the formula")
    reader = _Reader(text, known, parameters, what, strict or parameters)
    if reader.next.kind == "end":
        raise InputError("The formula is empty." + " Try a*x + b." * parameters)
    tree = reader.sum()
    if reader.next.kind != "end":
        reader.unexpected()
    return tree


def left_side(text: str, known: Iterable[str]) -> str:
    """All up to the equals sign, with it; empty if there is none but in a name such as sex = male."""
    names = _either(way for way in known if "=" in way and way in text)
    ends = (found.end() for found in re.finditer(f'{names}|"[^"]*"|=', text) if found[0] == "=")
    return text[: next(ends, 0)]


def result_of(left: str) -> tuple[str, list[str]]:
    """The N and the t of "N(t) =", or else the whole of a left side."""
    left = left.removesuffix("=").strip().strip('"')
    call = re.fullmatch(rf"({_WORD.pattern})\s*\((.*)\)", left)
    return (call[1], [each.strip() for each in call[2].split(",")]) if call else (left, [])


def require_apart(text: str, tree: Node, known: Mapping[str, str], expected: Iterable[str] = ()) -> None:
    """Refuses a parameter such as nRT that may hide an input, the sooner if that is `expected` and absent."""
    words = [name for name in tree.names if name not in known.values()]
    missing = set(expected) - set(tree.names)
    for word in words:
        if f'"{word}"' in text or re.fullmatch(rf"(?:{_either(GREEK)})[0-9]*", word):
            continue
        # Vmax, offset and E_act read as words, and nRT and mgh as letters.
        spoken = "_" in word or re.fullmatch("(?=.*[aeiouy])[A-Za-z][a-z]{3,}[0-9]*|max|min", word)
        for way in (way for way in known if way in word):
            if not re.search(rf"(?<!_){re.escape(way)}(?![0-9_])", word):
                continue
            last, absent = word.endswith(way), known[way] in missing
            if spoken:
                beside = len(words) < len(tree.names) and "_" not in word
                hides = (last and way.isupper()) or (absent and beside and (last or len(way) > 2))
            else:
                hides = last or absent or (way.isupper() and way in word[1:])
            if hides:
                letters = re.findall(rf"{_either([way, *GREEK])}|.(?:_.)?[0-9]*", word)
                raise InputError(
                    f"{word} could be one parameter, or a product with {way}. Write {'*'.join(letters)} for "
                    f'the product, or "{word}" in quotes for one parameter.'
                )


def among(noun: str, names: Iterable[str]) -> str:
    """The `what` of `read`."""
    names = list(names)
    shown = names if len(names) <= 8 else [*names[:7], "others"]
    return f"a {noun} (there {'is' if len(names) == 1 else 'are'} {listed(shown or ['none'])})"


def _either(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"


class _Token(NamedTuple):
    kind: str
    word: str
    start: int


class _Reader:
    """Recursive descent, one method per level of precedence."""

    def __init__(
        self, text: str, known: Mapping[str, str], parameters: bool, what: str, strict: bool
    ) -> None:
        self.text, self.parameters, self.what, self.strict = text.translate(_PLAIN), parameters, what, strict
        self.known = {way.translate(_PLAIN): name for way, name in known.items()}
        simple = _LEFT_SIDE.match(self.text)
        # A model's left side is judged against its target, which is not known here.
        left = left_side(self.text, self.known) if parameters else simple[0] if simple else ""
        self.result = result_of(left)[0]
        self.tokens = [*self.scan(len(left)), _Token("end", "", len(text))]
        self.position = self.depth = 0
        self.closer = ""

    def scan(self, at: int) -> Iterator[_Token]:
        typed = self.text.lower()
        present = [way for way in self.known if way.lower() in typed]
        formulas = sorted(filter(self.is_formula, present), key=len, reverse=True)
        present = [way for way in present if way not in formulas]
        names = _either(way for way in present if _WORD.match(way))
        calls = _either(_CALLS)
        whole = re.compile(rf"(?!(?:{calls})\()(?:{names})(?!{_IN_WORD})")
        part = re.compile(f"(?ai:{_either([*_CALLS, *CONSTANTS, *present])})")
        while at < len(self.text):
            if self.text[at].isspace():
                at += 1
                continue
            found = whole.match(self.text, at)
            way = next((way for way in formulas if self.stands_whole(way, at)), "")
            if way and not (found and len(found[0]) > len(way)):
                yield _Token("name", way, at)
                at += len(way)
                continue
            if found:
                yield _Token("name", found[0], at)
            elif self.parameters and (found := _WORD.match(self.text, at)):
                yield from self.factors(found, names)
            elif _WORD.match(self.text, at) and (found := part.match(self.text, at)):
                yield self.known_word(found[0], at)
            else:
                found = _SYMBOL.match(self.text, at)
                assert found and found.lastgroup
                if found.lastgroup == "quoted":
                    yield _Token("name", found[0][1:-1], at)
                else:
                    yield _Token(found.lastgroup, _SPELLINGS.get(found[0], found[0]), at)
            at = found.end()

    def is_formula(self, way: str) -> bool:
        """Whether a name could also be read sign by sign, as 1/T and ln(T) can."""
        words = _WORD.findall(way)
        if not words or not is_compound(way):
            return bool(re.match(rf"(?:{_either(_CALLS)})\(", way))
        return not _WORD.match(way) or all(word in self.known or word in _CALLS for word in words)

    def stands_whole(self, way: str, at: int) -> bool:
        """Whether that name is here, with nothing that takes hold of a part of it, as in V/I^2 or 2*a-b."""
        if not self.text.startswith(way, at):
            return False
        before, after = self.text[:at].rstrip(), self.text[at + len(way) :]
        if re.search("[-+]", outside_brackets(way)):
            return before[-1:] in "(+=," and after.lstrip()[:1] in ")+-,"
        if not is_compound(way):
            return True
        held = re.search(rf"(?:[/÷^√]|\*\*|\b(?:{_either(_CALLS)}))[-\s]*$", before)
        return not (held or re.match(r"[\w.⁻]|\s*(?:\^|\*\*)", after))

    def known_word(self, word: str, at: int) -> _Token:
        lower = word.lower()
        if lower in _CALLS:
            return _Token("function", SYNONYMS.get(lower, lower), at)
        if word in self.known:
            return _Token("name", word, at)
        alike = [way for way in self.known if way.lower() == lower]
        return _Token("name", alike[0], at) if alike else _Token("constant", lower, at)

    def factors(self, found: re.Match[str], names: str) -> Iterator[_Token]:
        """ax, Ae^x and Asin are products: one short parameter, then what is known. Vmax and tau are not."""
        word, at, after = found[0], found.start(), self.text[found.end() :]
        # Among a, b, c, d and e, the last is a parameter too.
        euler = "|e$" if after.lstrip().startswith(("^", "**")) else ""
        single = _either(name for name in _CALLS if SYNONYMS.get(name, name) in FUNCTIONS)
        piece = f"{names}|pi{euler}"
        short = rf"(?:{_either(GREEK)}|{_LETTER})(?:_?[0-9]+)?"
        product = re.fullmatch(rf"(pi)?({short})??((?:{piece})*)(?:({single})((?:{names})?))?", word)
        if word.lower() in (*_CALLS, "pi") and not (word[0] == "A" and word[1:] in _CALLS):
            yield self.known_word(word, at)
        elif product and word not in GREEK:
            for group, text in enumerate(product.groups(), 1):
                for each in re.findall(piece, text) if group == 3 else filter(None, [text]):
                    yield _Token("name", each, at) if group == 2 else self.known_word(each, at)
                    at += len(each)
        else:
            close = get_close_matches(word.lower(), _CALLS, 1, 0.65)
            wordy = word.isalpha() and word.islower()
            if after.startswith("(") and word not in GREEK and (wordy or (close and word[1:] != close[0])):
                hint = f"did you mean {close[0]}?" if close else f"for a product, write {word}*(…)"
                self.fail(f"'{word}' is not a known function ({hint})", _Token("name", word, at))
            yield _Token("name", word, at)

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    @property
    def sign(self) -> str:
        return self.next.word if self.next.kind == "sign" else ""

    def take(self) -> _Token:
        self.position += 1
        return self.tokens[self.position - 1]

    def sum(self) -> Node:
        tree = self.product()
        while self.sign in ("+", "-"):
            tree = Node(self.take().word, (tree, self.product()))
        return tree

    def product(self) -> Node:
        first = self.next
        tree = top = self.signed()
        while self.sign in ("*", "/") or self.factor_follows():
            sign = self.take().word if self.sign in ("*", "/") else "*"
            below, factor = self.next, self.signed()
            if self.strict and sign == "/" and self.factor_follows():
                top = top.arguments[0] if top.kind == "negative" else top
                # 1/2 g t² is how physicists write a half.
                if not (top.kind == factor.kind == "number" and self.text[self.next.start - 1].isspace()):
                    self.ambiguous(first, below)
            tree = Node(sign, (tree, factor))
            top = factor if sign == "*" else tree
        return tree

    def ambiguous(self, first: _Token, below: _Token) -> NoReturn:
        after = self.next
        while self.factor_follows():
            self.signed()
        cuts = first.start, below.start, after.start, self.next.start
        top, bottom, rest = (self.text[start:end] for start, end in pairwise(cuts))
        rest = rest.rstrip()
        raise InputError(
            f"{top}{bottom}{rest} can be read in two ways. "
            f"Write {top}({bottom}{rest}) or ({top}{bottom.rstrip()})*{rest}."
        )

    def factor_follows(self) -> bool:
        """Whether a product is written with no sign, as in 2x. Inside bars, the next bar closes them."""
        if self.next.kind == "number":
            return self.tokens[self.position - 1].word in _CLOSERS.values()
        opens = self.sign in _CLOSERS and self.sign != self.closer
        return opens or self.next.kind in ("name", "constant", "function")

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > _DEEPEST:
            self.fail(f"The formula is nested more than {_DEEPEST} deep", self.next)
        if self.sign in ("+", "-"):
            tree = Node("negative", (self.signed(),)) if self.take().word == "-" else self.signed()
        else:
            tree = self.atom()
            if power := self.exponent():
                tree = Node("^", (tree, power))
        self.depth -= 1
        return tree

    def exponent(self) -> Node | None:
        if self.next.kind == "raised":
            return number(float(self.take().word.translate(_RAISED)))
        if self.sign == "^":
            self.take()
            return self.signed()
        return None

    def atom(self) -> Node:
        token = self.next
        if self.sign in _CLOSERS:
            return self.bracket()[0]
        if token.kind == "function":
            return self.function() if token.word in FUNCTIONS else self.paired()
        if token.kind == "name":
            if token.word == self.result:
                self.fail(f"{token.word} stands on both sides of the equals sign", token)
            if token.word not in self.known and not (self.parameters and _WORD.fullmatch(token.word)):
                self.fail(f"'{token.word}' is not {self.what}", token)
            return named(self.known.get(self.take().word, token.word))
        if token.kind == "constant":
            return constant(self.take().word)
        if token.kind != "number":
            self.unexpected()
        return number(float(self.take().word))

    def paired(self) -> Node:
        token = self.take()
        values = self.bracket(commas=True) if self.sign == "(" else []
        if len(values) < 2 or (len(values) > 2 and token.word not in ("min", "max")):
            name = token.word.replace("^", "pow")
            self.fail(f"{name} needs two values, as in {name}(x, 2),", token)
        tree = values[0]
        for value in values[1:]:
            tree = Node(token.word, (tree, value))
        return tree

    def function(self) -> Node:
        name = self.take()
        # In sin² x the power is written first and applied last.
        power = self.exponent()
        if power and not power.names and power({}) == -1:
            self.fail(f"{name.word}⁻¹ could mean 1/{name.word} or an inverse such as asin", name)
        if self.sign in ("(", "[", "{"):
            inner = self.bracket()[0]
        else:
            # sin 2x cos x is sin(2x)·cos(x).
            inner = self.signed()
            while self.next.kind in ("name", "constant"):
                inner = Node("*", (inner, self.signed()))
        tree = Node(name.word, (inner,))
        return Node("^", (tree, power)) if power else tree

    def bracket(self, commas: bool = False) -> list[Node]:
        """The values up to the matching closer."""
        opener = self.take()
        outer, self.closer = self.closer, _CLOSERS[opener.word]
        values = [self.sum()]
        while commas and self.sign == ",":
            self.take()
            values.append(self.sum())
        if self.next.kind == "end":
            self.fail(f"'{opener.word}' is never closed", opener)
        if self.sign != self.closer:
            self.unexpected()
        self.take()
        self.closer = outer
        return [Node("abs", (values[0],))] if opener.word == "|" else values

    def unexpected(self) -> NoReturn:
        token = self.next
        if token.kind == "end":
            raise InputError(f"Something is missing at the end of the formula, after '{self.text[-12:]}'.")
        if token.word == ",":
            self.fail("A comma is out of place (decimals take a point, as in 0.5)", token)
        if token.kind == "number":
            self.fail(f"A sign such as * or ^ is missing before {token.word}", token)
        for word in _WORD.finditer(self.text):
            if token.kind == "sign" and word.start() <= token.start < word.end():
                cause = f"'{word[0]}' is not {self.what} or a known function"
                self.fail(cause, token._replace(start=word.start()))
        self.fail(f"{self.text[token.start]!r} is out of place", token)

    def fail(self, cause: str, token: _Token) -> NoReturn:
        raise InputError(f"{cause} at character {token.start + 1} of the formula.")
