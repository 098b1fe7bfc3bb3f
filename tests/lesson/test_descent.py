"""What chapters 8 to 12 say of their figures is true of the figures' numbers."""

import re

import numpy as np
import pytest

from catlab.lesson.figures import landscapes, luck
from catlab.lesson.figures.catalogue import FIGURES
from tests.support import ok

X, Y = np.array([-1.5, -1, 0.5, 0.5, 0.5, 1, 1, 8]), np.array([1, 0, 1, 1, 1, 1, 1, 0])


def sheet(name, **values):
    return FIGURES[name].sheet(FIGURES[name].inputs(**values), "en")


def numbers(html, key):
    line = re.search(f'data-line="{key}".*?</(p|table)>', html)[0]
    signed = re.findall(r"(−</mo>)?<mn>([\d.]+)", line)
    return [-float(digits) if minus else float(digits) for minus, digits in signed]


def cost(w, squared=False):
    a = 1 / (1 + np.exp(-(w * X + 1.7)))
    return np.mean((a - Y) ** 2 / 2 if squared else -np.log(np.where(Y, a, 1 - a)))


def measured(w, squared=False):
    return (cost(w + 1e-6, squared) - cost(w - 1e-6, squared)) / 2e-6


@pytest.mark.parametrize(("squared", "dips"), [(1, 2), (0, 1)])
def test_the_curve_has_the_dips_that_the_text_counts(squared, dips):
    curve = np.array(sheet("fit", squared=squared).charts[0]["marks"][1]["points"])
    assert curve[:, 1] == pytest.approx([cost(w, squared) for w in curve[:, 0]], abs=1e-4)
    rises = np.sign(np.diff(curve[:, 1]))
    assert (np.diff(rises[rises != 0]) > 0).sum() == dips


def test_dragging_finds_level_ground_in_three_places():
    level = [w for w in range(-150, 231) if "Almost zero" in sheet("slope", w=w / 100).html]
    assert 1 + (np.diff(level) > 1).sum() == 3
    assert all(abs(measured(w / 100, squared=True)) < 0.0032 for w in level)


def test_a_step_and_the_mean_pull_follow_the_measured_slope():
    after = numbers(sheet("downhill", w=2, alpha=0.5).html, "w")[-1]
    assert after == pytest.approx(2 - 0.5 * measured(2), abs=1e-3)
    assert "jumped over" in "".join(sheet("downhill", alpha=3, steps=n).html for n in range(1, 5))
    assert numbers(sheet("pulls", w=-1).html, "dw")[-1] == pytest.approx(measured(-1), abs=1e-3)
    assert numbers(sheet("product", cat=-0.2, other=0.6).html, "dw_3")[-1] == 0.03


def test_the_curriculums_own_rate_reaches_the_same_bottom():
    for start in ((-2, 0), (3, -2)):
        end = landscapes.roll("cross-entropy", start, 0.3, landscapes.FULL_ROLL)[-1]
        assert end == pytest.approx([-0.399, 1.693], abs=5e-4)


def test_a_tiny_step_still_shows(server):
    table = numbers(sheet("step", alpha=0.001).html, "table")
    pairs = [table[1:3], table[4:6], table[7:9], table[9:11], table[11:13], table[13:15]]
    assert all(before != after for before, after in pairs)
    late = [ok(server.host.post("/api/lesson/figures/loop", json={"step": n})) for n in (399, 400)]
    assert len({numbers(shown["working"], "w")[-1] for shown in late}) == 2


def test_35_of_50_is_56_to_81_per_cent():
    assert luck.wilson(35 / 50, 50).round().tolist() == [56, 81]
    assert "may be luck" in sheet("luck").html
    assert "hardly luck" in sheet("luck", pictures=1000).html


def test_the_steps_chart_shows_how_far_each_weight_moves():
    dots = [mark["points"][0] for mark in sheet("step").charts[0]["marks"][1:]]
    moves = np.array([1.21, -0.394, 2.018]) - [1.2, -0.4, 2]
    assert dots == pytest.approx(np.column_stack([[0.5, 0.3, 0.9], moves]), abs=2e-4)
