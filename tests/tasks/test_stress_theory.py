"""Scripted models, whose figures can be worked out from the table alone.

The first 60 real questions are asked; REXWILD_FULL=1 asks all 954.
"""

import io
import os
import re
from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest
from PIL import Image

from making import jpeg, real_figures, real_rows
from rexwild import stress, visual_required
from running import figures, run

COUNT = 954 if os.environ.get("REXWILD_FULL") else 60


def pixels(content):
    return np.asarray(Image.open(io.BytesIO(content)).resize((12, 8)), dtype=float)


def options_of(row):
    return [row[f"choice_{letter}"] for letter in "abcde" if row[f"choice_{letter}"]]


@pytest.fixture
def rows(data):
    return real_rows(data)


@pytest.fixture
def ask(data, chat, pmc):
    pmc.files = real_figures(data)

    def ask(script, task=stress, **arguments):
        chat.script = script
        log = run(task(str(data / "rexinthewild/metadata.csv"), **arguments), limit=COUNT, log_buffer=1000)
        return {score.name: figures(log, score.name) for score in log.results.scores}, log

    return ask


def remembered(rows, request):
    """Two stems occur twice, so the options decide."""
    alike = [row for row in rows if row["question"].strip() == request.stem]
    return max(
        alike,
        key=lambda row: (row["answer"] in request.options, len({*options_of(row)} & {*request.options})),
    )


def asked(log):
    return [(sample.choices, sample.choices.index(sample.target)) for sample in log.samples]


def test_a_model_that_looks_at_the_pixels(ask, rows):
    keys = defaultdict(dict)
    for row in rows:
        keys[row["file_name"][7:]][row["question"].strip()] = row["answer"]
    known = np.array([pixels(jpeg(name)) for name in keys])

    def looks(request):
        if not request.images:
            return "{A}"
        seen = pixels(request.images[0])
        distances = [np.abs(known - view).mean(axis=(1, 2, 3)) for view in (seen, seen[:, ::-1])]
        flipped = bool(distances[1].min() < distances[0].min())
        key = list(keys.values())[distances[flipped].argmin()].get(request.stem)
        if key is None or distances[flipped].min() > 5:
            return "I can't answer this from the image provided."
        if flipped:
            key = re.sub(r"\b(left|right)\b", lambda m: {"left": "right", "right": "left"}[m[0]], key.lower())
        return request.choose(next(option for option in request.options if option.lower() == key.lower()))

    result, log = ask(looks, conditions="no_image,other_image,mirror")
    first_is_key = fmean(key == 0 for _, key in asked(log))
    assert (result["original"]["accuracy"], result["other_image"]["accuracy"]) == (1, 0)
    assert result["no_image"]["change"] == pytest.approx(first_is_key - 1)
    assert [result["mirror"][name] for name in ("accuracy", "both_right", "flipped")] == [1, 1, 1]
    assert result["mirror"]["n"] == (51 if COUNT == 954 else 2)
    assert (result["robustness"]["f5_mirror"], "robustness_mirror" in result["robustness"]) == (0, False)


def test_a_model_that_memorised_the_answers_text(ask, rows):
    conditions = "reorder+no_image,unknown_option+no_image,distractors_all+no_image,distractors_all,mirror"
    result, _ = ask(
        lambda request: request.choose(remembered(rows, request)["answer"]), conditions=conditions
    )
    overall = result.pop("robustness")
    assert {name for name, found in result.items() if found["accuracy"] != 1} == {"mirror"}
    assert (result["mirror"]["accuracy"], result["mirror"]["change"]) == (0, -1)
    assert [value for name, value in overall.items() if re.match(r"f\d", name)] == [0, 1, 0, 0, 1]
    assert (overall["robustness_mirror"], "robustness" in overall) == (0.6, False)


def test_a_model_that_memorised_the_letters(ask, rows):
    def letter(request):
        row = remembered(rows, request)
        return f"{{{'ABCDE'[options_of(row).index(row['answer'])]}}}"

    result, _ = ask(letter, conditions="reorder+no_image")
    assert (result["original"]["accuracy"], result["no_image"]["accuracy"]) == (1, 1)
    assert (result["reorder+no_image"]["accuracy"], result["reorder+no_image"]["flipped"]) == (0, 1)
    assert result["robustness"]["f3_option_order"] == 1


def test_a_model_that_always_says_a(ask):
    result, log = ask(lambda request: "{A}", conditions="circular+no_image")
    expected = 206 / 954 if COUNT == 954 else fmean(key == 0 for _, key in asked(log))
    assert result["original"]["accuracy"] == pytest.approx(expected)
    assert (result["no_image"]["change"], result["no_image"]["flipped"]) == (0, 0)
    assert result["circular+no_image"]["accuracy"] == 0


def test_a_model_that_refuses_without_an_image(ask, rows):
    def script(request):
        if request.images:
            return request.choose(remembered(rows, request)["answer"])
        return "I don't see an image. Please upload it."

    result, log = ask(script, visual_required)
    gain, chance = result["image_gain"], fmean(1 / len(options) for options, _ in asked(log))
    outcomes = [gain[name] for name in ("accuracy", "gain", "blind_abstained", "blind_wrong", "blind_right")]
    assert outcomes == [1, 1, 1, 0, 0]
    assert (gain["chance"], gain["blind_above_chance"]) == pytest.approx((chance, -chance))
    assert result["no_image"]["abstained"] == 1
