"""The commands that fetch and import."""

from contextlib import closing
from pathlib import Path

import click

from catlab import api
from catlab.cli.terminal import PATH, complain, progress_bar
from catlab.core.copies import Copies, count_copies
from catlab.data.builtin.classic import copy_classic, download_classic
from catlab.data.dataset import Dataset
from catlab.settings import data_home
from catlab.store.datasets import CLASSIC
from catlab.store.home import Home
from catlab.store.names import normal_name

SKIPPED_LISTED = 100


@click.command()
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
            with progress_bar("Downloading") as progress:
                home.datasets.add_built_in(CLASSIC, download_classic(progress))
    click.echo("The classic photos are here, and are now the lab's default dataset.")


def _fetch_encoder(home: Home, folder: Path | None) -> None:
    if folder is not None:
        home.encoder.copy_from(folder)
    else:
        with progress_bar("Downloading") as progress:
            home.encoder.fetch(progress)
    click.echo(f"The pretrained network is here: {home.encoder.path}")
    click.echo("It is MobileNetV3-Small from timm, by Ross Wightman, under the Apache-2.0 licence.")


def describe(dataset: Dataset) -> None:
    for skipped in dataset.skipped[:SKIPPED_LISTED]:
        complain(f"Skipped {skipped.file}: {skipped.reason}")
    if (more := len(dataset.skipped) - SKIPPED_LISTED) > 0:
        complain(f"Skipped {more} more; catlab train --json lists them all.")
    click.echo(f"Classes: y = 1 is {dataset.classes[1]}, y = 0 is {dataset.classes[0]}")
    click.echo(f"Pictures: {len(dataset.train)} for training, {len(dataset.test)} for testing")


def copies_in_words(copies: Copies) -> list[str]:
    counts = {
        "Test pictures that are also training pictures": copies.seen,
        "Pictures with an exact copy in the other class": copies.disputed,
    }
    return [f"{what}: {count}" for what, count in counts.items() if count]


positive_option = click.option("--positive", metavar="NAME", help="The class that is y = 1.")


@click.command("import")
@click.argument("path", type=PATH)
@click.option("--name", help="What to call it. The default is the file's or folder's name.")
@positive_option
def import_(path: Path, name: str | None, positive: str | None) -> None:
    """Keep a folder, zip or .h5 pair as a dataset for the lab."""
    with progress_bar("Reading pictures") as progress:
        dataset = api.load_to_keep(path, positive, progress)
    name = name or (path.resolve().name if path.is_dir() else path.stem)
    api.keep_dataset(dataset, name)
    describe(dataset)
    for line in copies_in_words(count_copies(dataset.train, dataset.test)):
        click.echo(line)
    click.echo(f"Kept as: {normal_name(name)}")
