"""The `catlab` command."""

import gc
import io
import json
import math
import os
import re
import sys
import threading
import time
import warnings
import webbrowser
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import quote

import click

from catlab import api
from catlab.core.copies import Copies, count_copies
from catlab.core.examples import Bytes
from catlab.core.metrics import Score
from catlab.core.recipe import DEFAULT_STEPS, OPTIONS, layer_sizes
from catlab.data.builtin.classic import copy_classic, download_classic
from catlab.data.dataset import Dataset
from catlab.data.pictures.render import png
from catlab.errors import CatlabError
from catlab.i18n import LANGUAGES
from catlab.settings import Settings, data_home
from catlab.stopping import exit_at_once_on_stop
from catlab.store.datasets import CLASSIC
from catlab.store.home import Home
from catlab.store.names import normal_name

QUIET_SECONDS = 0.5  # work shorter than this shows no progress bar
SKIPPED_LISTED = 100
PATH = click.Path(path_type=Path, readable=False)


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group(cls=_ServeByDefault, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="catlab")
def catlab() -> None:
    """Watch logistic regression learn cat / not cat. Without a command, opens the lab."""


@contextmanager
def _progress(label: str) -> Iterator[api.Progress]:
    started = time.monotonic()
    with ExitStack() as stack:
        bar: Any = None

        def report(done: int, total: int) -> None:
            nonlocal bar
            if bar is None and done and time.monotonic() - started > QUIET_SECONDS:
                hidden = not sys.stderr.isatty()
                bar = click.progressbar(length=total, label=label, file=sys.stderr, hidden=hidden)
                stack.enter_context(bar)
            if bar is not None:
                bar.update(done - bar.pos)

        yield report


def _public_url(ctx: click.Context, param: click.Parameter, value: str | None) -> str | None:
    if value is None:
        return None
    if not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?/?", value, re.IGNORECASE):
        raise click.BadParameter("give an address without a path, such as https://cats.school.org")
    return value.rstrip("/")


@catlab.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option("--share", is_flag=True, help="Let phones on the network join a class.")
@click.option("--public-url", callback=_public_url, help="The address behind a proxy or Docker.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
def serve(port: int, share: bool, public_url: str | None, no_browser: bool) -> None:
    """Start the lab."""
    exit_at_once_on_stop(0)  # until the server takes over
    gc.disable()  # imports make objects that live for good, so scanning them only wastes time
    from catlab.web import addresses, server  # the other commands start faster without FastAPI

    gc.freeze()
    gc.enable()
    if public_url and not share:
        raise click.UsageError("--public-url needs --share: without it every visitor is the host.")

    def announce(settings: Settings, key: str | None) -> None:
        secret = f"?key={quote(key, safe='')}" if key else ""
        link = f"http://127.0.0.1:{settings.port}/{secret}"
        click.echo(f"catlab is at {link}")
        if key:
            network = addresses.addresses(settings)[0]["url"]
            click.echo(f"From another device: {network}/{secret}")
            click.echo(
                f"Both links make you the host: keep them private. Students use {network}/join"
            )
        click.echo("Press Ctrl-C to stop.")
        if not no_browser:
            threading.Thread(target=webbrowser.open, args=[link], daemon=True).start()

    server.serve(Settings(port=port, share=share, public_url=public_url), announce)
    sys.stdout.flush()
    os._exit(0)  # all is saved; Python would now wait for threads whose results nobody wants


@catlab.command()
@click.option("--encoder", is_flag=True, help="Get the pretrained network (10 MB) instead.")
@click.option("--from", "folder", type=PATH, metavar="DIR", help="Copy from a folder, offline.")
def fetch(encoder: bool, folder: Path | None) -> None:
    """Get the classic photos: 209 for training and 50 for testing."""
    with closing(Home(data_home())) as home:
        if encoder:
            _fetch_encoder(home, folder)
            return
        if folder is not None:
            home.datasets.add_built_in(CLASSIC, copy_classic(folder))
        elif not home.datasets.is_whole(CLASSIC):
            with _progress("Downloading") as progress:
                home.datasets.add_built_in(CLASSIC, download_classic(progress))
    click.echo("The classic photos are here, and are now the lab's default dataset.")


def _fetch_encoder(home: Home, folder: Path | None) -> None:
    if folder is not None:
        home.encoder.copy_from(folder)
    else:
        with _progress("Downloading") as progress:
            home.encoder.fetch(progress)
    click.echo(f"The pretrained network is here: {home.encoder.path}")
    click.echo("It is MobileNetV3-Small from timm, by Ross Wightman, under the Apache-2.0 licence.")


def _load(data: str | Path, positive: str | None) -> Dataset:
    with _progress("Reading pictures") as progress:
        return api.load_dataset(data, positive, progress=progress)


def _describe(dataset: Dataset) -> None:
    for skipped in dataset.skipped[:SKIPPED_LISTED]:
        _complain(f"Skipped {skipped.file}: {skipped.reason}")
    if (more := len(dataset.skipped) - SKIPPED_LISTED) > 0:
        _complain(f"Skipped {more} more; catlab train --json lists them all.")
    click.echo(f"Classes: y = 1 is {dataset.classes[1]}, y = 0 is {dataset.classes[0]}")
    click.echo(f"Pictures: {len(dataset.train)} for training, {len(dataset.test)} for testing")


def _copies_in_words(copies: Copies) -> list[str]:
    counts = {
        "Test pictures that are also training pictures": copies.seen,
        "Pictures with an exact copy in the other class": copies.disputed,
    }
    return [f"{what}: {count}" for what, count in counts.items() if count]


_positive = click.option("--positive", metavar="NAME", help="The class that is y = 1.")


@catlab.command("import")
@click.argument("path", type=PATH)
@click.option("--name", help="What to call it. The default is the file's or folder's name.")
@_positive
def import_(path: Path, name: str | None, positive: str | None) -> None:
    """Keep a folder, zip or .h5 pair as a dataset for the lab."""
    with _progress("Reading pictures") as progress:
        dataset = api.load_to_keep(path, positive, progress)
    name = name or (path.resolve().name if path.is_dir() else path.stem)
    api.keep_dataset(dataset, name)
    _describe(dataset)
    for line in _copies_in_words(count_copies(dataset.train, dataset.test)):
        click.echo(line)
    click.echo(f"Kept as: {normal_name(name)}")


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


def _check_targets(*paths: Path | None) -> None:
    for path in filter(None, paths):
        if path.is_dir() or not path.parent.is_dir():
            raise click.UsageError(f"Cannot write {path}: give a file in a folder that exists.")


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


@catlab.command()
@click.argument("data")
@click.option("--alpha", type=float, help="The learning rate. The default suits the data.")
@click.option("--steps", type=int, default=DEFAULT_STEPS, show_default=True)
@_positive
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
    _check_targets(out, history, weights, script)  # better now than after a long training
    dataset = _load(data, positive)
    if options["features"] == "pretrained":
        with _progress("Computing features") as progress:
            dataset = api.with_features(dataset, progress=progress)
    with _progress("Training") as progress, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always", RuntimeWarning)
        result = api.train(dataset, progress=progress, **options)
    for warning in warned:
        _complain(str(warning.message))
    if result.stuck:
        _complain("The pictures' pulls cancel exactly, so one neuron never moves. Try --hidden 8.")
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
        for line in _copies_in_words(result.copies):
            _complain(line)
        return
    _describe(dataset)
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
    for line in _copies_in_words(result.copies):
        click.echo(line)


def _save_input(picture: Bytes, folder: Path, name: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    paths = (folder / (f"{name}.png" if n == 1 else f"{name}-{n}.png") for n in count(1))
    next(path for path in paths if not path.exists()).write_bytes(png(picture))


@catlab.command()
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
            _complain(f"{file}: {error}")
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


@catlab.command()
@click.option("--out", type=PATH, required=True, metavar="FILE.ipynb", help="A new file.")
@click.option("--lang", type=click.Choice(LANGUAGES), default="en", show_default=True)
@click.option("--solved", is_flag=True, help="Fill in the solutions.")
def notebook(out: Path, lang: str, solved: bool) -> None:
    """Save a Jupyter notebook in which a learner writes the training loop."""
    from catlab.lesson.notebook import assembly  # the other commands start faster without it

    if out.exists():  # it may hold a learner's work
        raise click.UsageError(f"{out} already exists. Give another name, or delete it first.")
    out.write_bytes(assembly.notebook(lang, solved=solved))
    click.echo(f"Saved {out}. Open it in Jupyter, with NumPy, Pillow and Matplotlib installed.")


@catlab.command()
@click.option("--chapters", metavar="5,6,7", help="Numbers or ranges. The default is all.")
@click.option("--variants", type=int, help="How many students. The default is 30.")
@click.option("--lang", type=click.Choice(["en", "ru"]), default="en", show_default=True)
@click.option("--seed", type=int, help="To make an earlier homework again. Random by default.")
@click.option("--moodle", "bank", type=PATH, metavar="F.xml", help="Save a Moodle question bank.")
@click.option("--sheets", type=PATH, metavar="F.html", help="Save sheets to print, and F-key.html.")
def homework(
    chapters: str | None,
    variants: int | None,
    lang: str,
    seed: int | None,
    bank: Path | None,
    sheets: Path | None,
) -> None:
    """Make a variant of the lesson's self-checks for each student."""
    from catlab.lesson.homework import moodle, paper  # the other commands start faster without
    from catlab.lesson.homework.variants import DEFAULT_VARIANTS, make_homework, new_seed

    seed = new_seed() if seed is None else seed
    made = make_homework(chapters, DEFAULT_VARIANTS if variants is None else variants, seed)
    if not (bank or sheets):
        raise click.UsageError("Say what to make: --moodle F.xml, --sheets F.html, or both.")
    _check_targets(bank, sheets)
    key = sheets and sheets.with_stem(f"{sheets.stem}-key")
    _check_targets(key)
    if bank and bank.resolve() in [path.resolve() for path in (sheets, key) if path]:
        raise click.UsageError(f"The sheets or their key go to {bank}: give --moodle another name.")
    for what, path, write in [
        ("Moodle question bank", bank, moodle.question_bank),
        ("Sheets for students", sheets, paper.sheets),
        ("Key for the teacher", key, paper.key),
    ]:
        if path:
            path.write_bytes(write(made, lang).encode())
            click.echo(f"{what}: {path}")
    listed = ",".join(map(str, made.checks))
    click.echo(f"Variants: {made.variants}; chapters: {listed}; seed: {seed}")
    for line in made.shortages("en"):
        _complain(line)


def _complain(message: str) -> None:
    click.echo(" ".join(message.splitlines()), err=True)


def _fail(message: str, status: int = 1) -> NoReturn:
    _complain(f"catlab: {message}")
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe its old code page, which lacks α, or Russian too.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    try:
        catlab(prog_name="catlab", standalone_mode=False)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", 130)
    except CatlabError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("There is not enough memory for this.")
