import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from making import picture
from rexwild_inspect.photos.alter import FLAWS, SEVERITIES, altered


def textured(size):
    return Image.frombytes("RGB", (40, 30), random.Random(0).randbytes(3600)).resize(size)


def damage(image, edit):
    small = [np.asarray(each.resize((200, 150)), dtype=float) for each in (image, altered(image, edit))]
    return np.abs(small[0] - small[1]).mean()


@pytest.mark.parametrize("flaw", sorted(FLAWS.keys() - {"tilt"}))
def test_damage_grows_with_severity_and_not_with_size(flaw):
    small, large = (
        [damage(textured(size), f"{flaw}_{n}") for n in SEVERITIES] for size in ((600, 450), (1500, 1125))
    )
    assert 0 < small[0] < small[2] < small[4]
    assert large[2:] == pytest.approx(small[2:], rel=0.25)


def test_mirror_and_blank():
    assert (np.asarray(altered(picture(), "mirror")) == np.asarray(picture())[:, ::-1]).all()
    assert altered(picture(), "blank").getcolors() == [(48 * 32, (128, 128, 128))]


@given(st.sampled_from(sorted(FLAWS)), st.sampled_from(SEVERITIES), st.integers(1, 700), st.integers(1, 700))
def test_any_size_can_be_altered_and_never_grows(flaw, severity, width, height):
    assert max(altered(picture(size=(width, height)), f"{flaw}_{severity}").size) <= max(width, height)
