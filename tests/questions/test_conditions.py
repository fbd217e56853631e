from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rexwild_inspect.datasets.question_sets import load_questions
from rexwild_inspect.errors import InputError
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.conditions import PERTURBATIONS, baseline_of, condition, with_baselines
from rexwild_inspect.questions.perturbations.pool import Context, Pool
from rexwild_inspect.questions.question import Question

OPTIONS = ["Left eye", "Right eye", "Normal", "Both", "None of the above", "Unknown"]
OPTIONS += ["Gout", "Ptosis", "Tragus", "Kyphosis", "Cellulitis", "Scabies", "Hernia", "Goitre"]


def question(options, key=0, photo=0, stem="Which?", topic=None, cluster=None):
    return Question((Photo(f"p{photo}", "x"),), stem, tuple(options), key, cluster or f"c{photo // 2}", topic)


@st.composite
def questions(draw):
    options = draw(st.lists(st.sampled_from(OPTIONS), min_size=2, max_size=5, unique=True))
    topic = draw(st.sampled_from(["Eyes", "Skin & Hair", "Triage", None]))
    key, photo = draw(st.integers(0, len(options) - 1)), draw(st.integers(0, 9))
    return question(options, key, photo, draw(st.sampled_from(["Which?", "What?", "Why?"])), topic)


sets = st.lists(questions(), min_size=1, max_size=14, unique_by=lambda q: q.id)


def trials(name, chosen, others=(), seed=0, **pool):
    return condition(name).trials([chosen.trial()], Context(chosen, Pool([chosen, *others], **pool), seed))


@pytest.mark.parametrize("name", [*PERTURBATIONS, "reorder+no_image", "distractors_2+circular"])
@given(sets, st.integers(0, 99))
def test_each_condition_keeps_the_key_right_and_changes_one_thing(name, all_questions, seed):
    asked, *others = all_questions
    stored, made = asked.trial(), trials(name, asked, others, seed)
    assert made == trials(name, asked, others[::-1], seed)
    for trial in made:
        assert trial.stem == stored.stem or (name == "suggest_wrong" and trial.stem.startswith(stored.stem))
        assert trial.pushed in {None, *trial.options} - {trial.answer}
        assert len({option.lower() for option in trial.options}) == len(stored.options)
        if name == "mirror":
            assert {trial.answer, stored.answer} == {"Left eye", "Right eye"}
            assert (trial.options, trial.photos[0].edits) == (stored.options, ("mirror",))
        elif name == "substitute":
            assert (trial.options, trial.key != stored.key) == (stored.options, True)
            assert any(q.photos == trial.photos != stored.photos and q.answer == trial.answer for q in others)
        else:
            assert trial.answer == stored.answer
            assert "+" in name or trial.options == stored.options or trial.photos == stored.photos
        new = set(trial.options) - set(stored.options)
        if name.startswith("distractors"):
            assert len(new) == {"1": 1, "2": 2, "3": 3, "a": len(stored.options) - 1}[name[12]]
            assert new <= set(OPTIONS[6:]) - {q.answer for q in others if q.cluster == asked.cluster}
        elif name == "unknown_option":
            assert new == {"Unknown"}
        elif name == "other_image":
            assert all(q.cluster != asked.cluster for q in all_questions if q.photos == trial.photos)
        elif name.startswith("reorder"):
            assert (trial.key != stored.key, new) == (True, set())
    if made and "circular" in name:
        assert sorted(trial.key for trial in made) == list(range(len(stored.options)))
    if "None of the above" in stored.options:
        assert all(trial.options == stored.options for trial in made)


@given(sets)
def test_a_condition_is_the_same_with_and_without_the_image(all_questions):
    for name in "reorder", "unknown_option", "distractors_all":
        seeing = trials(name, all_questions[0], all_questions[1:])
        blind = trials(f"{name}+no_image", all_questions[0], all_questions[1:])
        assert blind == tuple(replace(trial, photos=()) for trial in seeing)


def test_distractors_come_from_another_topic_first():
    asked = question(["Gout", "Hernia"], topic="Joints")
    others = [
        question(["Bunion", "Ganglion"], photo=2, stem="Why?", topic="Joints"),
        question(["Stye", "Ptosis"], photo=4, stem="What?"),
    ]
    assert {trials("distractors_1", asked, others, seed)[0].options[1] for seed in range(20)} == {"Ptosis"}


def test_a_photographs_questions_share_one_donor():
    pair = [question(["Gout", "Hernia"]), question(["Ptosis", "Goitre"])]
    others = [question([f"K{n}", f"W{n}"], photo=n, stem=f"{n}?") for n in range(2, 30)]
    assert len({trials("other_image", q, [*others, *pair])[0].photos for q in pair}) == 1


@pytest.mark.parametrize(
    ("stem", "key", "twin", "applies"),
    [
        ("Which eye droops?", "Patient’s left (viewer's right)", "Patient's right (viewer's left)", True),
        ("Which way?", "Rightward tilt", "Leftward tilt", True),
        ("What is on the left arm?", "Left scar", "Right scar", False),
        ("In subfigure B, which eye?", "Left", "Right", False),
        ("Which is later?", "Left panel", "Right panel", False),
        ("Which is enlarged?", "Left ventricle", "Right ventricle", False),
        ("Where?", "Left eye, 3 o'clock", "Right eye, 3 o'clock", False),
        ("Which?", "Left eye", "Right ear", False),
        ("What do the clubbed fingers suggest?", "Right-to-left shunt", "Left-to-right shunt", False),
        ("What explains the swollen legs?", "Right-sided failure", "Left-sided failure", False),
        ("Why?", "Right-sided overload with leg oedema", "Left-sided overload with leg oedema", False),
        ("What explains the drooping face?", "Left frontal stroke", "Right frontal stroke", False),
        ("Given the leg, which side is failing?", "Right", "Left", False),
        ("Which way does the blood flow?", "Left to right", "Right to left", False),
        ("Which kidney was removed?", "Left", "Right", False),
        ("Which side of the face droops?", "Left", "Right", True),
        ("What is shown?", "Left-sided facial swelling", "Right-sided facial swelling", True),
    ],
)
def test_where_mirror_applies(stem, key, twin, applies):
    asked = question([key, "Neither", twin], stem=stem)
    assert [trial.key for trial in trials("mirror", asked)] == [2] * applies
    assert trials("mirror", asked, unmirrored=frozenset([asked.id])) == ()


def test_names_and_baselines():
    found = with_baselines(["No_Image + reorder", "blur_5", "original+dark"])
    assert [(each.name, baseline_of(each.name)) for each in found] == [
        ("original", None),
        ("no_image", "original"),
        ("reorder+no_image", "no_image"),
        ("blur_5", "original"),
        ("dark", "original"),
    ]
    for name, message in (
        ("reoder", 'mean "reorder"'),
        ("blur_9", "not known"),
        ("mirror+no_image", "takes away"),
    ):
        with pytest.raises(InputError, match=message):
            condition(name)


def test_how_many_real_questions_each_condition_takes(data):
    pool = Pool(load_questions(str(data / "rexinthewild/metadata.csv")).questions)

    def taken(name):
        return [q for q in pool.questions if condition(name).trials([q.trial()], Context(q, pool, 0))]

    counts = {
        name: len(taken(name))
        for name in ("other_image", "reorder", "distractors_all", "substitute", "mirror")
    }
    assert counts == {
        "other_image": 954,
        "reorder": 948,
        "distractors_all": 948,
        "substitute": 0,
        "mirror": 49,
    }
    assert not [q for q in taken("mirror") if "Virchow" in q.answer or "epicardial" in q.answer]


def test_unknown_does_not_overwrite_a_distractor():
    asked, other = question(["Gout", "Hernia", "Goitre"]), question(["Stye", "Ptosis"], 0, 4, "What?")
    assert set(trials("distractors_1+unknown_option", asked, [other])[0].options) == {
        "Gout",
        "Ptosis",
        "Unknown",
    }
