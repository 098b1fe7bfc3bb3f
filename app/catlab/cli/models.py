"""The commands that train and classify."""

import json
import math
import re
import sys
import warnings
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

import click

from catlab import api
from catlab.cli.datasets import copies_in_words, describe, positive_option
from catlab.cli.terminal import PATH, check_targets, complain, progress_bar
from catlab.core.examples import Bytes
from catlab.core.metrics import Score
from catlab.core.recipe import DEFAULT_STEPS, OPTIONS, layer_sizes
from catlab.data.dataset import Dataset
from catlab.data.pictures.render import png
from catlab.errors import CatlabError


def _load(data: str | Path, positive: str | None) -> Dataset:
    with progress_bar("Reading pictures") as progress:
        return api.load_dataset(data, positive, progress=progress)


def _share(count: int, total: int) -> str:
    """With the decimals that keep 29999 of 30000 from reading as 100%."""
    room = 100 * min(count, total - count) / total
    return f"{count / total:.{math.ceil(-math.log10(room)) if 0 < room <= 0.05 else 1}%}"


def _accuracy(score: Score, classes: tuple[str, str]) -> str:
    if not score.total:
        return "no pictures"
    return (
        f"{_share(score.right, score.total)} ({score.right} of {score.total}; "
        f'always "{classes[score.baseline_answer]}": {_share(score.baseline, score.total)})'
    )


def sizes(text: str | tuple[int, ...]) -> tuple[int, ...]:
    """Such as 20,7,5."""
    if not isinstance(text, str):
        return text
    parts = text.split(",")
    return layer_sizes([int(p) if re.fullmatch(r"\s*-?\d{1,9}\s*", p) else p for p in parts])


def _recipe_options(command: Callable[..., None]) -> Callable[..., None]:
    types = {"flag": bool, "number": float, "whole": int, "sizes": sizes}
    for each in reversed(OPTIONS):
        command = click.option(
            f"--{each.name.replace('_', '-')}",
            type=click.Choice(each.choices) if each.choices else types[each.kind],
            is_flag=each.kind == "flag",
            default=each.default,
            metavar=each.metavar,
            help=each.help,
        )(command)
    return command


@click.command()
@click.argument("data")
@click.option("--alpha", type=float, help="The learning rate. The default suits the data.")
@click.option("--steps", type=int, default=DEFAULT_STEPS, show_default=True)
@positive_option
@_recipe_options
@click.option("--out", type=PATH, metavar="MODEL.npz", help="Save the model.")
@click.option("--history", type=PATH, metavar="FILE.csv", help="Save J at every step.")
@click.option("--weights", type=PATH, metavar="FILE.png", help="Save the weights as a picture.")
@click.option("--script", type=PATH, metavar="FILE.zip", help="Save a standalone NumPy script.")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def train(
    data: str,
    positive: str | None,
    out: Path | None,
    history: Path | None,
    weights: Path | None,
    script: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Train on DATA: drawn, classic, negatives, an imported dataset's name, or a path."""
    check_targets(out, history, weights, script)  # better now than after a long training
    dataset = _load(data, positive)
    if options["features"] == "pretrained":
        with progress_bar("Computing features") as progress:
            dataset = api.with_features(dataset, progress=progress)
    with progress_bar("Training") as progress, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", RuntimeWarning)
        result = api.train(dataset, progress=progress, **options)
    for warning in warned:
        complain(str(warning.message))
    if result.stuck:
        complain("The pictures' pulls cancel exactly, so one neuron never moves. Try --hidden 8.")
    model = result.model
    savers: list[tuple[Path | None, Callable[[Path], None]]] = [
        (out, model.save),
        (history, result.save_history),
        (weights, model.save_weights_picture),
        (script, result.save_script),
    ]
    for target, save in savers:
        if target:
            save(target)
    if as_json:
        summary = {
            "m_train": result.train.total,
            "m_test": result.test.total,
            "classes": dataset.classes,
            "skipped": [{"file": s.file, "reason": str(s.reason)} for s in dataset.skipped],
            "alpha": result.alpha,
            "cost": result.cost.tolist(),
            "b": result.b,
            "train_accuracy": result.train.accuracy,
            "test_accuracy": result.test.accuracy,
            "seconds": result.seconds,
        }
        if model.hidden:
            summary |= {"hidden": model.hidden, "activation": model.activation, "dead": result.dead}
        if model.features != "pixels":
            summary["features"] = model.features
        click.echo(json.dumps(summary))
        for line in copies_in_words(result.copies):
            complain(line)
        return
    describe(dataset)
    if model.features != "pixels":
        click.echo("Features: 576 from the pretrained MobileNetV3-Small")
    if model.hidden:
        click.echo(
            f"Hidden layers: {', '.join(map(str, model.hidden))} ({model.activation}); "
            f"dead units: {sum(result.dead)} of {sum(model.hidden)}"
        )
    click.echo(
        f"J: {result.cost[0]:.6f} at step 0, {result.cost[-1]:.6f} at step {options['steps']}"
    )
    click.echo(f"alpha = {result.alpha:g}, b = {result.b:.6f}, {result.seconds:.3f} s")
    click.echo(f"Training accuracy: {_accuracy(result.train, dataset.classes)}")
    click.echo(f"Test accuracy: {_accuracy(result.test, dataset.classes)}")
    for line in copies_in_words(result.copies):
        click.echo(line)


def _save_input(picture: Bytes, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / (f"{name}.png" if n == 1 else f"{name}-{n}.png") for n in count(1))
    next(path for path in paths if not path.exists()).write_bytes(png(picture))


@click.command()
@click.argument("model_path", metavar="MODEL.npz", type=PATH)
@click.argument("files", metavar="PICTURE...", nargs=-1, required=True)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
@click.option("--save-input", type=PATH, metavar="DIR", help="Save the 64×64 that the model saw.")
def classify(model_path: Path, files: list[str], as_json: bool, save_input: Path | None) -> None:
    """Classify pictures with a saved model. A bad file is reported, and the rest go on."""
    model, failed = api.load_model(model_path), False
    for file in files:
        try:
            picture = model.read(file)
        except CatlabError as error:
            complain(f"{file}: {error}")
            failed = True
            continue
        if save_input:
            _save_input(picture.pixels, save_input, Path(file).name)
        found = model.predict(picture)
        if as_json:
            click.echo(json.dumps({"file": file, "z": found.z, "p": found.p, "label": found.label}))
        else:
            label = "don't know" if found.p == 0.5 else found.label
            click.echo(f"{file}: {label}, P({model.classes[1]}) = {found.p:.3f}, z = {found.z:.3f}")
    if failed:
        sys.exit(1)
