"""Chapter 12: how little a score on a small test says."""

from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from catlab.core.model import Array
from catlab.i18n import N_
from catlab.lesson.charts import axis, draggable, mark
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.numbers import percent
from catlab.lesson.sheet import Sheet

BASELINE = 66  # per cent of the classic test photos are cats
FEWEST, MOST = 20, 1000
Z_95 = 1.96


def wilson(share: float, pictures: ArrayLike) -> Array:
    """The ends of Wilson's 95% interval, in per cent."""
    spread = Z_95**2 / np.asarray(pictures)
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4)
    ends: Array = 100 * (share + spread / 2 + np.array([-half, half])) / (1 + spread)
    return ends


class Score(Inputs):
    score: Annotated[int, Field(ge=45, le=95)] = 70
    pictures: Annotated[int, Field(ge=FEWEST, le=MOST)] = 50


def luck(sheet: Sheet, given: Score) -> None:
    total = given.pictures
    right = round(given.score * total / 100)
    low, high = wilson(right / total, total)
    sheet.line("score", N_("Accuracy"), rf"\frac{{{right}}}{{{total}}} {percent(right, total)}")
    said = N_("Its true accuracy is likely between **{low}**% and **{high}**%.")
    sheet.say("band", said, low=round(low), high=round(high))
    if low > BASELINE:
        sheet.say("verdict", N_("The whole band is above the baseline: this is hardly luck."))
    elif high < BASELINE:
        sheet.say("verdict", N_("The whole band is below the baseline: the model does worse."))
    else:
        sheet.say("verdict", N_("The baseline is inside the band: the difference may be luck."))
    sizes = np.geomspace(FEWEST, MOST, 40)
    lows, highs = wilson(right / total, sizes)
    sheet.chart(
        N_("A larger test, a narrower band"),
        axis(sheet.words(N_("test pictures")), 0, MOST, whole=True),
        axis("%", 40, 100, whole=True),
        mark("region", [*sizes, *sizes[::-1]], [*lows, *highs[::-1]], "test"),
        mark("line", [total, total], [low, high], "test"),
        mark("dashed", [0, MOST], [BASELINE, BASELINE], "ink", sheet.words(N_("Baseline"))),
        draggable(mark("dot", total, given.score, "test"), ("pictures", "score")),
    )
