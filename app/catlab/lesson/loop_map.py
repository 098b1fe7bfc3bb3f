"""The map of the lesson: the stages of the training loop, and the chapters that teach each."""

from dataclasses import dataclass

from catlab.i18n import N_


@dataclass(frozen=True)
class Stage:
    name: str  # of its pictogram, and of its place on the contents page
    title: str
    chapters: tuple[int, ...]
    symbol: str = ""  # TeX
    anchor: str = ""  # for a stage that begins in the middle of a chapter


LOOP = (
    Stage("picture", N_("a picture"), (1,)),
    Stage("x", N_("its numbers"), (2, 3, 4), "x"),
    Stage("z", N_("the sum"), (5,), "z"),
    Stage("yhat", N_("the prediction"), (5,), r"\hat y", "#sigmoid-idea"),
    Stage("L", N_("the loss"), (6,), "L"),
    Stage("J", N_("the cost"), (7, 8), "J"),
    Stage("dz", N_("the slope"), (10,), r"\dz"),
    Stage("step", N_("a step"), (9,)),
)
# These are about all the stages at once.
WHOLE = (Stage("loop", N_("again and again"), (11,)), Stage("test", N_("the test"), (12,)))
BEYOND = (
    Stage("line", N_("a line"), (13,)),
    Stage("network", N_("a network"), (14,)),
    Stage("features", N_("ready features"), (15,)),
)
