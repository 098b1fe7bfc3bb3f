"""What a run looks like on the wire. OpenAPI is made from these types."""

import base64
from typing import Literal, NotRequired

import numpy as np
from numpy.typing import ArrayLike
from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from catlab.core.copies import Copies
from catlab.core.diagnosis import Diagnosis
from catlab.core.metrics import Score
from catlab.core.recipe import Recipe
from catlab.core.sight import SightName
from catlab.store.datasets import DatasetEntry

Status = Literal["paused", "playing", "finished", "overflowed"]
Action = Literal["play", "pause", "toggle", "step", "back", "reset", "seek"]
Speed = float | Literal["auto", "max"]  # a number is steps a second


class Typed(TypedDict):
    """A Plotly typed array: little-endian float32 in base64."""

    dtype: Literal["f4"]
    bdata: str
    shape: str


def encoded(content: bytes) -> str:
    return base64.b64encode(content).decode()


def typed(values: ArrayLike) -> Typed:
    array = np.asarray(values, dtype="<f4")
    shape = ",".join(map(str, array.shape))
    return {"dtype": "f4", "bdata": encoded(array.tobytes()), "shape": shape}


class Series(TypedDict):
    steps: Typed
    values: Typed


class Curves(TypedDict):
    """J from step 0 to the last step reached; a long run keeps each stretch's low and high."""

    train: Series
    test: Series | None


class Progress(TypedDict):
    step: int  # the step on show
    reached: int  # the furthest step computed
    steps: int  # where the run stops
    status: Status
    alpha: float  # of the update that leaves `step`


class LightFrame(Progress):
    J: float
    test_J: float | None
    b: float
    db: float
    train: Score
    test: Score


class Tiles(TypedDict):
    """Signed pictures, one for each first-layer unit. The more units, the coarser they are."""

    side: int
    pixels: str  # (units, side, side, 3) bytes in base64: mid-grey is zero, each on its own scale


class Wiring(TypedDict):
    """What the diagram of a network draws."""

    tiles: Tiles  # the first layer's weights, less their random start
    leads: list[int | None]  # of each first-layer unit: the input whose weight has grown most
    weights: list[Typed]  # W (n_out, n_in) of each later layer; the last gives z
    dead: list[list[bool]]  # of each hidden layer: the unit is flat on every training picture


class Frame(LightFrame):
    """One neuron sends `w` and `dw`, and a network sends `network`."""

    w: NotRequired[Typed]
    dw: NotRequired[Typed]
    network: NotRequired[Wiring]
    z: Typed  # of every picture: the training ones, then the test ones
    curves: Curves
    diagnosis: Diagnosis  # what the curves are doing at this step
    alphas: list[tuple[int, float]]  # from this step on, this α
    speed: Speed
    unsaved: bool  # the last attempt to keep the run failed


class Marks(TypedDict):
    """Where the pictures of one class are, as finely as a phone's screen can show."""

    unit: float
    places: str  # signed bytes in base64, in rising order: z = unit · place


class StageSide(TypedDict):
    """The training or the test pictures on a phone's stage."""

    score: Score
    z: list[float]  # of the sample
    labels: str  # of the sample, a digit each
    marks: list[Marks]  # for y = 0 and y = 1


class Charts(TypedDict):
    """What a phone draws, a few kilobytes in all."""

    run: str
    step: int
    classes: tuple[str, str]
    safe_alpha: float | None
    curves: Curves
    copies: Copies
    loss: str
    dots: list[StageSide]  # training, then test
    sheet: str | None  # the address of the sample's thumbnails; None while they are private
    features: SightName  # pretrained ones are drawn as grey squares, 24 to a row
    units: int  # in a network's first layer; 0 for one neuron
    pictures: str | None  # a JPEG in base64: w above dw, or a grid of units; None while private


class Dots(TypedDict):
    """The sample that has thumbnails. Test pictures are numbered after the training ones."""

    pictures: list[int]
    labels: list[int]
    sheet: str  # the address of a JPEG of these pictures, top to bottom
    all_labels: str  # of every picture, a digit each


class RunInfo(Progress):
    id: str
    name: str
    dataset: DatasetEntry
    classes: tuple[str, str]
    model: str
    tools: list[str]  # those of the lab's tools that apply to the model
    recipe: Recipe
    loaded: bool  # it starts from a model file
    m_train: int
    m_test: int
    copies: Copies
    safe_alpha: float | None
    default_alpha: float
    speed: Speed
    dots: Dots


class Card(TypedDict):
    """A run's result in brief, for comparing."""

    recipe: Recipe
    loaded: bool
    alphas: list[tuple[int, float]]
    frame: LightFrame
    curves: Curves
    weights: str  # a PNG in base64
