import time
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rexwild_inspect.datasets.question_sets import load_questions
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.conditions import condition
from rexwild_inspect.questions.perturbations.pool import Context, Pool
from rexwild_inspect.questions.question import Question

NAMES = ["Gout", "Ptosis", "Tragus", "Kyphosis", "Cellulitis", "Scabies", "Hernia", "Goitre", "Stye", "Wart"]
NAMES += ["Bunion", "Ganglion", "Lipoma", "Vitiligo", "Tinea", "Naevus", "Keloid", "Milia", "Acne", "Ulcer"]


def question(n, options, stem=None, topic=None, cluster=None):
    return Question((Photo(f"p{n}", "x"),), stem or f"{n}?", tuple(options), 0, cluster or f"c{n}", topic)


def planned(name, questions, seed=0):
    pool, chosen = Pool(questions), condition(name)
    return [(q, trial) for q in questions for trial in chosen.trials([q.trial()], Context(q, pool, seed))]


sets = st.lists(
    st.builds(
        question,
        st.integers(0, 12),
        st.lists(st.sampled_from(NAMES), min_size=2, max_size=3, unique=True),
        st.sampled_from([None, None, "Which?", "What?"]),
        st.sampled_from(["Eyes", "Head & Neck", "Triage", None]),
        st.sampled_from([None, None, "x", "y"]),
    ),
    min_size=4,
    max_size=14,
    unique_by=lambda q: q.id,
)


def related(q, other):
    return q.answer == other.answer or q.stem == other.stem or q.cluster == other.cluster


@given(sets, st.integers(0, 99))
def test_nothing_comes_from_the_same_key_stem_or_patient(questions, seed):
    for q, trial in planned("distractors_1", questions, seed):
        (borrowed,) = set(trial.options) - set(q.options)
        lenders = [other for other in questions if borrowed in other.options]
        assert lenders
        assert not [other for other in lenders if related(q, other) or other.answer == borrowed]
    for q, trial in planned("other_image", questions, seed):
        assert not [other for other in questions if other.photos == trial.photos and related(q, other)]


@given(sets, st.sampled_from(["distractors_all", "other_image", "substitute"]))
def test_loans_depend_on_neither_cluster_names_nor_the_order_of_rows(questions, name):
    renamed = [replace(q, cluster=str(hash(q.cluster))) for q in reversed(questions)]
    assert {q.id: t for q, t in planned(name, questions)} == {q.id: t for q, t in planned(name, renamed)}


def test_keys_that_may_be_synonyms_are_not_lent():
    rows = [question(0, ["Urticaria", "Scabies"]), question(1, ["Hives", "Tinea"])]
    assert [trial.options for _, trial in planned("distractors_all", rows)] == [
        ("Urticaria", "Tinea"),
        ("Hives", "Scabies"),
    ]


@pytest.mark.parametrize("name", ["distractors_1", "other_image"])
def test_topics_that_may_describe_one_finding_lend_nothing(name):
    kinds = ["A skin cancer", "A precancerous lesion", "A benign growth"]
    diagnoses = ["Actinic keratosis", "Melanoma", "Naevus"]

    def rows(first, second):
        return [question(n, kinds, topic=first) for n in (0, 1)] + [
            question(n, diagnoses, topic=second) for n in (2, 3)
        ]

    assert planned(name, rows("Triage", "Diagnosis")) == planned(name, rows(None, None)) == []
    assert len(planned(name, rows("Eyes", "Mouth & Jaws"))) == 4


@pytest.mark.parametrize("name", ["distractors_1", "distractors_all", "other_image"])
def test_pad_ufes_has_nothing_safe_to_lend(data, name):
    questions = load_questions(str(data / "pad-ufes-20/questions.csv")).questions
    one_each = [questions[2 * n + n % 2] for n in range(40)]
    assert len({q.photos for q in one_each}) == 40
    assert planned(name, questions) == planned(name, one_each) == []


def lesions(count):
    return [question(n, [f"Lesion {n}{letter}" for letter in "abc"]) for n in range(count)]


def test_the_few_safe_options_of_a_large_set_are_found():
    found = planned("distractors_all", [*lesions(1500), question(-1, ["Gout", "Hernia", "Goitre"])])
    assert sum(set(trial.options[1:]) == {"Hernia", "Goitre"} for _, trial in found) == 1500


@pytest.mark.parametrize("name", ["distractors_all", "other_image", "substitute"])
def test_planning_is_linear_when_little_qualifies(name):
    def seconds(count):
        rows = lesions(count)
        if name == "substitute":
            options = ("Gout", "Hernia", "None of the above")
            rows = [replace(q, stem="Which?", options=options, key=n % 2) for n, q in enumerate(rows)]
        start = time.process_time()
        assert planned(name, rows) == []
        return time.process_time() - start

    # The best of three leaves out pauses for garbage collection. Quadratic growth would give 100.
    assert min(map(seconds, [3000] * 3)) < 40 * seconds(300)
