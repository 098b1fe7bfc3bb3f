"""The ready experiments. tests/core/test_experiments.py holds each to its promise."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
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
    exact_alpha: float | None = None
    steps: int | None = None

    def recipe(self, asked: Recipe) -> Recipe:
        """It is about one neuron on pixels, unless it names a network."""
        return replace(asked, **{"hidden": (), "features": "pixels", **self.options})

    def alpha(self, learner: Learner) -> float | None:
        """None leaves α alone. A model with no safe mark scales its default."""
        if self.times is None:
            return self.exact_alpha
        return float(f"{self.times * (learner.safe_alpha or learner.default_alpha):.2g}")


def _whole(**options: Any) -> dict[str, Any]:
    """Every field, for a promise that holds for this recipe alone."""
    return asdict(Recipe(**options))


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
    "negatives": Experiment(
        N_("One neuron fails"),
        N_("Every picture comes with its negative, and one neuron stays at exactly 50%."),
        options=_whole(),
        dataset="negatives",
    ),
    "units": Experiment(
        N_("Eight units succeed"),
        N_("On the same pictures and negatives, a hidden layer gets over 80% of the test right."),
        options=_whole(hidden=(8,)),
        dataset="negatives",
    ),
    "zeros": Experiment(
        N_("A network from zeros"),
        N_("Four σ units that start alike get the same gradient, and stay alike for ever."),
        # An odd count: with classes of equal size the first pulls cancel, and nothing moves at all.
        options=_whole(hidden=(4,), activation="sigmoid", start="zeros", pictures=199),
        dataset="drawn",
    ),
    "two-layers": Experiment(
        N_("The course’s two layers"),
        N_("7 units get 36 of 50 classic test photos. One neuron gets 35: the rest is luck."),
        options=_whole(hidden=(7,), start="random", seed=1),
        dataset="classic",
        exact_alpha=0.0075,
        steps=2500,
    ),
    "four-layers": Experiment(
        N_("The course’s four layers"),
        N_("20, 7 and 5 units get 40 of 50, mostly by luck: other seeds get as few as 31."),
        options=_whole(hidden=(20, 7, 5), seed=1),
        dataset="classic",
        exact_alpha=0.0075,
        steps=2500,
    ),
}


def experiment_named(name: str) -> Experiment:
    if name not in EXPERIMENTS:
        raise InputError("There is no experiment named “{name}”.", name=name)
    return EXPERIMENTS[name]
