"""The choices that make a run something other than the curriculum's plain algorithm."""

from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, cast

from catlab.errors import InputError

DEFAULT_STEPS = 2000
MAX_STEPS = 100_000
MAX_ALPHA = 1_000_000
MAX_L2 = 1_000_000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Recipe:
    loss: Literal["cross-entropy", "squared"] = "cross-entropy"
    start: Literal["zeros", "random"] = "zeros"
    center: bool = False  # subtract the mean picture
    l2: float = 0.0  # adds (l2 / 2)·‖w‖² to J
    batch: int | None = None  # pictures a step; None is all of them
    pictures: int | None = None  # training pictures to use; None is all of them
    shuffle_labels: bool = False
    seed: int = 0

    # An answer always holds every field.
    __pydantic_config__ = {"json_schema_serialization_defaults_required": True}  # noqa: RUF012

    def __post_init__(self) -> None:
        _check_choice("loss", self.loss, ("cross-entropy", "squared"))
        _check_choice("start", self.start, ("zeros", "random"))
        check_range("l2", self.l2, 0, MAX_L2, whole=False)
        check_range("seed", self.seed, 0, MAX_SEED)
        if self.batch is not None:
            check_range("batch", self.batch, 1, 1_000_000)
        if self.pictures is not None:
            check_range("pictures", self.pictures, 2, 1_000_000)


def check_range(name: str, value: object, low: float, high: float, whole: bool = True) -> None:
    if whole and not isinstance(value, Integral):
        raise InputError("{name}: type a whole number.", name=name)
    if not isinstance(value, Real) or not low <= cast("float", value) <= high:  # NaN fails too
        raise InputError(
            "{name} must be a number from {low} to {high}, not {value}.",
            name=name,
            low=low,
            high=high,
            value=value,
        )


def check_alpha(alpha: object) -> None:
    if not isinstance(alpha, Real) or not 0 < cast("float", alpha) <= MAX_ALPHA:
        raise InputError(
            "α must be above 0 and at most {high}, not {value}.", high=MAX_ALPHA, value=alpha
        )


def _check_choice(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise InputError("{name} must be one of: {choices}.", name=name, choices=", ".join(choices))
