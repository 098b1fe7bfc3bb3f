"""The ready experiments. tests/core/test_experiments.py holds each to its promise."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from catlab.core.learner import Learner
from catlab.core.recipe import Recipe
from catlab.errors import InputError
from catlab.i18n import N_


@dataclass(frozen=True)
class Experiment:
    title: str
    promise: str
    times: float | None = None  # α as a multiple of the safe mark, so that it suits any dataset
    options: Mapping[str, Any] = field(default_factory=dict)  # fields of `Recipe`
    dataset: str | None = None  # a built-in one, if the point needs it

    def recipe(self, asked: Recipe) -> Recipe:
        return replace(asked, **self.options)

    def alpha(self, learner: Learner) -> float | None:
        """None leaves α alone. A model with no safe mark scales its default."""
        if self.times is None:
            return None
        return float(f"{self.times * (learner.safe_alpha or learner.default_alpha):.2g}")


EXPERIMENTS = {
    "slow": Experiment(
        N_("Too slow"),
        N_("A tiny α: J falls at every step, yet hardly gets anywhere."),
        times=0.001,
    ),
    "right": Experiment(
        N_("Just right"), N_("A little under the safe mark: J falls at every step, and gets far.")
    ),
    "zigzag": Experiment(
        N_("Zigzag"),
        N_("Above the safe mark the early steps overshoot, and J swings before it settles."),
        times=1.38,
    ),
    "spikes": Experiment(
        N_("Spikes and overconfidence"),
        N_("A huge α: J spikes, then the model is sure of nearly everything, its mistakes too."),
        times=28,
    ),
    "overfit": Experiment(
        N_("Overfitting"),
        N_("With 20 pictures, training J heads for zero and test J does not follow."),
        options={"pictures": 20, "center": True},
    ),
    "noise": Experiment(
        N_("Memorising noise"),
        N_("With shuffled labels it still gets training right, and the test is a coin toss."),
        options={"shuffle_labels": True, "center": True},
    ),
}


def experiment_named(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise InputError("There is no experiment named “{name}”.", name=name)
    return EXPERIMENTS[name]
