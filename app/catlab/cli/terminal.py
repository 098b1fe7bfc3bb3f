"""What the commands share: paths, progress bars and complaints."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import click

from catlab import api

QUIET_SECONDS = 0.5  # work shorter than this shows no progress bar
PATH = click.Path(path_type=Path, readable=False)


@contextmanager
def progress_bar(label: str) -> Iterator[api.Progress]:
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


def check_targets(*paths: Path | None) -> None:
    for path in filter(None, paths):
        if path.is_dir() or not path.parent.is_dir():
            raise click.UsageError(f"Cannot write {path}: give a file in a folder that exists.")


def complain(message: str) -> None:
    click.echo(" ".join(message.splitlines()), err=True)
