"""Chapters 9, 11 and 12: real descent on the pictures on show."""

import base64
from typing import Annotated

import numpy as np
from pydantic import Field

from catlab.core import curves, metrics, model
from catlab.core.copies import seen_rows
from catlab.core.examples import N_X
from catlab.core.model import Array
from catlab.core.recipe import DEFAULT_STEPS
from catlab.data.pictures.render import signed_picture, small_jpeg
from catlab.i18n import N_
from catlab.lesson import worked
from catlab.lesson.charts import Kind, Mark, Tone, axis, draggable, mark
from catlab.lesson.demo import COURSE_ALPHA, Demo
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.numbers import listed, num, percent, result, size
from catlab.lesson.sheet import Sheet, cells

EARLY_STEPS = 400
MILESTONES = (0, 100, 200, 300, 500, 1000, 1500, 1900)
MISTAKES = 6
PICTURE_BYTES = 5000


class RealRate(Inputs):
    alpha: Annotated[float, Field(ge=0.00001, le=1)] = COURSE_ALPHA


def _curve(kind: Kind, J: Array, tone: Tone, label: str = "") -> Mark:
    steps, values = curves.thin(J, EARLY_STEPS + 2)
    return mark(kind, steps, values, tone, label)


def _cost_chart(sheet: Sheet, costs: Array, *marks: Mark) -> None:
    steps = axis(sheet.words(N_("step")), 0, max(1, costs.shape[-1] - 1), whole=True)
    sheet.chart(N_("The cost at each step"), steps, axis("J", 0, 1.1 * costs.max()), *marks)


def _signed(values: Array) -> str:
    packed = small_jpeg(signed_picture(values), PICTURE_BYTES)
    return "data:image/jpeg;base64," + base64.b64encode(packed).decode()


class Trial(RealRate):
    reveal: Annotated[int, Field(ge=0, le=1)] = 0


def rates(sheet: Sheet, given: Trial, demo: Demo) -> None:
    J = demo.history(given.alpha, EARLY_STEPS).record.costs[0]
    said = N_("Steps that raised $J$: **{count}** of {all}.")
    sheet.say("rises", said, count=(np.diff(J) > 1e-12).sum(), all=EARLY_STEPS)
    head = [N_("At the start"), N_("At its peak"), N_("At the end")]
    sheet.table("table", [N_("Number"), *head], [["$J$", *cells(J[0], J.max(), J[-1])]])
    if given.reveal:
        label = N_("On these pictures every step is sure to lower $J$ if")
        # Rounded up, it would promise too much.
        limit = np.floor(demo.learner.safe_alpha * 1e4) / 1e4
        sheet.line("safe", label, rf"\alpha < {num(limit, 4)}")
    _cost_chart(sheet, J, _curve("thin" if J.max() > J[0] else "line", J, "loss"))


class Turn(RealRate):
    step: Annotated[int, Field(ge=0, le=EARLY_STEPS)] = 0


@np.errstate(over="ignore")
def loop(sheet: Sheet, given: Turn, demo: Demo) -> None:
    history, learner = demo.history(given.alpha, EARLY_STEPS), demo.learner
    view = demo.view(history, given.step)
    table, m = learner.outcomes(view, test=False), learner.m
    db = round(view.db, 14)  # with equal classes it starts at 0, not at rounding noise
    w, b = model.update(view.w, view.b, view.dw, db, given.alpha)
    x = model.features(demo.learner.picture(0)[None])[:, 0]

    def begins(name: str, values: Array) -> str:
        return rf"{name} = [{listed(values[:3])} \sep \ldots]"

    first = worked.update_tex("w_1", view.w.flat[0], given.alpha, view.dw.flat[0], w.flat[0])
    lines = [
        (0, "X", N_("Pictures become columns"), (N_X, m), begins("x^{(1)}", x)),
        (1, "z", N_("Weighted sums"), (1, m), begins("z", table.z)),
        (2, "a", N_("Predictions"), (1, m), begins("a", table.p)),
        (3, "L", N_("Losses"), (1, m), begins("L", table.L)),
        (4, "J", N_("Their mean"), (), f"J {result(model.cost(table.L).item(), 6)}"),
        (5, "dz", N_("Error signals"), (1, m), begins(r"\dz", table.dz)),
        (6, "dw", N_("Slopes"), (N_X, 1), begins(r"\dw", view.dw)),
        (6, "db", "", (), rf"\db {result(db)}"),
        (7, "w", N_("New weights"), (N_X, 1), first),
        (7, "b", "", (), worked.update_tex("b", view.b, given.alpha, db, b)),
    ]
    for phase, key, label, shape, tex in lines:
        sheet.phase(phase)
        shaped = f"{sheet.words(label)} ${size(*shape)}$" if shape else label
        sheet.line(key, shaped, tex)
    sheet.stage = {"y": int(table.y[0]), "w": _signed(view.w), "dw": _signed(view.dw)}


class Exam(RealRate):
    steps: Annotated[int, Field(ge=0, le=DEFAULT_STEPS)] = DEFAULT_STEPS


def report(sheet: Sheet, given: Exam, demo: Demo) -> None:
    history, learner = demo.history(given.alpha, DEFAULT_STEPS), demo.learner
    view, costs = demo.view(history, given.steps), history.record.costs
    scores = [
        metrics.score(view.z, learner.train.labels),
        metrics.score(view.test_z, learner.test.labels),
    ]

    def share(count: int, of: int) -> str:
        return rf"$\dfrac{{{count}}}{{{of}}} {percent(count, of)}$"

    answers = [N_("not cat"), N_("cat")]
    names = [N_("Training set"), N_("Test set")]
    rows = [
        [N_("Accuracy"), *(share(score.right, score.total) for score in scores)],
        [N_("Baseline"), *(share(score.baseline, score.total) for score in scores)],
        [N_("By always saying"), *(answers[score.baseline_answer] for score in scores)],
        ["$J$", *cells(*costs[:, given.steps])],
    ]
    sheet.table("table", [N_("Result"), *names], rows)
    if seen := seen_rows(learner.train, learner.test):
        said = N_("Test pictures that are also training pictures: {count} of {all}.")
        sheet.say("copies", said, count=len(seen), all=len(learner.test))
    sheet.line("b", "", f"b {result(view.b, 6)}")
    sheet.stage["milestones"] = [
        (step, sheet.plain(costs[0, step], 6)) for step in MILESTONES if step <= given.steps
    ]
    train, test = map(sheet.words, names)
    marks = _curve("thin", costs[1], "test", test), _curve("line", costs[0], "ink", train)
    on_training, on_test = costs[:, given.steps]
    stop = draggable(mark("dot", given.steps, on_training), ("steps", ""), on=marks[1]["points"])
    _cost_chart(sheet, costs, *marks, mark("dot", given.steps, on_test, "test"), stop)


def mistakes(sheet: Sheet, given: Exam, demo: Demo) -> None:
    view = demo.view(demo.history(given.alpha, DEFAULT_STEPS), given.steps)
    table = demo.learner.outcomes(view, test=True)
    wrong = np.flatnonzero(model.verdict(table.z) != table.y)
    worst = wrong[np.argsort(-table.L[wrong], kind="stable")][:MISTAKES].tolist()
    said = N_("Mistakes on the test set: **{count}** of {all}.")
    sheet.say("count", said, count=len(wrong), all=len(table.y))
    sheet.stage["w"] = _signed(view.w)
    sheet.stage["pictures"] = [
        {
            "number": demo.learner.m + row,
            "y": int(table.y[row]),
            "p": sheet.plain(table.p[row]),
            "L": sheet.plain(table.L[row], 2),
        }
        for row in worst
    ]
