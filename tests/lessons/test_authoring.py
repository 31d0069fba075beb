import tomllib
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from playground.core.errors import InputError
from playground.lessons import checking
from playground.lessons.actions import perform
from playground.lessons.authoring import review, saving, vocabulary
from playground.lessons.authoring.draft import Draft
from playground.lessons.conditions import holds
from playground.lessons.library import MOST_STEPS, Choice, Lesson, Question, Step, read, shipped
from playground.lessons.measures import BY_LAB, MEASURES
from playground.lessons.measures.state import State
from playground.lessons.playing import opening
from playground.lessons.questions import objection
from playground.session.edits import first_document

OLD = sorted((Path(__file__).parent / "version-1").glob("*.toml"))
LINE = perform(first_document(), {"lab": "regression", "regression.degree": 1})
CURVE = LINE.set("regression.degree", 7)


def exercise(start=LINE, **fields):
    draft = Draft.new(start)
    key = draft.slots[0].key
    return draft.edited(key, **{"challenge": "Fit it.", "goal": ("r_squared > 0.95",)} | fields), key


def in_order(lesson):
    """Equal dictionaries may still differ in the order of their actions."""
    return msgspec.json.encode(lesson)


@pytest.mark.parametrize("lesson", [*shipped().values(), *map(read, OLD)], ids=lambda each: each.title)
def test_a_lesson_passes_through_the_editor_whole_and_with_its_actions_in_order(lesson, tmp_path):
    saving.save(Draft.of(lesson).lesson(), tmp_path / "copy.toml")
    assert in_order(read(tmp_path / "copy.toml")) == in_order(replace(lesson, format=2))


def test_a_table_of_settings_stays_before_the_training_that_uses_it():
    setup = {"network": {"learning_rate": 0.5}, "train": 3, "then": {"pin": True}, "reset": True}
    text = saving.dumps(Lesson(2, "Order", (Step("One", setup=setup),), setup=setup))
    assert [*tomllib.loads(text)["step"][0]["setup"]] == [*tomllib.loads(text)["setup"]] == [*setup]


@settings(derandomize=True, max_examples=150)
@given(st.text(st.sampled_from("\\\"'\n\r\t =#[]{}é\x00\x7f$a"), max_size=12))
def test_any_text_is_saved_as_it_was_typed(text):
    lesson = Lesson(2, text, (Step(text, text, ask=Question(text, choice=(Choice(text),))),), ending=text)
    assert msgspec.convert(tomllib.loads(saving.dumps(lesson)), Lesson) == lesson


def test_saving_over_a_file_that_holds_anything_more_keeps_a_copy(tmp_path):
    path, by_hand = tmp_path / "mine.toml", 'format = 1\ntitle = "Mine"  # week 3\n[[step]]\ntitle = "A"\n'
    path.write_text(by_hand)
    first = Draft.of(read(path)).lesson()
    assert saving.save(first, path, read(path)).read_text(encoding="utf-8") == by_hand
    second = replace(first, title="Renamed")
    assert saving.save(second, path, first) is None
    path.write_text(meanwhile := path.read_text(encoding="utf-8") + "# added in an editor\n")
    assert saving.save(first, path, second).read_text(encoding="utf-8") == meanwhile
    assert (tmp_path / "mine (original).toml").read_text(encoding="utf-8") == by_hand
    assert read(path) == first


def test_a_lesson_that_could_not_be_read_again_is_not_written(tmp_path):
    draft, key = exercise(text="x" * 4001)
    assert review.faults(draft, key) == ["A text is longer than the limit of 4,000 characters."]
    with pytest.raises(InputError, match="A text in step 1 is longer"):
        saving.save(draft.added(key, LINE).lesson(), tmp_path / "long.toml")
    assert not [*tmp_path.iterdir()]
    with pytest.raises(InputError, match="the limit is 100"):
        for _ in range(MOST_STEPS):
            draft = draft.added(key, LINE)


def test_starts_solutions_and_the_cover_follow_their_steps():
    draft, first = exercise(title="First")
    draft = draft.solved(first, LINE, CURVE, None).added(first, CURVE).headed(cover=2)
    second = draft.slots[1].key
    lesson = draft.moved(second, 0).lesson()
    assert [step.title for step in lesson.step] == ["Step 1", "First"]
    assert [opening(lesson, k).document.sheet.regression.degree for k in (0, 1)] == [7, 1]
    assert lesson.cover == 1 and not [*checking.faults(lesson)]
    assert draft.added(first, LINE).heading.cover == 3
    assert draft.without(second).heading.cover == 1


def test_a_new_start_replaces_the_setup_and_keeps_the_rest():
    step = Step("A", controls=("tools",), setup={"preset": "line"}, claim=("points > 1",), tool="brush")
    draft = Draft.of(Lesson(2, "L", (step,), setup={"lab": "network"}))
    lesson = draft.started(draft.slots[0].key, LINE).lesson()
    assert replace(lesson.step[0], project="") == replace(step, setup={})
    assert opening(lesson, 0).document.lab == "regression"


def test_trying_another_kind_of_question_loses_nothing():
    ask = Question("Which?", choice=(Choice("This", True), Choice("That", reply="No.")))
    draft, key = exercise(ask=ask)
    for kind in ("number", "", "sentence", "choice"):
        draft = draft.asking(key, kind)
    assert draft.slot(key).step.ask == ask


@pytest.mark.parametrize("lab", BY_LAB)
def test_every_measure_is_offered_by_its_title_with_a_goal_that_is_not_met_yet(lab):
    state = State(first_document().set("lab", lab))
    offered = {name: title for group in vocabulary.offered(state).values() for name, title in group.items()}
    assert {name for name in BY_LAB[lab] if not MEASURES[name].quoted} <= offered.keys()
    for name, title in offered.items():
        condition = vocabulary.proposed(name, state)
        assert not holds(condition, state), condition
        words = vocabulary.in_words(condition, state)
        assert words.startswith(f"{title} is ") and "_" not in words + vocabulary.present(name, state)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("test_score >= 0.9", "Test accuracy is at least 90%"),
        ("network.optimizer != 'sgd'", "Optimiser is other than SGD"),
        ("network.scaling == 0", "Standardise is No"),
        ("depth == 1", "Hidden layers is 1"),
        ("test_loss < 2 * train_loss", "Test loss is below 2 × Training loss"),
    ],
)
def test_conditions_read_as_on_the_screen(condition, words):
    assert vocabulary.in_words(condition, State(perform(first_document(), {"kind": "classes"}))) == words


def test_faults_are_told_in_plain_words():
    draft, key = exercise()
    assert review.faults(draft, key) == ["Record your solution, to prove the goal."]
    draft = draft.solved(key, LINE, CURVE, None)
    assert review.faults(draft, key) == []
    assert review.faults(draft.edited(key, goal=("r_squared > 0.999",), challenge=""), key) == [
        "Say what students should try.",
        "Record your solution again: it misses the goal “R² is above 0.999”.",
    ]
    assert review.faults(draft.started(key, CURVE), key) == [
        "The goal is met at the start. Change one or the other."
    ]
    assert review.faults(draft.edited(key, locked=("model",)), key) == [
        "Your solution changes what is locked: Model."
    ]
    assert review.faults(draft.edited(key, ask=Question("Why?", words=(("noise",),))), key) == [
        "Give a model answer that has a word for each idea."
    ]
    assert review.faults(draft.edited(key, text="<<typo>>"), key) == [
        "This step cannot be opened. There is no measure or setting called 'typo'."
    ]


def test_a_new_number_question_has_no_answer_until_its_author_gives_one():
    draft, key = exercise(goal=(), ask=Question("How many?"))
    draft = draft.asking(key, "number")
    assert review.faults(draft, key) == ["Give the question a right answer."]
    assert objection(draft.slot(key).step.ask, "0", State(LINE))
    assert review.faults(draft.edited(key, ask=Question("How many?", "0")), key) == []


def test_a_wrong_route_repeats_what_was_done_and_must_miss_the_goal():
    start = first_document()
    draft, key = exercise(start, goal=("train_loss < 0.05",))
    tried = perform(start, {"layers": [], "optimizer": "sgd", "train": 20})
    route = review.wrong_route(draft, key, tried)
    lesson = msgspec.convert(tomllib.loads(saving.dumps(draft.edited(key, wrong=(route,)).lesson())), Lesson)
    again = State(perform(start, lesson.step[0].wrong[0])).progress.checkpoint
    assert (again.epoch, again.train_loss) == (20, State(tried).progress.checkpoint.train_loss)
    for actions, reason in (
        ({"train": 100}, "meets the goal"),
        ({"preset": "line"}, "points"),
        ({}, "Nothing"),
    ):
        with pytest.raises(InputError, match=reason):
            review.wrong_route(draft, key, perform(start, actions))
