import sys
from dataclasses import replace
from functools import partial

import pytest

from rexwild_inspect.errors import InputError
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.conditions import baseline_of, condition, with_baselines
from rexwild_inspect.questions.perturbations.mirror import mirror
from rexwild_inspect.questions.perturbations.pool import Context, Pool
from rexwild_inspect.questions.question import Question

QUESTION = Question((Photo("p", "x"),), "Which?", ("Gout", "Hernia"), 0, "c")
PACKAGE = """
from dataclasses import replace

def shout(trial, context):
    return (replace(trial, stem=trial.stem.upper()),)
"""


@pytest.fixture
def install(install_package):
    return partial(install_package, "lab_conditions", PACKAGE, "rexwild.conditions")


def trials(name):
    return condition(name).trials([QUESTION.trial()], Context(QUESTION, Pool([QUESTION]), 0))


def polite(trial, context):
    return (replace(trial, stem=f"Please: {trial.stem}"),)


def test_an_installed_condition_is_used_like_a_built_in_one(install):
    install("shout = lab_conditions:shout")
    assert [(trial.stem, trial.photos, trial.key) for trial in trials("no_image+Shout+reorder")] == [
        ("WHICH?", (), 1)
    ]
    assert [(each.name, baseline_of(each.name)) for each in with_baselines(["shout"])] == [
        ("original", None),
        ("shout", "original"),
    ]
    assert condition(sys.modules["lab_conditions"].shout) == condition("shout")
    with pytest.raises(InputError, match='mean "shout"'):
        condition("shuot")


def test_a_function_is_a_condition_under_its_name():
    assert [each.name for each in with_baselines([polite, mirror, "mirror"])] == [
        "original",
        "polite",
        "mirror",
    ]
    assert trials(polite)[0].stem == "Please: Which?"
    with pytest.raises(InputError, match="has no name"):
        condition(lambda trial, context: ())


def test_a_baseline_is_known_where_the_condition_is_not_installed():
    assert [baseline_of(name) for name in ("shout", "shout+no_image")] == ["original", "no_image"]


@pytest.mark.parametrize(
    ("line", "asked", "message"),
    [
        ("mirror = lab_conditions:shout", "mirror", "already a built-in condition.*lab_conditions"),
        ("blur_2 = lab_conditions:shout", "blur_2", "already a built-in condition"),
        ("polite = lab_conditions:shout", polite, "already a condition in lab_conditions"),
        ("shout = lab_conditions:absent", "shout", "does not load"),
        ("shout = lab_conditions", "shout", "not a function"),
    ],
)
def test_a_faulty_entry_point_stops_only_those_who_ask_for_it(install, line, asked, message):
    install(line)
    with pytest.raises(InputError, match=message):
        condition(asked)
    assert trials("reorder")


def test_a_package_cannot_take_the_original(install):
    install("original = lab_conditions:shout")
    assert trials("original") == (QUESTION.trial(),)


def test_two_functions_cannot_share_a_name():
    def other(trial, context):
        return ()

    other.__name__ = "polite"
    with pytest.raises(InputError, match="two functions"):
        with_baselines([polite, other])


@pytest.mark.parametrize(
    ("result", "message"),
    [
        (lambda trial: trial, "not a tuple of trials"),
        (lambda trial: None, "not a tuple of trials"),
        (lambda trial: (replace(trial, key=-1),), "key"),
        (lambda trial: (replace(trial, key="A"),), "key"),
        (lambda trial: (replace(trial, options=["Gout", "Hernia"]),), "options"),
        (lambda trial: (replace(trial, options=("Gout", "Gout")),), "twice"),
        (lambda trial: (replace(trial, photos=("a.jpg",)),), "photos"),
        (lambda trial: (replace(trial, stem=None),), "stem"),
    ],
)
def test_an_invalid_result_is_refused(result, message):
    def faulty(trial, context):
        return result(trial)

    with pytest.raises(InputError, match=f'"faulty" returned .*{message}.*{QUESTION.id}'):
        trials(faulty)
