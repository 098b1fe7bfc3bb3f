"""The choices that make a run something other than the curriculum's plain algorithm."""

import reprlib
from dataclasses import Field, dataclass, field, fields, replace
from numbers import Integral, Real
from types import UnionType
from typing import Any, Literal, Union, cast, get_args, get_origin

from catlab.errors import InputError
from catlab.i18n import N_

DEFAULT_STEPS = 2000
MAX_STEPS = 100_000
MAX_ALPHA = 1_000_000
MAX_SEED = 2**32 - 1
MAX_LAYERS, MAX_UNITS = 4, 64


Kind = Literal["flag", "choice", "number", "whole", "sizes"]
KINDS: dict[object, Kind] = {
    bool: "flag",
    Literal: "choice",
    float: "number",
    int: "whole",
    tuple: "sizes",
}


@dataclass(frozen=True)
class Option:
    """A field of `Recipe`. The command line, HTTP, the address and the form are made from these."""

    help: str  # for the command line and OpenAPI
    label: str  # in the form
    hint: str = ""  # under the label; an option without one has its controls elsewhere
    words: str = "{label}: {value}"  # in a run's description; empty to leave it out
    blank: str = ""  # what an empty box means, if not the default's own text
    named: dict[str, str] = field(default_factory=dict)  # the choices, in the form's words
    metavar: str | None = None
    low: float = 0
    high: float = 1_000_000
    # The rest is read from the field itself.
    name: str = ""
    default: Any = None
    kind: Kind = "flag"
    choices: tuple[str, ...] = ()

    @property
    def ticked(self) -> str | bool | None:
        """A field with one value besides its default is a checkbox, and this is that value."""
        others = [choice for choice in self.choices if choice != self.default]
        return others[0] if len(others) == 1 else self.kind == "flag" or None

    def check(self, value: Any) -> None:
        if self.kind in ("flag", "sizes") or (value is None and self.default is None):
            return
        if self.kind == "choice":
            _check_choice(self.name, value, self.choices)
            return
        check_range(self.name, value, self.low, self.high, whole=self.kind != "number")


def option(default: Any, **about: Any) -> Any:
    return field(default=default, metadata={"option": Option(**about)})


@dataclass(frozen=True, kw_only=True)
class Recipe:
    features: Literal["pixels", "pretrained"] = option(
        "pixels",
        help="What the model sees: the pixels, or 576 features from a pretrained network.",
        label=N_("Pretrained features"),
    )
    hidden: tuple[int, ...] = option(
        (),
        low=1,
        high=MAX_UNITS,
        help="The sizes of a network's hidden layers. The default is none: one neuron.",
        metavar="N[,N…]",
        label=N_("Hidden layers"),
        words=N_("Network, hidden units: {value}"),
    )
    activation: Literal["relu", "tanh", "sigmoid"] = option(
        "relu",
        help="The bend after each hidden unit.",
        label=N_("Activation"),
    )
    loss: Literal["cross-entropy", "squared"] = option(
        "cross-entropy",
        help="How a mistake is measured.",
        label=N_("Squared error"),
        hint=N_(
            "J starts at 0.125, and confident mistakes barely move: their slope is almost flat."
        ),
    )
    start: Literal["zeros", "random"] | None = option(
        None,
        help="The weights at step 0. The default is zeros, or randn / √n_in in a network.",
        label=N_("Starting weights"),
        hint=N_("One neuron can start from zeros. A network needs noise, or its units stay alike."),
        blank=N_("as usual"),
        named={"zeros": N_("all zeros"), "random": N_("faint noise")},
    )
    center: bool = option(
        False,
        help="Subtract the mean picture.",
        label=N_("Subtract the mean picture"),
        hint=N_("The safe limit of α jumps: a much larger step is safe."),
    )
    shuffle_labels: bool = option(
        False,
        help="Deal the training labels out at random.",
        label=N_("Shuffled labels"),
        hint=N_("There is nothing to learn, and it memorises the training pictures all the same."),
    )
    l2: float = option(
        0.0,
        help="Add (X/2)·‖w‖² to the cost.",
        metavar="X",
        label=N_("L2 penalty"),
        hint=N_("Try 0.5: large weights cost extra, so w stops growing and J levels off."),
        words="L2 = {value}",
    )
    batch: int | None = option(
        None,
        low=1,
        help="Pictures a step. The default is all of them.",
        label=N_("Pictures a step"),
        hint=N_("Try 10, or 1: dw flickers and the curve turns ragged."),
        blank=N_("all"),
    )
    pictures: int | None = option(
        None,
        low=2,
        help="Train on only this many pictures.",
        label=N_("Training pictures"),
        hint=N_("Try 20: the gap between training and test opens."),
        blank=N_("all"),
    )
    seed: int = option(
        0,
        high=MAX_SEED,
        help="For everything random.",
        label=N_("Random seed"),
        hint=N_("The same seed makes the same random choices."),
        words="",
    )

    # An answer always holds every field.
    __pydantic_config__ = {"json_schema_serialization_defaults_required": True}  # noqa: RUF012

    def __post_init__(self) -> None:
        object.__setattr__(self, "hidden", layer_sizes(self.hidden))
        for each in OPTIONS:
            each.check(getattr(self, each.name))
        if not self.hidden and self.start == "zeros":  # which is one neuron's default
            object.__setattr__(self, "start", None)


def _declared(each: Field[Any]) -> Option:
    optional = get_origin(each.type) in (Union, UnionType)
    held = get_args(each.type)[0] if optional else each.type
    kind = KINDS[get_origin(held) or held]
    choices = get_args(held) if kind == "choice" else ()
    about: Option = each.metadata["option"]
    return replace(about, name=each.name, default=each.default, kind=kind, choices=choices)


OPTIONS = tuple(map(_declared, fields(Recipe)))


def layer_sizes(given: Any) -> tuple[int, ...]:
    """`hidden` from a list of sizes or from a single one, checked."""
    sizes = given if isinstance(given, list | tuple) else [] if given is None else [given]
    if len(sizes) > MAX_LAYERS:
        raise InputError("A network has at most {most} hidden layers.", most=MAX_LAYERS)
    for size in sizes:
        if (
            isinstance(size, bool)
            or not isinstance(size, Integral)
            or not 0 < int(size) <= MAX_UNITS
        ):
            raise InputError(
                "hidden: a layer's size is a whole number from 1 to {most}, not {value}.",
                most=MAX_UNITS,
                value=reprlib.repr(size),
            )
    return tuple(map(int, sizes))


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
