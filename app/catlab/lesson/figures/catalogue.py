"""Every figure, by the name that chapters call it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from catlab.lesson.demo import Demo
from catlab.lesson.figures import (
    backward,
    forward,
    landscapes,
    layers,
    lines,
    losses,
    luck,
    pictures,
    playground,
    pretrained,
    slopes,
    training,
)
from catlab.lesson.figures.inputs import Inputs
from catlab.lesson.sheet import Sheet


@dataclass(frozen=True)
class Figure:
    inputs: type[Inputs]
    write: Callable[..., None]
    real: bool = False  # it works on the pictures on show
    slow: bool = False  # its chapter's text must not wait for it
    encoded: bool = False  # its demo brings the encoder, once that is downloaded

    def sheet(self, given: Inputs, language: str, demo: Demo | None = None) -> Sheet:
        sheet = Sheet(language)
        self.write(sheet, given, *([demo] if self.real else []))
        return sheet

    def fields(self) -> dict[str, dict[str, Any]]:
        """Each input's JSON schema: its opening value and its limits."""
        properties: dict[str, dict[str, Any]] = self.inputs.model_json_schema()["properties"]
        return properties


FIGURES = {
    "sorting": Figure(pictures.Sorting, pictures.sorting, real=True),
    "brightness": Figure(pictures.Threshold, pictures.brightness, real=True),
    "channels": Figure(pictures.Colour, pictures.channels),
    "pixel": Figure(pictures.Pixel, pictures.pixel, real=True),
    "examples": Figure(pictures.Example, pictures.examples, real=True),
    "stack": Figure(forward.TwoExamples, forward.stack),
    "columns": Figure(pictures.Reshape, pictures.columns, real=True),
    "votes": Figure(forward.Neuron, forward.votes),
    "sigmoid": Figure(forward.Score, forward.sigmoid),
    "prediction": Figure(forward.Neuron, forward.prediction),
    "logarithm": Figure(losses.Chance, losses.logarithm),
    "loss": Figure(losses.Guess, losses.loss),
    "cost": Figure(losses.Guesses, losses.cost),
    "tuning": Figure(losses.Weight, losses.tuning),
    "fit": Figure(slopes.Fit, slopes.fit),
    "slope": Figure(slopes.Ball, slopes.slope),
    "landscapes": Figure(landscapes.Drop, landscapes.landscapes, slow=True),
    "curvature": Figure(landscapes.Bend, landscapes.curvature),
    "downhill": Figure(slopes.Downhill, slopes.downhill),
    "step": Figure(backward.Step, backward.step),
    "bowl": Figure(landscapes.Walk, landscapes.bowl),
    "rates": Figure(training.Trial, training.rates, real=True),
    "graph": Figure(backward.Toy, backward.graph),
    "chain": Figure(backward.Chain, backward.chain),
    "nudge": Figure(backward.Nudge, backward.nudge),
    "pulls": Figure(slopes.Tug, slopes.pulls),
    "product": Figure(backward.Signals, backward.product),
    "loop": Figure(training.Turn, training.loop, real=True),
    "report": Figure(training.Exam, training.report, real=True),
    "luck": Figure(luck.Score, luck.luck),
    "mistakes": Figure(training.Exam, training.mistakes, real=True),
    "line": Figure(lines.Points, lines.line, slow=True),
    "scatter": Figure(lines.Pictures, lines.scatter, real=True),
    "xor": Figure(lines.Line, lines.xor, slow=True),
    "passes": Figure(layers.Small, layers.passes),
    "bends": Figure(layers.Mix, layers.bends),
    "playground": Figure(playground.Run, playground.playground, slow=True),
    "twins": Figure(playground.Twins, playground.twins, slow=True),
    "convolution": Figure(pretrained.Window, pretrained.convolution, real=True),
    "maps": Figure(pretrained.Depth, pretrained.maps, real=True, encoded=True),
    "features": Figure(pretrained.Taught, pretrained.features, real=True, encoded=True),
}
