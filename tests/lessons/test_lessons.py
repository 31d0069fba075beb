import random
import re
from functools import reduce

import pytest
import tomli_w
from ziamath.tex import tex2mml

from playground.cli import main
from playground.core.errors import InputError
from playground.core.resources import resource
from playground.lessons.actions import ACTIONS, perform
from playground.lessons.formulas import formula_faults, paragraphs
from playground.lessons.library import read, shipped
from playground.lessons.locks import LOCKS
from playground.lessons.measures import MEASURES
from playground.lessons.measures.state import State
from playground.lessons.playing import filled, opening
from playground.session import edits

LESSON = """format = 1
title = "Mine"  # a comment to keep
[[step]]
title = "One"
text = "F is <<F>>"
claim = [{claim}]
goal = ["regression.degree == 3"]
setup = {{ preset = "eight_points", lab = "regression", regression.degree = 1 }}
solution = {{ regression.degree = {degree} }}
"""


def written(tmp_path, claim='"a == 0.75"', degree=3):
    path = tmp_path / "mine.toml"
    path.write_text(LESSON.format(claim=claim, degree=degree))
    return path


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_claim_holds_and_every_task_can_be_done_and_failed(name, capsys):
    assert main(["lessons", "--check", name]) == 0, capsys.readouterr().out
    assert capsys.readouterr().out == f"ok {name}\n"
    lesson = shipped()[name]
    assert lesson.ending and any(step.ask for step in lesson.step)
    for step in lesson.step:
        assert step.has_task and step.success and step.hint and 1 <= len(step.panels) <= 2, step.title
        assert not step.goal or (step.challenge and step.wrong), step.title


def test_the_list_is_one_name_a_line(capsys):
    assert main(["lessons"]) == 0
    assert capsys.readouterr().out.split() == list(shipped()) and len(shipped()) >= 24


@pytest.mark.parametrize(
    ("claim", "degree", "words"),
    [
        ('"a > 1"', 3, "claim 'a > 1' fails"),
        ("", 4, "goal"),
        ('"a >> 1"', 3, "not a condition"),
        ('"z > 1"', 3, "'z'"),
    ],
)
def test_the_check_fails_on_what_is_untrue(tmp_path, capsys, claim, degree, words):
    assert main(["lessons", "--check", str(written(tmp_path, claim, degree))]) == 1
    assert words in capsys.readouterr().out


def test_numbers_in_the_text_are_computed(tmp_path):
    assert opening(read(written(tmp_path)), 0).text == "F is 3.583"


@pytest.mark.parametrize("name", ["__class__", "network.__class__", "data.x", "view.__init__", "os.system"])
def test_a_lesson_reaches_only_listed_measures_and_settings(name):
    document = edits.first_document()
    with pytest.raises(InputError):
        filled(f"<<{name}>>", State(document))
    with pytest.raises(InputError):
        perform(document, {name: "1"})


def test_a_newer_lesson_is_named_as_such(tmp_path):
    (path := tmp_path / "new.toml").write_text("format = 3\nslides = 3")
    with pytest.raises(InputError, match="newer"):
        read(path)


def nested(pattern, depth):
    return reduce(lambda inner, _: pattern % inner, range(depth), "x")


@pytest.mark.parametrize("key", ["text", "challenge", "success"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (nested(r"1+\frac{1}{%s}", 12), "too deeply"),
        (nested(r"\left(%s\right)", 20), "too deeply"),
        (nested(r"\begin{matrix}%s\end{matrix}", 15), "too deeply"),
        (nested(r"\xrightarrow{%s}", 8), "too deeply"),
        ("$ $".join([nested("x^{%s}", 9)] * 20), "too deeply"),
        (r"\overbrace{\hspace{9999999em}}", "too large"),
        (r"\rule{1em}{99in}", "too large"),
        (r"\def\a#1{#1#1#1}" + nested(r"\a{%s}", 20), "defines a command"),
        (r"\def\a{\a}\a", "defines a command"),
        (r"\newcommand{\a}[1]{x^{#1}}" + nested(r"\a{\a{%s}}", 6), "too deeply"),
    ],
    ids=["fraction", "brackets", "matrices", "arrows", "many", "space", "rule", "macro", "loop", "hidden"],
)
def test_a_formula_that_would_hang_the_window_opens_but_fails_the_check(tmp_path, capsys, key, text, cause):
    fields = {"format": 1, "title": "Deep", "step": [{"title": "Deep", key: f"${text}$"}]}
    (path := tmp_path / "deep.toml").write_text(tomli_w.dumps(fields), encoding="utf-8")
    opened = opening(read(path), 0)
    assert key == "success" or getattr(opened, key) == f"${text}$"
    assert main(["lessons", "--check", str(path)]) == 1
    assert cause in capsys.readouterr().out


@pytest.mark.parametrize(
    "source",
    [
        r"\newcommand{\R}{\mathbb{R}} x \in \R^2 \Rightarrow \R",
        r"\def\d#1#2{\frac{\partial#1}{\partial #2}} \d E{w_{ij}} = \d{\d{E}{u}}\alpha",
        r"\newcommand\sq[1]{#1 \cdot #1} \def\v{y} \sq{\{a\}} + \alpha\v \def\v{z} \v",
    ],
)
def test_a_harmless_command_is_written_out_as_the_typesetter_would(source):
    formula = paragraphs(f"${source}$")[0][1]
    assert not formula.fault and tex2mml(formula.latex) == tex2mml(source)


def test_ordinary_nesting_and_slips_pass():
    text = "$" + nested(r"1+\frac{1}{%s}", 8) + r"$, $\sqrt{$ and $a \hspace{2cm} b$"
    assert filled(text, State(edits.first_document())) == text
    assert not list(formula_faults(text))


@pytest.mark.parametrize(
    "setup",
    [
        "setup." + "then." * 3000 + "reset = true",
        "setup." + '"a b".' * 3000 + "reset = true",
        "[step.setup" + ".then" * 3000 + "]",
        "setup = " + "{ then = " * 3000 + "{}" + "}" * 3000,
        "setup = " + "{ then = " * 60 + "{}" + "}" * 60,
    ],
    ids=["dotted", "quoted", "heading", "inline", "sixty"],
)
def test_endless_nesting_is_refused(tmp_path, capsys, setup):
    (path := tmp_path / "deep.toml").write_text(f'format = 1\ntitle = "A"\n[[step]]\ntitle = "B"\n{setup}')
    assert main(["lessons", "--check", str(path)]) == 2
    assert "more than 50 deep" in capsys.readouterr().err


def test_a_mangled_lesson_opens_or_gives_a_message(tmp_path):
    chance, path, outcomes = random.Random(0), tmp_path / "mangled.toml", set()
    values = [
        "-1",
        "0",
        "1e308",
        "nan",
        "[]",
        "[[]]",
        "[[1], [2, 3]]",
        "true",
        '"x"',
        "{}",
        "[[nan, 1]]",
        "999",
    ]
    sources = [
        resource("lessons", f"{name}.toml").read_text("utf-8") for name in ("logit", "one-unit", "staircases")
    ]
    for _ in range(250):
        text = re.sub(r"train = \d+", "train = 1", chance.choice(sources))
        extra = f"{chance.choice(sorted(ACTIONS.keys() - {'train'}))} = {chance.choice(values)}"
        text = text.replace("[setup]\n", f"[setup]\nthen = {{ {extra} }}\n")
        spot = chance.choice(list(re.finditer(r"(?<== )[\d.]+", text)))
        path.write_text(
            text[: spot.start()] + chance.choice(values + [spot[0]] * 12) + text[spot.end() :], "utf-8"
        )
        try:
            state = State(opening(read(path), 0).document)
            outcomes.add(bool(filled(" ".join(f"<<{name}>>" for name in MEASURES), state)))
        except InputError:
            outcomes.add(False)
    assert outcomes == {True, False}


def test_the_teachers_guide_lists_every_action_and_measure():
    guide = (resource().parent / "docs" / "lesson-files.md").read_text("utf-8")
    assert [name for name in (*ACTIONS, *MEASURES, *LOCKS) if f"`{name}`" not in guide] == []
