import csv

import pytest

from rexwild_inspect.stats import robustness as r
from rexwild_inspect.stats.robustness import Pair


def test_the_studys_six_models(data):
    with (data / "stress/robustness_test_vectors.csv").open(encoding="utf-8") as file:
        rows = [
            {name: float(value) for name, value in row.items() if name != "model"}
            for row in csv.DictReader(file)
        ]
    assert len(rows) == 6
    for row in rows:

        def pair(before, after, row=row):
            return Pair(row[before] / 100, row[after] / 100)

        parts = [
            r.input_removal(
                [(pair("jama_image", "jama_text"), 1314), (pair("nejm_image", "nejm_text"), 947)]
            ),
            r.visual_necessity(row["vs_text"] / 100, 0.2),
            r.format_change(pair("vs_text", "vs_text_reordered")),
            r.distractor_change(
                pair("vs_text", "vs_text_4_replaced"),
                pair("vs_image", "vs_image_4_replaced"),
                pair("vs_text", "vs_text_unknown"),
            ),
            pair("sub_original", "sub_substituted").fall,
        ]
        expected = [row[name] for name in ("f1", "f2", "f3", "f4", "f5", "robustness")]
        assert [*parts, r.robustness(parts)] == pytest.approx(expected, abs=0.00006)
