"""Each model through Python, the command line and HTTP, at the usual size and ten times that."""

import os
from collections.abc import Iterator
from functools import partial
from unittest.mock import patch

import catlab
from benchmarks.inputs import MODELS, command, made_up, stocked_home
from benchmarks.table import Row, timed
from tests.support import Server, new_run, play_through

STEPS = 500


def _training_rows(home, server, dataset, title) -> Iterator[Row]:
    def served(options):
        run = new_run(server.host, dataset=dataset, steps=STEPS, **options)
        assert play_through(server.host, run)["reached"] == STEPS

    encoding = partial(catlab.train, dataset, steps=0, features="pretrained")
    yield Row(f"Features of {title}, the first time", timed(encoding, 1))
    for model, options in MODELS.items():
        flags = [f"--{name}={str(value).strip('[]')}" for name, value in options.items()]
        for interface, train in {
            "Python": partial(catlab.train, dataset, steps=STEPS, **options),
            "the whole command": partial(command, home, "train", dataset, "--steps", STEPS, *flags),
            "HTTP": partial(served, options),
        }.items():
            yield Row(f"{STEPS} steps, {title}, {model}: {interface}", timed(train, 1))


def rows() -> Iterator[Row]:
    with (
        stocked_home(encoder=True, tenfold=made_up(2090, 500)) as home,
        patch.dict(os.environ, CATLAB_HOME=str(home)),
        Server(home) as server,
    ):
        yield from _training_rows(home, server, "classic", "classic")
        yield from _training_rows(home, server, "tenfold", "2,590 pictures")
        for variants in (3, 30):
            files = ("--moodle", home / f"{variants}.xml", "--sheets", home / f"{variants}.html")
            homework = partial(command, home, "homework", "--variants", variants, *files)
            yield Row(f"`catlab homework`, {variants} variants, both files", timed(homework, 1))
        notebook = partial(command, home, "notebook", "--out", home / "cats.ipynb")
        yield Row("`catlab notebook`", timed(notebook, 1))
