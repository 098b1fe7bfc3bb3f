"""Chapters 13 and 14: the curriculum's numbers, and every claim that their text makes."""

import math
import re
from itertools import product

import numpy as np
import pytest

from catlab.lesson.checks import make_check
from catlab.lesson.figures import playground
from catlab.lesson.figures.catalogue import FIGURES
from tests.support import ok


def sheet(name, **values):
    return FIGURES[name].sheet(FIGURES[name].inputs(**values), "en")


def lines(name, **values):
    found = re.findall(r'data-line="(\w+)"[^>]*>(.*?)</p>', sheet(name, **values).html)
    return {key: re.sub("<[^>]+>", "", html) for key, html in found}


def right_at_the_end(**settings):
    return sheet("playground", **settings).stage["now"][1]


def test_descent_parts_the_points_and_goes_on_lowering_the_cost():
    frames = sheet("line", descend=1).stage["frames"]
    assert frames[0]["right"] < frames[50]["right"] == frames[-1]["right"] == 8
    assert (np.diff([frame["J"] for frame in frames]) < 0).all()


def test_on_xor_descent_ends_at_ln_2_and_no_line_does_better():
    last = sheet("xor", descend=1).stage["frames"][-1]
    assert last["J"] == pytest.approx(math.log(2), abs=1e-5)
    assert max(abs(last[name]) for name in ("w1", "w2", "b")) < 0.005
    tried = [
        sheet("xor", w1=w1, w2=w2, b=b, descend=1).stage["frames"][0]
        for w1, w2, b in product([-1, 0, 2], repeat=3)
    ]
    assert max(frame["right"] for frame in tried) == 3
    assert min(frame["J"] for frame in tried) == round(math.log(2), 5)


def test_the_hand_sized_network_gives_the_curriculums_numbers():
    shown = lines("passes")
    endings = {"a1": "=1.38", "a2": "=0.3", "z": "=0.58", "a": "≈0.641", "L": "≈0.445"}
    endings |= {"dz": "−0.359", "dz1": "−0.359", "dz2": "0.718"}
    assert {key: shown[key][-len(end) :] for key, end in endings.items()} == endings
    assert re.findall(r"−?\d\.\d+", shown["dW2"])[-2:] == ["−0.495", "−0.108"]
    silent = lines("passes", x=[1, 0.3, 0.9])
    assert silent["a2"].endswith("=0")
    assert silent["dz2"].endswith("=0")


def test_without_an_activation_three_units_are_the_line_in_the_text():
    x, z = np.transpose(sheet("bends", bend=0).charts[0]["marks"][3]["points"])
    assert z == pytest.approx(0.5 * x + 0.5)


def test_xor_needs_two_units_the_ring_three_and_both_an_activation():
    assert right_at_the_end() == right_at_the_end(shape=1) == 48
    assert right_at_the_end(units=1) < right_at_the_end(units=2) == 48
    assert right_at_the_end(shape=1, units=2) < right_at_the_end(shape=1, units=3) == 48
    assert max(right_at_the_end(shape=shape, units=8, bend=0) for shape in (0, 1)) < 40
    assert min(right_at_the_end(units=2, seed=seed) for seed in range(5)) < 40


def test_units_that_start_alike_stay_alike_and_zeros_never_move():
    def rows(start):
        html = sheet("twins", start=start).html
        return {row.split("</th>")[1] for row in html.split("<tr>")[2:]}

    alike, different = ({row.removesuffix("</table>") for row in rows(s)} for s in (1, 0))
    assert (len(alike), len(different)) == (1, 3)
    frames = np.array(sheet("twins", start=playground.ZEROS).stage["frames"])
    assert not frames[:, 2:].any()


@pytest.mark.parametrize("seed", range(10))
def test_the_self_checks_answer_their_own_questions(seed):
    def given(check):
        values = check.exercise.values.items()
        return [np.array(re.findall(r"-?\d+", str(tex)), dtype=float) for _, tex in values]

    w, b, x1 = given(crossing := make_check(13, seed))
    assert w @ [x1[0], crossing.answer] + b[0] == pytest.approx(0)
    W1, b1, W2, b2, x = given(network := make_check(14, seed))
    assert network.answer == W2 @ np.maximum(W1.reshape(2, 2) @ x + b1, 0) + b2[0]


def test_no_line_parts_the_drawn_pictures_on_two_features(server):
    shown = ok(server.host.post("/api/lesson/figures/scatter", json={}))
    x1, x2, y = np.transpose(shown["data"]["pictures"])
    for angle in np.linspace(0, 2 * np.pi, 720):
        z = x1 * np.cos(angle) + x2 * np.sin(angle)
        assert z[y == 1].min() < z[y == 0].max()
    again = ok(server.host.post("/api/lesson/figures/scatter", json={"thumbnails": 0}))
    assert "strip" not in again["data"]


def test_the_least_number_there_is_can_be_written():
    assert "10−324" in lines("xor", w1=5e-324, b=0)["z"].replace("\u2062", "")
