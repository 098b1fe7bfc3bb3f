"""Chapters 1 to 4: real pictures, and how they become numbers."""

from random import Random
from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import model
from catlab.core.copies import seen_rows
from catlab.core.examples import N_X, SIDE
from catlab.core.recipe import DEFAULT_STEPS
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.calc import calc, n
from catlab.lesson.charts import axis, class_tone, draggable, mark
from catlab.lesson.demo import COURSE_ALPHA, Demo
from catlab.lesson.figures.inputs import THREE, Feature, Inputs, Label
from catlab.lesson.numbers import listed, percent, size
from catlab.lesson.sheet import Sheet

HAND = 6  # pictures to sort
PILE = 20  # pictures of each class to part by their brightness
WINDOW = 5  # columns of X on show
Coordinate = Annotated[int, Field(ge=0, le=SIDE - 1)]
Byte = Annotated[int, Field(ge=0, le=255)]
# Each example is a thumbnail to fetch, and a slider dragged over all would outrun a guest's limit.
Number = Annotated[int, Field(ge=1, le=40)]


class Sorting(Inputs):
    deal: Annotated[int, Field(ge=0, le=999)] = 0
    guesses: Annotated[list[Label | None], Field(max_length=HAND)] = Field([])


def sorting(sheet: Sheet, given: Sorting, demo: Demo) -> None:
    test, rng = demo.learner.test, Random(given.deal)
    z = demo.view(demo.history(COURSE_ALPHA, DEFAULT_STEPS), DEFAULT_STEPS).test_z
    seen = seen_rows(demo.learner.train, test)  # the chapter promises six that are new to it
    classes = (sorted({*np.flatnonzero(test.labels == y).tolist()} - seen) for y in (0, 1))
    rows = rng.sample([row for each in classes for row in rng.sample(each, HAND // 2)], HAND)
    labels, answers = test.labels[rows].tolist(), model.verdict(z[rows]).tolist()
    sheet.stage["pictures"] = [
        {"number": demo.learner.m + row, "y": y, "p": worked.sigma(z[row]), "answer": int(answer)}
        for row, y, answer in zip(rows, labels, answers, strict=True)
    ]
    sorted_ = [i for i, guess in enumerate(given.guesses) if guess is not None]
    sheet.say(
        "score",
        N_("Sorted: {count} of {all}. Right answers: **you {you}**, **the model {model}**."),
        count=len(sorted_),
        all=HAND,
        you=sum(given.guesses[i] == labels[i] for i in sorted_),
        model=sum(answers[i] == labels[i] for i in sorted_),
    )


class Threshold(Inputs):
    threshold: Feature = 0.7


def brightness(sheet: Sheet, given: Threshold, demo: Demo) -> None:
    train, limit = demo.learner.train, given.threshold
    dots, right = [], []
    for y in (1, 0):
        light = model.features(train.pixels[np.flatnonzero(train.labels == y)[:PILE]]).mean(axis=0)
        right.append(int(((light > limit) == y).sum()))
        # Spread out, or pictures of one brightness would hide each other.
        dots.append(mark("dot", light, y + np.linspace(-0.3, 0.3, PILE), class_tone(y)))
    cats = N_("Cats right of the threshold: **{count}** of {all}.")
    others = N_("Other pictures left of it: **{count}** of {all}.")
    sheet.say("cats", cats, count=right[0], all=PILE)
    sheet.say("others", others, count=right[1], all=PILE)
    share = rf"\frac{{{right[0]} + {right[1]}}}{{{2 * PILE}}} {percent(sum(right), 2 * PILE)}"
    sheet.line("share", N_("The share of right answers"), share)
    low, high = -0.5, 1.5
    heights, cat, other = [low, low, high, high], N_("answer: cat"), N_("answer: not cat")
    sheet.chart(
        N_("Cats above, other pictures below"),
        axis(sheet.words(N_("brightness, from black to white")), 0, 1),
        axis("y", low, high, whole=True),
        mark("region", [1, limit, limit, 1], heights, "y1", sheet.words(cat)),
        mark("region", [0, limit, limit, 0], heights, "y0", sheet.words(other)),
        *dots,
        mark("line", [limit, limit], [low, high]),
        draggable(mark("dot", limit, 0.5), ("threshold", "")),
    )


class Colour(Inputs):
    rgb: Annotated[list[Byte], THREE] = Field([102, 153, 230])


def channels(sheet: Sheet, given: Colour) -> None:
    sheet.stage["rgb"] = given.rgb
    for name, byte in zip("RGB", given.rgb, strict=True):
        sheet.line(name, "", rf"\mathrm{{{name}}}: \; {calc(n(byte) / 255)}")


class Pixel(Inputs):
    row: Coordinate = 20
    column: Coordinate = 30
    sample: Annotated[int, Field(ge=0, le=999)] = 0
    rgb: Annotated[list[Byte], THREE] | None = Field(None, description="From one's own picture.")


def pixel(sheet: Sheet, given: Pixel, demo: Demo) -> None:
    cats = np.flatnonzero(demo.learner.train.labels)
    sheet.stage["picture"] = number = int(cats[given.sample % len(cats)])
    first = worked.feature_index(given.row, given.column, 0)
    rgb = np.array(given.rgb or demo.learner.picture(number)[first : first + 3], np.uint8)
    sheet.line("size", "", rf"n_x = {SIDE} \cdot {SIDE} \cdot 3 = {N_X}")
    for channel, value in enumerate(model.features(rgb[None]).flat):
        place = worked.index_tex(given.row, given.column, channel)
        tex = rf"x_{{{first + channel}}} = {calc(n(rgb[channel]) / 255, n(value))}"
        label = N_("**{channel} = {byte}**, index ${place}$")
        name = "RGB"[channel]
        sheet.line(name, label, tex, channel=name, byte=rgb[channel], place=place)


class Example(Inputs):
    i: Number = 2


def _window(sheet: Sheet, demo: Demo, i: int, *, wrong: bool = False) -> None:
    first = (i - 1) // WINDOW * WINDOW
    column = demo.scrambled if wrong else demo.learner.picture
    m = demo.learner.m
    sheet.stage |= {"chosen": i, "wrong": wrong, "X": size(N_X, m), "Y": size(1, m)}
    sheet.stage["columns"] = [
        {"i": k + 1, "y": int(demo.learner.Y[k]), "bytes": column(k)[:WINDOW].tolist()}
        for k in range(first, first + WINDOW)
    ]


def examples(sheet: Sheet, given: Example, demo: Demo) -> None:
    i, learner = given.i, demo.learner
    _window(sheet, demo, i)
    x = model.features(demo.learner.picture(i - 1)[None])
    tex = rf"x^{{({i})}} = [{listed(x[:3, 0])} \sep \ldots]"
    sheet.line("x", N_("The features of example {i}"), tex, i=i)
    sheet.line("y", N_("Its label"), f"y^{{({i})}} = {int(learner.Y[i - 1])}")
    sheet.line("m", N_("Examples in the training set"), f"m = {learner.m}")


class Reshape(Inputs):
    i: Number = 1
    wrong: Label = 0


def columns(sheet: Sheet, given: Reshape, demo: Demo) -> None:
    _window(sheet, demo, given.i, wrong=bool(given.wrong))
    column = (demo.scrambled if given.wrong else demo.learner.picture)(given.i - 1)
    label = N_("Column {i} begins, before dividing by 255")
    sheet.line("bytes", label, rf"{listed(column[:WINDOW].tolist())} \sep \ldots", i=given.i)
    if given.wrong:
        said = N_("The shape is right, but each column mixes scraps of all the pictures.")
    else:
        said = N_("Each column is one whole picture, and its label stands below it.")
    sheet.say("verdict", said)
